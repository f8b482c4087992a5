#include "artifact/linkage.hpp"

#include <algorithm>

#include "base/paths.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_loaders = 256;

class Resolver {
public:
    explicit Resolver(const ArtifactFacts& artifact) {
        for (const MemberFacts& member : artifact.members) {
            if (!member.elf || !member.elf->is_native()) continue;
            const bool ignores_case = member.elf->machine == windows_machine;
            const std::string path =
                ignores_case ? lower(installed_path(member.name)) : installed_path(member.name);
            by_path_[path] = &member;
            by_name_.emplace(base_name(path), &member);
            if (!member.elf->soname.empty()) by_name_.emplace(member.elf->soname, &member);
        }
        for (const MemberFacts* binary : artifact.binaries()) {
            for (const std::string& name : binary->elf->needed) {
                result_[binary].push_back({.name = name, .found = search(*binary, name)});
                if (const MemberFacts* found = result_[binary].back().found) {
                    loaders_[found].push_back(binary);
                }
            }
        }
    }

    Dependencies finish() {
        for (int pass = 0; pass < 16 && resolve_through_loaders(); ++pass) {
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] const MemberFacts* at(const MemberFacts& binary, const std::string& entry) const {
        const std::optional<std::string> rest = after_origin(entry);
        if (!rest) return nullptr;
        const auto found =
            by_path_.find(normal_path(join_path(folder_of(installed_path(binary.name)), *rest)));
        return found == by_path_.end() ? nullptr : found->second;
    }

    [[nodiscard]] const MemberFacts* search(const MemberFacts& binary, const std::string& name) const {
        if (binary.elf->dll) {
            const auto beside = by_path_.find(join_path(lower(folder_of(installed_path(binary.name))), name));
            return beside == by_path_.end() ? nullptr : beside->second;
        }
        if (name.contains('/')) return at(binary, name);
        if (!by_name_.contains(name)) return nullptr;
        for (const std::string& entry : binary.elf->search_path) {
            if (const MemberFacts* found = at(binary, join_path(entry, name))) return found;
        }
        return nullptr;
    }

    // A library also gets what those that load it have loaded, and their DT_RPATH.
    const MemberFacts* search_loaders(const MemberFacts& binary, const std::string& name) {
        std::vector<const MemberFacts*> queue{&binary};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            for (const MemberFacts* loader : loaders_[queue[next]]) {
                if (queue.size() == most_loaders) break;
                if (std::ranges::contains(queue, loader)) continue;
                queue.push_back(loader);
                const bool inherits = binary.elf->dll || (binary.elf->search_path_is_inherited &&
                                                          loader->elf->search_path_is_inherited);
                const MemberFacts* found = inherits || std::ranges::contains(loader->elf->needed, name)
                                               ? search(*loader, name)
                                               : nullptr;
                if (found != nullptr) return found;
            }
        }
        return nullptr;
    }

    bool resolve_through_loaders() {
        bool progressed = false;
        for (auto& [binary, dependencies] : result_) {
            for (Dependency& dependency : dependencies) {
                if (dependency.found != nullptr || !by_name_.contains(dependency.name)) continue;
                dependency.found = search_loaders(*binary, dependency.name);
                dependency.unreached = dependency.found == nullptr ? by_name_.at(dependency.name) : nullptr;
                if (dependency.found == nullptr) continue;
                loaders_[dependency.found].push_back(binary);
                progressed = true;
            }
        }
        return progressed;
    }

    std::map<std::string, const MemberFacts*> by_path_;
    std::map<std::string, const MemberFacts*> by_name_;
    std::map<const MemberFacts*, std::vector<const MemberFacts*>> loaders_;
    Dependencies result_;
};

}  // namespace

Dependencies resolve_dependencies(const ArtifactFacts& artifact) { return Resolver(artifact).finish(); }

std::optional<std::string> after_origin(const std::string& entry) {
    const auto [first, rest] = split_once(entry, "/");
    return first == "$ORIGIN" || first == "${ORIGIN}" ? std::optional(std::string(trim(rest, "/")))
                                                      : std::nullopt;
}

std::string origin_entry(const std::string& binary, const std::string& folder) {
    const std::string way = path_from(folder_of(binary), folder);
    return way == "." ? "$ORIGIN" : "$ORIGIN/" + way;
}

std::string without_vendor_hash(const std::string& name) {
    std::string result = name;
    for (std::size_t at = 0; (at = result.find('-', at)) != std::string::npos;) {
        const std::string rest = result.substr(at + 1);
        // auditwheel's has 8 digits, and delvewheel's 32.
        const std::size_t length = rest.find_first_not_of("0123456789abcdef");
        if ((length == 8 || length == 32) && (rest[length] == '.' || rest[length] == '-')) {
            result.erase(at, length + 1);
        } else {
            ++at;
        }
    }
    return result;
}

Strings folders_searched(const MemberFacts& binary) {
    Strings folders;
    for (const std::string& entry : binary.elf->search_path) {
        if (const std::optional<std::string> rest = after_origin(entry))
            folders.push_back(normal_path(join_path(folder_of(installed_path(binary.name)), *rest)));
    }
    return folders;
}

}  // namespace relctl
