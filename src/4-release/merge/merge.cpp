#include "merge/merge.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "merge/kernel_libraries.hpp"
#include "merge/metadata.hpp"
#include "merge/stubs.hpp"
#include "packaging/pythons.hpp"
#include "platform/policy.hpp"
#include "vendor/patch.hpp"

namespace relctl {
namespace {

// Gives each build its tags and its id, and returns the axes along which they differ.
Strings name_builds(std::vector<BuildDraft>& builds) {
    for (BuildDraft& build : builds) {
        build.entry.python_tag = build.draft.name().pythons.back();
        build.entry.abi_tag = build.draft.name().abis.at(0);
    }
    const auto differs = [&](std::string MergedBuild::* field) {
        return std::ranges::any_of(
            builds, [&](const BuildDraft& each) { return each.entry.*field != builds[0].entry.*field; });
    };
    const BuildDraft* open =
        find_first(builds, [](const BuildDraft& each) { return !each.entry.abi_tag.starts_with("cp"); });
    if (open != nullptr && differs(&MergedBuild::abi_tag)) {
        throw Error(Exit::incomplete,
                    fmt::format("{} made a wheel for many Pythons, and other builds did not",
                                open->entry.cores.at(0)),
                    "set `wheel.abi3` if all of them are to be abi3");
    }
    Strings axes;
    if (differs(&MergedBuild::abi_tag)) axes.emplace_back("python");
    if (differs(&MergedBuild::torch)) axes.emplace_back("torch");
    if (differs(&MergedBuild::cuda)) axes.emplace_back("cuda");
    for (BuildDraft& build : builds) {
        const std::string* own = find_first(build.entry.cores, [&](const std::string& core) {
            return std::ranges::count_if(builds, [&](const BuildDraft& each) {
                       return std::ranges::contains(each.entry.cores, core);
                   }) == 1;
        });
        build.entry.id = own != nullptr ? *own : build.entry.cores.at(0) + "-" + build.entry.abi_tag;
    }
    return axes;
}

class Merger {
public:
    Merger(std::vector<BuildDraft> builds, const fs::path& scratch)
        : builds_(std::move(builds)), linking_(scratch / "added"), scratch_(scratch) {}

    MergedDraft run(Engines& engines, const Lock* lock) {
        merged_.axes = name_builds(builds_);
        if (merged_.axes.empty()) {
            throw Error(Exit::usage,
                        fmt::format("{} and {} both made {}", builds_[0].entry.cores.at(0),
                                    builds_.at(1).entry.cores.at(0), draft_.name().file_name()),
                        "one abi3 wheel serves every later Python: build for one, and set `wheel.abi3`");
        }
        const Headers metadata = merged_metadata(builds_);
        files_ = compare_files(builds_);
        merged_.builds = map_each(builds_, std::mem_fn(&BuildDraft::entry));
        const KernelLibraries kernels(files_, builds_, linking_);
        const Stubs stubs(files_, builds_, merged_, folder_, linking_);
        PackageSets packages =
            linking_.run(engines, linux_machine(draft_.name().platforms.at(0)).value_or(""), lock);

        for (const MergedFile& file : files_) {
            for (const FileCopy& copy : file.copies) {
                for (const std::size_t build : copy.builds) list(file, copy, build);
            }
        }
        for (const auto& [old, name] : renamed_) draft_.remove(old);
        for (const MergedFile& file : files_) store(file, kernels);
        append(merged_.differences, kernels.differences());
        stubs.add_to(draft_);
        merged_.picker = stubs.picker();
        for (const std::string& name : kernels.names())
            draft_.put_file(merged_.kernel_libraries.emplace_back(join_path(folder_, name)),
                            linking_.folder() / name, true);
        draft_.put(join_path(draft_.dist_info(), merged_builds_file), format_merged_builds(merged_));
        draft_.set_metadata(metadata);
        draft_.rename(
            with_tags_of_all(map_each(builds_, [](const BuildDraft& each) { return each.draft.name(); })));
        return {.draft = std::move(draft_), .renamed = std::move(renamed_), .packages = std::move(packages)};
    }

private:
    void list(const MergedFile& file, const FileCopy& copy, std::size_t build) {
        const std::string& name = file.names.at(build);
        if (file.way != MergedFile::Way::shared) merged_.builds[build].files[name] = copy.stored;
        for (const std::string& own :
             builds_[build].draft.has_member(name) ? Strings() : builds_[build].draft.member_names()) {
            if (matches_glob(file.title, own)) renamed_[own] = name;
        }
    }

    void store(const MergedFile& file, const KernelLibraries& kernels) {
        std::vector<std::uint64_t> sizes;
        for (const FileCopy& copy : file.copies) {
            if (copy.is_twin) continue;
            const WheelDraft& origin = builds_[copy.builds[0]].draft;
            const ElfEdit edit = copy.is_library() ? edit_for(copy, kernels) : ElfEdit();
            if (edit.renamed_needs.empty() && edit.added_needs.empty()) {
                draft_.put_copy(copy.stored, origin, copy.facts.name);
            } else {
                const fs::path path = scratch_ / "edited" / copy.stored;
                write_file(path, origin.content(copy.facts.name));
                patch_elf(path, *copy.facts.elf, edit);
                if (!edit.added_needs.empty()) move_kernels(copy, path, kernels);
                draft_.put_file(copy.stored, path, origin.is_executable(copy.facts.name));
            }
            sizes.push_back(draft_.size_of(copy.stored));
        }
        if (sizes.size() > 1) merged_.differences.push_back(difference_of(file.title, sizes));
    }

    // It loads its own build's copies, with no stub between.
    [[nodiscard]] ElfEdit edit_for(const FileCopy& copy, const KernelLibraries& kernels) const {
        ElfEdit edit{.search_path = copy.facts.elf->search_path, .added_needs = kernels.needed_by(copy)};
        const std::map<std::string, std::string>& stored = merged_.builds[copy.builds[0]].files;
        for (const auto& [needed, member] : copy.needs) {
            const auto place = stored.find(renamed_.contains(member) ? renamed_.at(member) : member);
            if (place != stored.end() && place->second != member)
                edit.renamed_needs[needed] = join_path(folder_of(needed), base_name(place->second));
        }
        if (!edit.added_needs.empty() && !std::ranges::contains(folders_searched(copy.facts), folder_))
            edit.search_path.push_back(origin_entry(installed_path(copy.stored), folder_));
        return edit;
    }

    static void move_kernels(const FileCopy& copy, const fs::path& path, const KernelLibraries& kernels) try {
        write_file(path, kernels.without_kernels(copy, read_bytes(path)));
    } catch (const Malformed& error) {
        throw Error(Exit::build,
                    fmt::format("the GPU code of {} could not be moved: {}", copy.facts.name, error.what()),
                    "remove `wheel.merge`, and please report this");
    }

    std::vector<BuildDraft> builds_;
    WheelDraft draft_ = builds_.at(0).draft;
    const std::string folder_ = draft_.name().project + ".libs";
    Linking linking_;
    fs::path scratch_;
    MergedBuilds merged_;
    std::vector<MergedFile> files_;
    std::map<std::string, std::string> renamed_;
};

}  // namespace

MergedDraft merge_builds(std::vector<BuildDraft> builds, Engines& engines, const Lock* lock,
                         const fs::path& scratch) {
    return Merger(std::move(builds), scratch).run(engines, lock);
}

}  // namespace relctl
