#include "sources/snapshot.hpp"

#include <filesystem>
#include <ranges>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "sources/git.hpp"

namespace relctl {
namespace {

bool holds_any(const std::string& folder, const Strings& sorted_files) {
    const auto first = std::ranges::lower_bound(sorted_files, folder + "/");
    return first != sorted_files.end() && first->starts_with(folder + "/");
}

void copy_files(const Snapshot& snapshot, const fs::path& copy) {
    fs::create_directories(copy);
    for (const auto& [file, digest] : snapshot.facts.files) {
        const fs::path from = snapshot.root / file;
        const fs::path to = copy / file;
        if (!is_within(from, snapshot.root)) continue;
        if (fs::is_symlink(from)) {
            // A link that leaves the sources and comes back would find nothing in the copy.
            const fs::path target = fs::read_symlink(from);
            const bool stays =
                target.is_relative() && stays_inside(join_path(folder_of(file), target.string()));
            fs::create_directories(to.parent_path());
            fs::create_symlink(stays ? target : fs::relative(fs::weakly_canonical(from), from.parent_path()),
                               to);
            continue;
        }
        if (fs::is_regular_file(from)) copy_contents(from, to);
        if (hash_of_source(to) != digest) fail_changed_meanwhile(file);
        // make goes by times, and must decide in the copy as it would in the checkout.
        if (!digest.empty())
            std::filesystem::last_write_time(to.string(), std::filesystem::last_write_time(from.string()));
    }
    for (const std::string& folder : snapshot.empty_submodules) fs::create_directories(copy / folder);
}

}  // namespace

Strings Snapshot::files() const {
    return map_each(facts.files, [](const auto& file) { return file.first; });
}

Snapshot take_snapshot(const fs::path& root, const Selection& selection) {
    Snapshot snapshot{.root = root, .facts = {.is_list = true}};
    const FileList all =
        selection.folder || selection.with_history ? list_sources(root, selection.outputs) : FileList();
    const auto is_in_folder = [&](const std::string& path) {
        return selection.folder && (selection.folder->empty() || path.starts_with(*selection.folder + "/"));
    };
    Strings files = sources_matching(root, selection.globs, selection.outputs);
    std::ranges::copy_if(all.files, std::back_inserter(files), is_in_folder);
    std::ranges::copy_if(all.empty_submodules, std::back_inserter(snapshot.empty_submodules), is_in_folder);
    sort_unique(files);
    // What a link leads to outside the sources is not copied, and so is no part of them.
    const auto leads_out = [&](const fs::path& path) {
        return fs::is_symlink(path) && !is_within(path, root);
    };
    Strings hashes(files.size());
    parallel_for(files.size(), usable_processors(), [&](std::size_t index) {
        const fs::path path = root / files[index];
        hashes[index] = leads_out(path) ? sha256(fs::read_symlink(path).string()) : hash_of_source(path);
    });
    for (const auto& [file, hash] : std::views::zip(files, hashes)) {
        snapshot.facts.files[file] = hash;
        if (is_executable(root / file) && !leads_out(root / file)) snapshot.facts.executables.push_back(file);
    }
    for (const fs::path& log : selection.outputs.logs) {
        const std::string file = normal_path(fs::relative(log, root).string());
        if (stays_inside(file) && !snapshot.facts.files.contains(file)) snapshot.facts.logs.push_back(file);
    }
    sort_unique(snapshot.facts.logs);
    if (!selection.with_history) return snapshot;
    if (const std::optional<fs::path> top = find_repository(root)) {
        snapshot.histories.push_back(read_history(*top));
        for (const std::string& inner : all.repositories) {
            if (holds_any(inner, files))
                snapshot.histories.push_back(read_history(fs::canonical(root / inner)));
        }
    }
    snapshot.facts.history = history_digests(snapshot.histories);
    return snapshot;
}

PrivateCopy::PrivateCopy(const Snapshot& snapshot, const fs::path& folder, const Engine& engine)
    : engine_(engine),
      top_(folder),
      subfolder_(snapshot.histories.empty()
                     ? ""
                     : normal_path(fs::relative(snapshot.root, snapshot.histories[0].top).string())),
      root_(subfolder_.empty() ? folder : folder / subfolder_) {
    copy_files(snapshot, root_);
    history_.emplace(snapshot.histories, top_, engine);
}

std::string PrivateCopy::mount_in(Job& job) const {
    append(job.mounts, history_.value().mounts());
    std::string sources =
        engine_.path_of(job.mounts.emplace_back(Mount{.host = root_, .guest = "/src", .writable = true}));
    if (subfolder_.empty()) return sources;
    // git, and setuptools-scm's `root = ".."`, need the folders above the sources too.
    const Mount& top =
        job.mounts.emplace_back(Mount{.host = top_, .guest = "/relctl/checkout", .writable = true});
    return join_path(engine_.path_of(top), subfolder_);
}

}  // namespace relctl
