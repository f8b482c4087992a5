#include "build/project_files.hpp"

#include <fmt/format.h>

#include "base/cache_folder.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "engine/helpers.hpp"

namespace relctl {
namespace {

// Empty if git fails. The folder is the one whose build the user asked for, so it is trusted.
std::string git(const fs::path& folder, const Strings& arguments) {
    Command command{.arguments = {helper("git").string(), "-c", "safe.directory=*"},
                    .folder = folder,
                    .environment = {{"GIT_OPTIONAL_LOCKS", "0"}},
                    .separate_errors = true};
    append(command.arguments, arguments);
    const Outcome outcome = run(command);
    return outcome.ok() ? std::string(trim(outcome.output, "\n")) : "";
}

// What builds and environments leave behind. A stale build/lib would end up in the wheel.
const Strings& leftovers() {
    static const Strings patterns{".relctl/",     "__pycache__/",    "*.egg-info/",
                                  "/build/lib*/", "/build/bdist.*/", "/build/temp.*/",
                                  "/dist/",       "*.log",           ".venv/"};
    return patterns;
}

Strings list_unignored(const fs::path& root, const std::vector<fs::path>& results) {
    Strings arguments{"ls-files", "-z", "--cached", "--others", "--exclude-standard"};
    for (const std::string& pattern : leftovers()) arguments.push_back("--exclude=" + pattern);
    for (const fs::path& path : results) {
        if (is_within(path, root) && !is_within(root, path)) {
            arguments.push_back("--exclude=/" + escape_glob(normal_path(fs::relative(path, root).string())));
        }
    }
    if (find_repository(root)) return split(git(root, arguments), std::string_view("\0", 1));
    // An empty repository elsewhere lets git read the .gitignore files of an exported tree.
    const WorkFolder work("git");
    for (const char* folder : {"objects", "refs"}) fs::create_directory(work.path() / folder);
    write_file(work.path() / "HEAD", "ref: refs/heads/main\n");
    arguments.insert(arguments.begin(), {"--git-dir=" + work.path().string(), "--work-tree=."});
    return split(git(root, arguments), std::string_view("\0", 1));
}

}  // namespace

Strings project_files(const fs::path& root, const std::vector<fs::path>& results) {
    Strings files;
    for (const std::string& listed : list_unignored(root, results)) {
        const std::string name = normal_path(listed);
        const fs::file_status status = fs::symlink_status(root / name);
        if (fs::is_regular_file(status) || fs::is_symlink(status)) files.push_back(name);
        if (!fs::is_directory(status) || name.empty() || fs::is_empty(root / name)) continue;
        for (const std::string& inner : project_files(root / name, results)) {
            files.push_back(join_path(name, inner));  // A submodule.
        }
    }
    sort_unique(files);
    return files;
}

Strings files_matching(const fs::path& root, const Strings& globs) {
    const auto is_noise = [](const std::string& path) {
        return has(Strings{".git", ".relctl", "__pycache__"}, base_name(path));
    };
    Strings files;
    for (const std::string& glob : globs) {
        for (const std::string& match : expand_glob(root, glob)) {
            if (is_noise(match)) continue;
            if (!fs::is_directory(fs::symlink_status(root / match))) {
                files.push_back(match);
                if (!fs::is_directory(root / match) || !is_within(root / match, root)) continue;
                const std::string target = normal_path(fs::relative(root / match, root).string());
                for (const std::string& inner : list_files(root / target, is_noise)) {
                    files.push_back(join_path(target, inner));
                }
                continue;
            }
            for (const std::string& inner : list_files(root / match, is_noise)) {
                files.push_back(join_path(match, inner));
            }
        }
    }
    sort_unique(files);
    return files;
}

Strings with_modes(const fs::path& root, const Strings& files) {
    return map_each(files,
                    [&](const std::string& file) { return file + (is_executable(root / file) ? "*" : ""); });
}

std::string hash_of_source(const fs::path& path) {
    boost::system::error_code error;
    if (fs::is_regular_file(path, error)) return sha256_of_file(path);
    return fs::is_symlink(path, error) ? sha256("link to " + fs::read_symlink(path).string()) : "";
}

void copy_sources(const fs::path& root, const Strings& files, const fs::path& destination) {
    fs::create_directories(destination);
    for (const std::string& file : files) {
        const fs::path from = root / file;
        if (!is_within(from, root)) {
            say(fmt::format("warning: {} is a link that leads out of {}, so the build will not see it", file,
                            root.string()));
        } else if (fs::is_symlink(from)) {
            const fs::path target = fs::read_symlink(from);
            fs::create_directories((destination / file).parent_path());
            fs::create_symlink(target.is_absolute() ? fs::relative(target, from.parent_path()) : target,
                               destination / file);
        } else {
            copy_contents(from, destination / file);
        }
    }
}

std::optional<Repository> find_repository(const fs::path& folder) {
    const std::string top = git(folder, {"rev-parse", "--show-toplevel"});
    // A project unpacked in an ignored folder of some repository is no part of it.
    if (top.empty() || (!fs::equivalent(top, folder) && !git(folder, {"check-ignore", "."}).empty())) {
        return std::nullopt;
    }
    return Repository{.top = top,
                      .revision = git(folder, {"rev-parse", "--verify", "HEAD"}),
                      .description = git(folder, {"describe", "--tags", "--always", "--long"})};
}

std::string history_digest(const Repository& repository) {
    Hasher hasher;
    for (const char* question : {"for-each-ref refs/tags", "ls-files --stage",
                                 "rev-parse --is-shallow-repository --symbolic-full-name HEAD"}) {
        hasher.add(as_bytes(git(repository.top, split(question))));
    }
    return repository.revision + repository.description + hasher.hex();
}

Mount attach_history(const Repository& repository, const fs::path& copy, const Engine& engine) {
    const auto path_of = [&](const std::string& name) {
        return fs::absolute(git(repository.top, {"rev-parse", "--git-path", name}), repository.top);
    };
    Mount objects{.host = path_of("objects"), .guest = "/relctl/history"};
    const fs::path own = copy / ".git";
    for (const char* name : {"HEAD", "index", "packed-refs", "shallow", "info/exclude"}) {
        if (fs::is_regular_file(path_of(name))) copy_contents(path_of(name), own / name);
    }
    for (const char* name : {"refs/heads", "refs/tags", "refs/remotes", "reftable"}) {
        if (fs::is_directory(path_of(name))) {
            copy_sources(path_of(name), list_files(path_of(name)), own / name);
        }
    }
    fs::create_directories(own / "refs");
    write_file(own / "objects/info/alternates", engine.path_of(objects) + "\n");
    std::string configuration;
    for (const std::string& line : split_lines(
             git(repository.top,
                 {"config", "--local", "--get-regexp",
                  "^(core.(repositoryformatversion|filemode)|extensions.(objectformat|refstorage))$"}))) {
        const auto [key, value] = cut(line, " ");
        configuration += fmt::format("[{}]\n\t{} = {}\n", cut(key, ".").first, cut(key, ".").second, value);
    }
    write_file(own / "config", configuration);
    return objects;
}

}  // namespace relctl
