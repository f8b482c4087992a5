#include "sources/gaps.hpp"

#include <fmt/format.h>
#include <set>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "sources/marks.hpp"

namespace relctl {
namespace {

// Enough to show what a backend does with a folder, without walking a whole data set.
constexpr std::size_t most_files_behind_a_link = 1000;

// What tools, editors and builds in place leave in a package. Nobody means to release it.
bool is_litter(const std::string& path) {
    return matches_any({".*", "*~", "__pycache__", "*.egg-info", "*.py[co]", "*.[oa]", "*.so", "*.so.*"},
                       base_name(path));
}

// Of that litter, a library may also be a prebuilt one, and a hidden file may be data.
bool may_be_meant(const fs::path& path) {
    const std::string name = path.filename().string();
    return matches_any({".*", "*.so", "*.so.*"}, name) && !name.starts_with(".git") && name != ".DS_Store" &&
           fs::is_regular_file(path);
}

bool leads_out(const Snapshot& snapshot, const std::string& file) {
    return fs::is_symlink(snapshot.root / file) && !is_within(snapshot.root / file, snapshot.root);
}

// Whether the wheel has a member whose path is a tail of this one.
bool is_packed(std::string_view path, const std::set<std::string>& members) {
    for (std::size_t slash = 0; slash != std::string_view::npos; path.remove_prefix(slash + 1)) {
        if (members.contains(std::string(path))) return true;
        slash = path.find('/');
    }
    return false;
}

class GapFinder {
public:
    GapFinder(const Snapshot& snapshot, std::string project, const Strings& members,
              const NotSources& outputs)
        : snapshot_(snapshot),
          project_(std::move(project)),
          members_(members.begin(), members.end()),
          outputs_(outputs) {
        for (const std::string& member : members) tops_.insert(split_once(member, "/").first);
        tops_.insert(outputs.project_name);
    }

    std::vector<WithheldFile> find() {
        Strings ignored;
        for (const std::string& package : packages()) add_ignored(package, ignored);
        for (const std::string& base : bases()) {
            for (const std::string& module : expand_glob(root_ / base, "*.py"))
                ignored.push_back(join_path(base, module));
        }
        sort_unique(ignored);
        remove_outputs(root_, ignored, outputs_);
        for (const std::string& file : ignored) {
            if (snapshot_.facts.files.contains(file) || was_placed(file)) continue;
            if (leads_out(snapshot_, file) && !is_litter(file)) {
                add_link(file);
            } else if (fs::is_regular_file(root_ / file)) {
                add({.path = file, .may_be_litter = is_litter(file)});
            }
        }
        for (const auto& [file, digest] : snapshot_.facts.files) {
            if (leads_out(snapshot_, file) && !is_litter(file)) add_link(file);
        }
        return std::move(found_);
    }

private:
    // The folders in which backends look for packages.
    [[nodiscard]] Strings bases() const {
        return {project_, join_path(project_, "src"), join_path(project_, "python")};
    }

    // The source folders of the wheel's packages. If none has its package's name, every package.
    [[nodiscard]] std::set<std::string> packages() const {
        std::set<std::string> folders;
        for (const auto& [file, digest] : snapshot_.facts.files) {
            const bool is_in_project = project_.empty() || file.starts_with(project_ + "/");
            if (is_in_project && base_name(file) == "__init__.py") folders.insert(folder_of(file));
        }
        folders.erase(project_);
        std::set<std::string> named;
        std::ranges::copy_if(folders, std::inserter(named, named.end()),
                             [&](const std::string& folder) { return tops_.contains(base_name(folder)); });
        for (const std::string& base : bases()) {
            for (const std::string& name : expand_glob(root_ / base, "*")) {
                const std::string folder = join_path(base, name);
                if (!fs::is_directory(fs::symlink_status(root_ / folder))) continue;
                boost::system::error_code unreadable;
                const bool is_ignored_package =
                    !folders.contains(folder) && fs::exists(root_ / folder / "__init__.py", unreadable);
                if (tops_.contains(name) || is_ignored_package) named.insert(folder);
            }
        }
        std::set<std::string> chosen = named.empty() ? folders : named;
        std::erase_if(chosen,
                      [all = chosen](const std::string& folder) { return all.contains(folder_of(folder)); });
        return chosen;
    }

    void add_ignored(const std::string& package, Strings& files) const {
        for (const std::string& inner : list_files(root_ / package, [&](const std::string& path) {
                 return is_litter(path) && !may_be_meant(root_ / package / path);
             }))
            files.push_back(join_path(package, inner));
    }

