#include "sources/file_list.hpp"

#include <set>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cache/work_folder.hpp"
#include "sources/git.hpp"
#include "sources/marks.hpp"

namespace relctl {
namespace {

constexpr std::string_view submodule_mode = "160000";

std::optional<std::string> inner_path(const fs::path& path, const fs::path& root) {
    if (path.empty() || !is_within(path, root)) return std::nullopt;
    return normal_path(fs::relative(fs::absolute(path), root).string());
}

// Files and whole folders under `root` that are relctl's own.
std::set<std::string> own_paths(const fs::path& root, const Strings& files, const NotSources& outputs) {
    std::vector<fs::path> known = outputs.logs;
    if (is_within(cache_root(), root)) append(known, cache_paths());
    std::set<std::string> paths;
    for (const fs::path& path : known) {
        if (const std::optional<std::string> inner = inner_path(path, root)) paths.insert(*inner);
    }
    for (const std::string& file : files) {
        const std::string name = base_name(file);
        if ((name == manifest_name && is_manifest(root / file)) || is_saved_stages(root / file))
            paths.insert(file);
        if (matches_glob("*-debug-????????.tar.gz", name) &&
            is_manifest(root / folder_of(file) / manifest_name))
            paths.insert(file);
        if (name == site_catalog_name && !folder_of(file).empty()) paths.insert(folder_of(file));
        if (name != build_info_name) continue;
        for (const std::string& inner : files_of_core(root / folder_of(file)).value_or(Strings())) {
            paths.insert(join_path(folder_of(file), inner));
        }
    }
    return paths;
}

// What earlier builds leave. A stale build/lib would end up in the wheel.
Strings leftover_patterns(const fs::path& root, const NotSources& outputs) {
    Strings patterns;
    for (const std::string& folder : {std::string(), inner_path(outputs.project, root).value_or("")}) {
        for (const char* pattern : {"build/lib*/*", "build/bdist.*/*", "build/temp.*/*", "dist/*"}) {
            patterns.push_back(join_path(escape_glob(folder), pattern));
        }
    }
    return patterns;
}

class Lister {
public:
    Lister(fs::path root, const NotSources& outputs) : root_(std::move(root)), outputs_(outputs) {}

    FileList list() {
        add_tree("", find_repository(root_).has_value());
        sort_unique(list_.files);
        std::ranges::sort(list_.repositories);
        return std::move(list_);
    }

private:
    void add_tree(const std::string& folder, bool is_in_repository) {
        if (is_in_repository) {
            add_listed(folder, Git::in_checkout(root_ / folder));
            return;
        }
        // An empty repository elsewhere lets git read the .gitignore files of an exported tree.
        const WorkFolder work("git");
        for (const char* part : {"objects", "refs"}) fs::create_directory(work.path() / part);
        write_file(work.path() / "HEAD", "ref: refs/heads/main\n");
        add_listed(folder,
                   Git::in_checkout(root_ / folder, {"--git-dir=" + work.path().string(), "--work-tree=."}),
                   fs::exists(root_ / "PKG-INFO"));
    }

    // An sdist holds just what its maker chose, also where the .gitignore that it carries names that.
    void add_listed(const std::string& folder, const Git& git, bool is_sdist = false) {
        // Each is "MODE OBJECT STAGE\tPATH".
        for (const std::string& record : git.records({"ls-files", "-z", "--stage"})) {
            const std::string path = join_path(folder, normal_path(split_once(record, "\t").second));
            if (!record.starts_with(submodule_mode)) {
                add_file(path);
            } else if (path != folder) {
                add_submodule(path);
            }
        }
        Strings arguments{"ls-files", "-z", "--others"};
        if (!is_sdist) arguments.emplace_back("--exclude-standard");
        for (const char* pattern :
             {".relctl/", ".relctl-*", "__pycache__/", "*.egg-info/", "*.log", ".venv/"}) {
            arguments.push_back(std::string("--exclude=") + pattern);
        }
        Strings untracked = map_each(git.records(arguments), [&](const std::string& path) {
            return join_path(folder, normal_path(path));
        });
        remove_outputs(root_, untracked, outputs_);
        Strings leftovers = leftover_patterns(root_, outputs_);
        // A virtual environment, whatever it is called.
        for (const std::string& path : untracked) {
            if (path.ends_with("/pyvenv.cfg")) leftovers.push_back(escape_glob(folder_of(path)) + "/*");
        }
        for (const std::string& path : untracked) {
            if (matches_any(leftovers, path)) continue;
            if (!add_file(path) && path != folder && fs::exists(root_ / path / ".git")) add_submodule(path);
        }
    }

