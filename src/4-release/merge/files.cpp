#include "merge/files.hpp"

#include <fmt/format.h>
#include <set>

#include "artifact/modules.hpp"
#include "artifact/read.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "merge/loading_habits.hpp"
#include "packaging/pythons.hpp"

namespace relctl {
namespace {

// A file as one build has it.
struct Occurrence {
    std::size_t build = 0;
    const MemberFacts* facts = nullptr;
    std::string identity;
    std::map<std::string, std::string> needs;
};

// Beside the stub, so that $ORIGIN and dladdr() lead where they did. It has no part of the name, which a glob
// could match.
std::string stored_name(const MemberFacts& member, const std::string& build) {
    return join_path(folder_of(member.name), "relctl-" + sha256(member.name + " " + build).substr(0, 16) +
                                                 (member.elf ? ".bin" : copied_source_suffix));
}

class FileComparison {
public:
    explicit FileComparison(const std::vector<BuildDraft>& builds) : builds_(builds) {
        for (const BuildDraft& build : builds) {
            for (const MemberFacts* member : build.known)
                by_digest_.emplace(hex_to_base64(member->sha256), *member);
        }
        artifacts_ = map_each(builds, [&](const BuildDraft& build) { return read_files(build.draft); });
    }

    std::vector<MergedFile> run() {
        std::map<std::string, std::vector<Occurrence>> by_title;
        for (std::size_t build = 0; build < builds_.size(); ++build) {
            Dependencies dependencies = resolve_dependencies(artifacts_[build]);
            for (const MemberFacts& member : artifacts_[build].members)
                by_title[title_of(member, build)].push_back(occurrence_of(member, build, dependencies));
        }
        std::vector<MergedFile> files =
            map_each(by_title, [&](const auto& each) { return merged_file(each.first, each.second); });
        refuse_unpickable(files);
        store_twins_once(files);
        return files;
    }

private:
    ArtifactFacts read_files(const WheelDraft& draft) {
        ArtifactFacts artifact;
        for (const std::string& name : draft.member_names()) {
            if (std::ranges::contains(Strings{"METADATA", "WHEEL"}, path_from(draft.dist_info(), name)))
                continue;
            const auto [known, is_new] = by_digest_.try_emplace(draft.digest_of(name));
            if (is_new) known->second = read_file(draft, name);
            artifact.members.emplace_back(known->second).name = name;
        }
        return artifact;
    }

    MemberFacts read_file(const WheelDraft& draft, const std::string& name) {
        MemberFacts member =
            read_member(name, draft.content(name), {.kernels = {.tables = builtin_cuda_tables()}});
        if (name.ends_with(".py")) habits_.add(as_text(draft.content(name)), member.loading);
        return member;
    }

    // The modules of all Pythons are one file.
    [[nodiscard]] std::string title_of(const MemberFacts& member, std::size_t build) const {
        const std::optional<ModuleFile> file = module_file(member.name);
        if (!file || file->python().transform(abi_tag) != builds_[build].entry.abi_tag) return member.name;
        return replace_all(member.name, file->suffix + ".so", "*.so");
    }

    static Occurrence occurrence_of(const MemberFacts& member, std::size_t build,
                                    Dependencies& dependencies) {
        Occurrence occurrence{.build = build, .facts = &member};
        std::vector<const MemberFacts*> loaded{&member};
        for (std::size_t next = 0; next < loaded.size(); ++next) {
            occurrence.identity += loaded[next]->sha256;
            for (const Dependency& each : dependencies[loaded[next]]) {
                if (each.found == nullptr) continue;
                if (next == 0) occurrence.needs[each.name] = each.found->name;
                if (!std::ranges::contains(loaded, each.found)) loaded.push_back(each.found);
            }
        }
        return occurrence;
    }

    [[nodiscard]] MergedFile::Way way_of(const std::string& title, const std::vector<Occurrence>& all) const {
        std::map<std::string, std::set<std::string>> identities;  // By name.
        for (const Occurrence& each : all) identities[each.facts->name].insert(each.identity);
        const bool is_everywhere = all.size() == builds_.size();
        if (std::ranges::any_of(identities, [](const auto& each) { return each.second.size() > 1; }))
            return MergedFile::Way::picked;
        if (is_everywhere && identities.size() == 1) return MergedFile::Way::shared;
        // Code that lists a folder would meet another Python's module.
        const bool is_told_by_name =
            identities.size() > 1 ? is_everywhere && !habits_.opens_paths
                                  : without_vendor_hash(title) != title || title.contains(".cpython-3");
        return is_told_by_name ? MergedFile::Way::by_name : MergedFile::Way::picked;
    }