    bool was_placed(const std::string& file) {
        for (std::string folder = folder_of(file);; folder = folder_of(folder)) {
            const auto [placed, is_new] = placed_.try_emplace(folder);
            if (is_new) placed->second = placed_in(root_ / folder);
            if (std::ranges::binary_search(placed->second, path_from(folder, file))) return true;
            if (folder.empty()) return false;
        }
    }

    void add_link(const std::string& link) {
        boost::system::error_code error;
        if (fs::is_regular_file(root_ / link, error)) add({.path = link, .is_link = true});
        const std::size_t most = found_.size() + most_files_behind_a_link;
        for (fs::recursive_directory_iterator entry(root_ / link, error), end;
             !error && entry != end && found_.size() < most; entry.increment(error)) {
            const std::string path = entry->path().lexically_relative(root_).string();
            if (is_litter(path)) {
                entry.disable_recursion_pending();
            } else if (fs::is_regular_file(entry->path(), error)) {
                add({.path = path, .is_link = true});
            }
        }
    }

    void add(WithheldFile file) {
        if (!is_packed(file.path, members_)) found_.push_back(std::move(file));
    }

    const Snapshot& snapshot_;
    const fs::path& root_ = snapshot_.root;
    std::string project_;
    std::set<std::string> members_;
    const NotSources& outputs_;
    std::set<std::string> tops_;
    std::map<std::string, Strings> placed_;
    std::vector<WithheldFile> found_;
};

}  // namespace

bool is_lfs_pointer(std::string_view content) {
    return content.starts_with("version https://git-lfs.github.com/spec/") &&
           content.contains("\noid sha256:");
}

void warn_of_gaps(const Snapshot& snapshot) {
    if (!snapshot.empty_submodules.empty()) {
        warn(fmt::format("the submodule {} is empty; `git submodule update --init --recursive` fetches it",
                         join_some(snapshot.empty_submodules)));
    }
    Strings pointers;
    for (const auto& [file, digest] : snapshot.facts.files) {
        const fs::path path = snapshot.root / file;
        if (leads_out(snapshot, file)) {
            warn(fmt::format("{} is a link that leads out of {}, so the build will not see it", file,
                             snapshot.root.string()));
        } else if (fs::is_regular_file(path) && fs::file_size(path) < largest_lfs_pointer &&
                   is_lfs_pointer(read_text(path))) {
            pointers.push_back(file);
        }
    }
    if (!pointers.empty()) {
        warn(fmt::format("git-lfs has left only a pointer for {}; `git lfs pull` fetches the content",
                         join_some(pointers)));
    }
}

void require_project_files(const Snapshot& snapshot, const std::string& project) {
    for (const char* name : {"pyproject.toml", "setup.py", "setup.cfg", "MANIFEST.in"}) {
        const std::string file = join_path(project, name);
        if (!fs::exists(snapshot.root / file)) continue;
        const bool is_link = leads_out(snapshot, file);
        if (!is_link && snapshot.facts.files.contains(file)) continue;
        throw Error(
            Exit::usage,
            is_link ? file + " is a link that leads out of the sources, so the backend would not see it"
                    : "git ignores " + file + ", so the backend would not see it",
            is_link ? "put the file itself there"
                    : "`git check-ignore --verbose " + shell_quote(file) + "` names the rule to change");
    }
}

std::vector<WithheldFile> withheld_files(const Snapshot& snapshot, const std::string& project,
                                         const Strings& members, const NotSources& outputs) {
    return GapFinder(snapshot, project, members, outputs).find();
}

void report_withheld(const std::vector<WithheldFile>& files) {
    Strings ignored;
    Strings linked;
    Strings litter;
    for (const WithheldFile& file : files)
        (file.is_link ? linked : (file.may_be_litter ? litter : ignored)).push_back(file.path);
    const auto cause = [](const Strings& paths) {
        return join_some(paths) +
               ": your own build would pack that, but git ignores it, and relctl builds without ignored "
               "files";
    };
    const auto remedy = [](const Strings& paths) {
        return fmt::format("to release it, run `git add --force {}`; if not, move it out of the package",
                           shell_join(Strings(paths.begin(), paths.begin() + std::min<std::ptrdiff_t>(
                                                                                 std::ssize(paths), 20))));
    };
    if (!litter.empty()) warn("the wheel lacks " + cause(litter) + "; " + remedy(litter));
    std::vector<Problem> problems;
    if (!ignored.empty())
        problems.push_back({.message = "the wheel would lack " + cause(ignored), .hint = remedy(ignored)});
    if (!linked.empty()) {
        problems.push_back(
            {.message =
                 fmt::format("the wheel would lack {}, which is behind a link that leads out of the sources",
                             join_some(linked)),
             .hint = "replace the link by a copy, or remove it"});
    }
    if (!problems.empty()) throw Error(std::move(problems));
}

}  // namespace relctl