    bool add_file(const std::string& path) {
        const fs::file_status status = fs::symlink_status(root_ / path);
        const bool is_file = fs::is_regular_file(status) || fs::is_symlink(status);
        if (is_file) list_.files.push_back(path);
        return is_file;
    }

    void add_submodule(const std::string& path) {
        if (add_file(path) || !fs::is_directory(root_ / path) ||
            std::ranges::contains(list_.repositories, path))
            return;
        if (fs::is_empty(root_ / path)) {
            list_.empty_submodules.push_back(path);
            return;
        }
        const std::optional<fs::path> top = Git::in_checkout(root_ / path).top();
        const bool is_repository = top && fs::equivalent(*top, root_ / path);
        if (is_repository) list_.repositories.push_back(path);
        add_tree(path, is_repository);
    }

    fs::path root_;
    const NotSources& outputs_;
    FileList list_;
};

}  // namespace

std::vector<fs::path> redirected_output() {
    std::vector<fs::path> files;
    for (const char* stream : {"/proc/self/fd/1", "/proc/self/fd/2"}) {
        boost::system::error_code error;
        if (fs::is_regular_file(stream, error)) files.push_back(fs::read_symlink(stream));
    }
    return files;
}

void remove_outputs(const fs::path& root, Strings& files, const NotSources& outputs) {
    const std::set<std::string> own = own_paths(root, files, outputs);
    const std::optional<std::string> out = inner_path(outputs.out, root);
    std::erase_if(files, [&](const std::string& file) {
        if (file.ends_with(".whl") || file.ends_with(".tar.gz")) {
            const std::string project = split_once(base_name(file), "-").first + "_";
            const bool is_projects =
                !outputs.project_name.empty() && project.starts_with(outputs.project_name + "_");
            const bool is_release = file.ends_with(".whl") || project == outputs.project_name + "_";
            if (folder_of(file) == out || (is_projects && is_release)) return true;
        }
        for (std::string path = file; !path.empty(); path = folder_of(path)) {
            if (own.contains(path)) return true;
        }
        return false;
    });
}

FileList list_sources(const fs::path& root, const NotSources& outputs) {
    return Lister(root, outputs).list();
}

Strings files_matching(const fs::path& root, const Strings& globs) {
    const auto is_noise = [](const std::string& path) {
        return std::ranges::contains(Strings{".git", ".relctl", "__pycache__"}, base_name(path));
    };
    Strings files;
    const auto add_folder = [&](const std::string& folder) {
        for (const std::string& inner : list_files(root / folder, is_noise))
            files.push_back(join_path(folder, inner));
    };
    for (const std::string& glob : globs) {
        for (const std::string& match : expand_glob(root, glob)) {
            if (is_noise(match)) continue;
            if (fs::is_directory(fs::symlink_status(root / match))) {
                add_folder(match);
                continue;
            }
            files.push_back(match);
            // A link to a folder brings that folder along.
            if (fs::is_directory(root / match) && is_within(root / match, root)) {
                add_folder(normal_path(fs::relative(root / match, root).string()));
            }
        }
    }
    sort_unique(files);
    return files;
}

Strings sources_matching(const fs::path& root, const Strings& globs, const NotSources& outputs) {
    Strings files = files_matching(root, globs);
    // A wheel that a glob names is wanted, wherever it is.
    remove_outputs(root, files, {.logs = outputs.logs});
    return files;
}

}  // namespace relctl