    // Code that finds its module by a glob may count on finding one file.
    [[nodiscard]] std::optional<std::string> name_for_all(const MergedFile& file) const {
        const std::string& first = file.names.begin()->second;
        const bool has_several =
            std::ranges::any_of(file.names, [&](const auto& each) { return each.second != first; });
        for (const std::string& glob : has_several && !habits_.spells_suffix ? habits_.globs : Strings()) {
            for (const char* suffix : {".so", ".abi3.so"}) {
                std::string name = replace_all(file.title, ".*.so", suffix);
                if (matches_glob(glob, base_name(first)) && matches_glob(glob, base_name(name)) &&
                    artifacts_[0].member(name) == nullptr)
                    return name;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] MergedFile merged_file(const std::string& title, const std::vector<Occurrence>& all) const {
        MergedFile file{.title = title, .way = way_of(title, all)};
        const bool is_picked = file.way == MergedFile::Way::picked;
        std::map<std::string, std::size_t> places;
        for (const Occurrence& each : all) {
            const std::string& name = file.names[each.build] = each.facts->name;
            const auto [place, is_new] = places.emplace(is_picked ? each.identity : name, file.copies.size());
            if (is_new) {
                file.copies.push_back(
                    {.facts = *each.facts,
                     .identity = each.identity,
                     .stored = is_picked ? stored_name(*each.facts, builds_[each.build].entry.id) : name,
                     .needs = each.needs});
            }
            file.copies[place->second].builds.push_back(each.build);
        }
        if (const std::optional<std::string> one = is_picked ? name_for_all(file) : std::nullopt) {
            for (auto& [build, name] : file.names) name = *one;
        }
        return file;
    }

    // libdemo.so and libdemo.so.1 were one file, and the loader takes them for one by their soname.
    static void store_twins_once(std::vector<MergedFile>& files) {
        std::map<std::pair<std::string, std::string>, std::string> stored;
        for (MergedFile& file : files) {
            for (FileCopy& copy : file.copies) {
                if (file.way != MergedFile::Way::picked || !copy.is_library() ||
                    copy.facts.elf->soname.empty())
                    continue;
                const auto [first, is_new] =
                    stored.emplace(std::pair(folder_of(copy.stored), copy.identity), copy.stored);
                copy.stored = first->second;
                copy.is_twin = !is_new;
            }
        }
    }

    [[nodiscard]] bool holds_only_binaries(const std::string& folder) const {
        return std::ranges::all_of(artifacts_[0].members, [&](const MemberFacts& each) {
            return each.elf || folder_of(each.name) != folder;
        });
    }

    // The remedy, or nothing if the file can be picked.
    [[nodiscard]] std::optional<std::string> why_unpickable(const MergedFile& file) const {
        const std::string path = installed_path(file.title);
        const bool is_library = std::ranges::all_of(file.copies, &FileCopy::is_library);
        if (!is_library && file.copies.size() > 1 &&
            file.copies[0].facts.sha256 == file.copies[1].facts.sha256)
            return "it is a program that links a library which differs between builds, and only Python code "
                   "can pick a build: link it statically, "
                   "or leave it out";
        // A stub needs a fixed path to the picker.
        if (path.starts_with('/') || split_once(path, "/").first.ends_with(".dist-info") ||
            (!is_library && !path.ends_with(".py")))
            return "a merged wheel can choose only between libraries and Python modules in site-packages: "
                   "have every build make "
                   "the same "
                   "file, leave it out of the wheel, or merge fewer axes";
        if (file.names.size() < builds_.size() &&
            (habits_.looks_for_modules || (is_library && habits_.opens_paths)))
            return "the package looks at which of its files exist, and would find this one whichever build "
                   "it uses: have every build make it, or "
                   "merge fewer axes";
        if (is_library && habits_.opens_any_file && holds_only_binaries(folder_of(file.title)))
            return "the package seems to open every file of that folder, and would load every build: have it "
                   "take only *.so";
        return std::nullopt;
    }

    void refuse_unpickable(const std::vector<MergedFile>& files) const {
        std::vector<Problem> problems;
        for (const MergedFile& file : files) {
            const auto remedy = file.way == MergedFile::Way::picked ? why_unpickable(file) : std::nullopt;
            if (!remedy) continue;
            const std::vector<std::size_t>& first = file.copies[0].builds;
            std::size_t other = 0;
            while (file.names.size() < builds_.size() ? file.names.contains(other)
                                                      : std::ranges::contains(first, other))
                ++other;
            const std::string& one = builds_[first[0]].entry.id;
            const std::string& two = builds_[other].entry.id;
            problems.push_back(
                {.exit = Exit::incomplete,
                 .message = file.names.contains(other)
                                ? fmt::format("the builds {} and {} differ in {}", one, two, file.title)
                                : fmt::format("the build {} has {}, and {} does not", one, file.title, two),
                 .hint = *remedy});
        }
        if (!problems.empty()) throw Error(problems);
    }

    const std::vector<BuildDraft>& builds_;
    std::map<std::string, MemberFacts> by_digest_;
    std::vector<ArtifactFacts> artifacts_;
    LoadingHabits habits_;
};

}  // namespace

BuildDifference difference_of(std::string what, const std::vector<std::uint64_t>& sizes) {
    return {.what = std::move(what),
            .copies = sizes.size(),
            .extra_bytes =
                std::ranges::fold_left(sizes, std::uint64_t{0}, std::plus()) - std::ranges::max(sizes)};
}

std::vector<MergedFile> compare_files(const std::vector<BuildDraft>& builds) {
    return FileComparison(builds).run();
}

}  // namespace relctl
