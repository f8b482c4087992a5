#include "artifact/builds.hpp"

#include <fmt/format.h>
#include <set>

#include "artifact/limits.hpp"
#include "artifact/linkage.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// Each build is judged with all the files that it shares.
constexpr std::size_t most_files_in_builds = 2'000'000;

void add_gpu_code(GpuCode& code, const GpuCode& more) {
    append(code.groups, more.groups);
    for (const auto& [target, totals] : more.images) {
        code.images[target].count += totals.count;
        code.images[target].bytes += totals.bytes;
    }
    for (const auto& [kind, count] : more.unknown_kinds) code.unknown_kinds[kind] += count;
}

class BuildViews {
public:
    explicit BuildViews(const ArtifactFacts& wheel) : wheel_(wheel) {
        not_shared_.insert(merged_.kernel_libraries.begin(), merged_.kernel_libraries.end());
        not_shared_.insert(merged_.picker);
        for (const MergedBuild& build : merged_.builds) {
            for (const auto& [name, stored] : build.files) not_shared_.insert({name, stored});
        }
    }

    [[nodiscard]] ArtifactFacts of(const MergedBuild& build) const {
        ArtifactFacts view{.path = wheel_.path,
                           .file_name = wheel_.file_name,
                           .wheel_name = wheel_.wheel_name,
                           .size = wheel_.size,
                           .unpacked_size = wheel_.unpacked_size,
                           .merged = wheel_.merged,
                           .build = &build};
        view.wheel_name.value().pythons = {build.python_tag};
        view.wheel_name.value().abis = {build.abi_tag};
        std::map<std::string, Strings> names;  // By where the file is stored.
        for (const auto& [name, stored] : build.files) names[stored].push_back(name);
        for (const MemberFacts& member : wheel_.members) {
            const auto own = names.find(member.name);
            if (own == names.end() && not_shared_.contains(member.name)) continue;
            const MemberFacts seen = member.elf ? as_built(member, names) : without_large_text(member, view);
            for (const std::string& name : own != names.end() ? own->second : Strings{member.name})
                view.members.emplace_back(seen).name = name;
            // A traceback names the copy that ran.
            if (!member.elf && view.members.back().name != member.name) view.members.push_back(member);
        }
        std::ranges::sort(view.members, {}, &MemberFacts::name);
        return view;
    }

private:
    // What is not found stays among its needs, where the rules meet it.
    [[nodiscard]] MemberFacts as_built(MemberFacts binary,
                                       const std::map<std::string, Strings>& names) const {
        const auto dependencies = dependencies_.find(wheel_.member(binary.name));
        if (dependencies == dependencies_.end()) return binary;
        std::shared_ptr<ElfFacts> elf;
        for (const Dependency& each : dependencies->second) {
            if (each.found == nullptr) continue;
            const bool has_kernels = std::ranges::contains(merged_.kernel_libraries, each.found->name) &&
                                     each.found->elf->defined.contains(each.name);
            if (!has_kernels && !names.contains(each.found->name)) continue;
            if (!elf) binary.elf = elf = std::make_shared<ElfFacts>(*binary.elf);
            if (has_kernels) {
                add_gpu_code(elf->gpu, each.found->elf->gpu);
                elf->gpu.note_imports(joined(elf->imports, elf->cxx_imports));
                binary.size += each.found->size;
                for (Strings* list : {&elf->needed, &elf->imports, &elf->unversioned_imports})
                    std::erase(*list, each.name);
                continue;
            }
            const Strings known = map_each(names.at(each.found->name), base_name);
            const std::string& soname = each.found->elf->soname;
            const std::string& name = std::ranges::contains(known, soname) ? soname : known[0];
            std::ranges::replace(elf->needed, each.name, name);
            for (VersionNeed& need : elf->version_needs) {
                if (need.library == each.name) need.library = name;
            }
        }
        return binary;
    }

    // The rules that read the rest of the metadata judge the whole wheel.
    [[nodiscard]] MemberFacts without_large_text(const MemberFacts& member, const ArtifactFacts& view) const {
        if (!member.text || !folder_of(member.name).ends_with(".dist-info") ||
            base_name(member.name) == "entry_points.txt" || base_name(member.name) == variant_file)
            return member;
        MemberFacts bare{.name = member.name, .size = member.size, .sha256 = member.sha256};
        if (base_name(member.name) != "METADATA" || !metadata_) return bare;
        Headers headers("");
        for (const char* field : {"Metadata-Version", "Name", "Version", "Requires-Python", "Provides-Extra"})
            headers.set(field, metadata_->all(field));
        headers.set("Requires-Dist", joined(joined(metadata_->all("Requires-Dist"), torch_pin_of(view)),
                                            view.build->left_to_torch));
        bare.text = headers.text();
        return bare;
    }

    const ArtifactFacts& wheel_;
    const MergedBuilds& merged_ = *wheel_.merged;
    const Dependencies dependencies_ = resolve_dependencies(wheel_);
    const std::optional<Headers> metadata_ = wheel_.metadata();
    std::set<std::string> not_shared_;
};

}  // namespace

void read_merged_builds(ArtifactFacts& wheel) {
    const std::optional<std::string> text = wheel.dist_info_text(merged_builds_file);
    if (!text || !wheel.wheel_name) return;
    try {
        MergedBuilds merged = parse_merged_builds(*text);
        if (merged.builds.size() * wheel.members.size() > most_files_in_builds) {
            throw PastLimit("its builds have too many files together", counted(most_files_in_builds, "file"));
        }
        wheel.merged = std::make_shared<const MergedBuilds>(std::move(merged));
    } catch (const Malformed& error) {
        wheel.unreadable_builds = Damage::of(error);
    }
}

std::vector<ArtifactFacts> builds_in(const ArtifactFacts& wheel) {
    if (!wheel.is_merged()) return {};
    const BuildViews views(wheel);
    return map_each(wheel.merged->builds, [&](const MergedBuild& build) { return views.of(build); });
}

ArtifactFacts added_by_merging(const ArtifactFacts& wheel) {
    std::set<std::string> names(wheel.merged->kernel_libraries.begin(), wheel.merged->kernel_libraries.end());
    names.insert(wheel.merged->picker);
    for (const MergedBuild& build : wheel.merged->builds) {
        for (const auto& [name, stored] : build.files) {
            if (name != stored) names.insert(name);
        }
    }
    std::set<std::string> seen;
    ArtifactFacts added{.path = wheel.path, .file_name = wheel.file_name, .wheel_name = wheel.wheel_name};
    for (const MemberFacts& member : wheel.members) {
        // Each Python has the same stub under a name of its own.
        if (member.elf && names.contains(member.name) &&
            seen.insert(folder_of(member.name) + member.sha256).second)
            added.members.push_back(member);
    }
    return added;
}

Strings users_of_kernels(const ArtifactFacts& wheel, const std::string& member) {
    if (!wheel.is_merged() || !std::ranges::contains(wheel.merged->kernel_libraries, member)) return {};
    std::map<std::string, Strings> names;  // By where the file is stored.
    for (const MergedBuild& build : wheel.merged->builds) {
        for (const auto& [name, stored] : build.files) names[stored].push_back(name);
    }
    Strings users;
    for (const MemberFacts* binary : wheel.binaries()) {
        if (std::ranges::contains(binary->elf->needed, base_name(member)))
            append(users, names.contains(binary->name) ? names.at(binary->name) : Strings{binary->name});
    }
    sort_unique(users);
    return users;
}

std::string origin_of_copy(const ArtifactFacts& wheel, const std::string& member) {
    for (std::size_t i = 0; wheel.is_merged() && i < wheel.merged->builds.size(); ++i) {
        for (const auto& [name, stored] : wheel.merged->builds[i].files) {
            if (stored == member && name != member) return name + " of " + wheel.merged->builds[i].id;
        }
    }
    return {};
}

Strings torch_pin_of(const ArtifactFacts& build) {
    if (build.build == nullptr || !build.merged->differ_in("torch")) return {};
    return {fmt::format("torch=={}.*", build.build->torch)};
}

}  // namespace relctl
