// A copy's .git is written from git's answers, not copied from its files: those come in many layouts
// (worktrees, split indexes, reftables), and name things that the build cannot reach.
//
// Even so the copy could look modified where the checkout does not. git-lfs and line-end filters
// are not there to undo their work, and some files are left out on purpose. So git is asked what
// differs in the copy, and what is clean in the checkout is marked as unchanged.

#include "sources/history.hpp"

#include <fmt/format.h>
#include <ranges>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "sources/git.hpp"

namespace relctl {
namespace {

// Each is "XY path", where X compares the index with the commit, and Y the file with the index.
Strings status_of(const Git& git) {
    return git.records({"status", "--porcelain", "-z", "--untracked-files=no", "--no-renames"});
}

std::set<std::string> modified_paths(const Strings& status) {
    std::set<std::string> paths;
    for (const std::string& record : status) {
        if (record.at(1) != ' ') paths.insert(record.substr(3));
    }
    return paths;
}

std::string quoted(const std::string& text) {
    return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::string configuration_of(const Git& git) {
    constexpr const char* wanted =
        R"(^(core\.(repositoryformatversion|filemode|symlinks|ignorecase|abbrev)|extensions\.objectformat|)"
        R"(diff\.ignoresubmodules|submodule\.(active|.*\.(active|ignore|url)))$)";
    std::string text;
    const std::string settings = git.text_if_any({"config", "-z", "--get-regexp", wanted}).value_or("");
    for (const std::string& setting : split(settings, std::string_view("\0", 1))) {
        auto [key, value] = split_once(setting, "\n");
        // Having an address is what makes a submodule active, but the address may hold a login.
        if (key.ends_with(".url")) value = "none";
        const std::size_t last_dot = key.rfind('.');
        const auto [section, subsection] = split_once(key.substr(0, last_dot), ".");
        text +=
            fmt::format("[{}{}]\n\t{} = {}\n", section, subsection.empty() ? "" : " " + quoted(subsection),
                        key.substr(last_dot + 1), quoted(setting.contains("\n") ? value : "true"));
    }
    return text;
}

void add_object_store(const fs::path& store, std::vector<fs::path>& stores) {
    if (!fs::is_directory(store) || std::ranges::contains(stores, fs::canonical(store))) return;
    stores.push_back(fs::canonical(store));
    const fs::path list = store / "info/alternates";
    if (!fs::exists(list)) return;
    for (const std::string& line : split_lines(read_text(list))) {
        if (!line.empty() && !line.starts_with('#')) add_object_store(fs::absolute(line, store), stores);
    }
}

std::string lines_of(const Strings& lines, std::string_view end) {
    std::string text;
    for (const std::string& line : lines) text.append(line).append(end);
    return text;
}

void update_index(const fs::path& copy, const Strings& flags, const Strings& records) {
    const fs::path input = copy / ".git/input";
    write_file(input, lines_of(records, std::string_view("\0", 1)));
    Strings arguments{"update-index", "-z"};
    append(arguments, flags);
    Git::in_copy(copy).feed(arguments, input);
    fs::remove(input);
}

void write_repository(const History& history, const fs::path& copy) {
    const fs::path own = copy / ".git";
    for (const char* folder : {"refs/heads", "refs/tags", "objects/pack"})
        fs::create_directories(own / folder);
    write_file(own / "HEAD", history.head + "\n");
    write_file(own / "packed-refs", lines_of(history.refs, "\n"));
    // Scripts that read .git themselves look for the branch's own file.
    if (history.head.starts_with("ref: ") && !history.commit.empty()) {
        write_file(own / history.head.substr(5), history.commit + "\n");
    }
    write_file(own / "config", history.configuration);
    for (const auto& [name, text] : history.files) write_file(own / name, text);
    write_file(own / "objects/info/alternates", history.object_stores.at(0).string() + "\n");
    update_index(copy, {"--index-info"}, history.index);

    const std::set<std::string> modified = modified_paths(status_of(Git::in_copy(copy)));
    if (modified.empty() && !history.dirty.empty()) {
        throw Error(Exit::usage,
                    fmt::format("git reports {} as modified here, but not in the build's copy, so a version "
                                "that is read from git could differ",
                                (history.top / *history.dirty.begin()).string()),
                    "commit or restore it; if only its line ends differ, run `git add --renormalize .`");
    }
    Strings only_here;
    std::ranges::set_difference(modified, history.dirty, std::back_inserter(only_here));
    if (!only_here.empty()) update_index(copy, {"--assume-unchanged", "--stdin"}, only_here);
}

}  // namespace

History read_history(const fs::path& repository) {
    const Git git = Git::in_checkout(repository);
    const Revision revision = revision_of(repository);
    const std::optional<std::string> branch = git.text_if_any({"symbolic-ref", "--quiet", "HEAD"});
    const Strings status = status_of(git);
    History history{
        .top = repository,
        .head = branch ? "ref: " + *branch : revision.commit,
        .commit = revision.commit,
        .description = revision.description,
        .refs = split_lines(git.text({"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads",
                                      "refs/notes", "refs/remotes", "refs/replace", "refs/tags"})),
        .index = git.records({"ls-files", "-z", "--stage"}),
        .is_modified = !status.empty() && !revision.commit.empty(),
        .dirty = modified_paths(status),
        .configuration = configuration_of(git)};
    const auto path_of = [&](const std::string& name) {
        return fs::absolute(git.text({"rev-parse", "--git-path", name}), repository);
    };
    for (const char* name : {"shallow", "info/exclude", "info/attributes", "info/grafts"}) {
        if (const fs::path file = path_of(name); fs::is_regular_file(file))
            history.files[name] = read_text(file);
    }
    add_object_store(path_of("objects"), history.object_stores);
    return history;
}

std::map<std::string, std::string> history_digests(const std::vector<History>& histories) {
    std::map<std::string, std::string> facts;
    for (const History& history : histories) {
        facts["commit"] += history.commit;
        facts["branch"] += history.head.starts_with("ref: ") ? history.head : "detached";
        facts["description"] += history.description;
        facts["depth"] += history.files.contains("shallow") ? history.files.at("shallow") : "whole";
        facts["index"] += sha256(join(history.index) + join({history.dirty.begin(), history.dirty.end()}));
        std::string& tags = facts["tags"];
        std::string& branches = facts[other_branches];
        for (const std::string& ref : history.refs) {
            if (history.head == "ref: " + split_once(ref, " ").second) continue;
            (ref.contains(" refs/tags/") || ref.contains(" refs/replace/") ? tags : branches) += ref;
        }
    }
    for (auto& [label, text] : facts) text = sha256(text);
    return facts;
}

AttachedHistory::AttachedHistory(const std::vector<History>& histories, const fs::path& copy,
                                 const Engine& engine) {
    const auto place_of = [&](const History& history) {
        return copy / normal_path(history.top.lexically_relative(histories[0].top).string());
    };
    // Submodules first, so that they are clean when the repository around them is asked.
    for (const History& history : std::views::reverse(histories))
        write_repository(history, place_of(history));
    for (const History& history : histories) {
        if (engine.is_isolated()) mount_objects(history, place_of(history) / ".git", engine);
        for (const std::string& file : list_files(place_of(history) / ".git"))
            watched_.emplace_back(place_of(history) / ".git" / file);
    }
}

void AttachedHistory::mount_objects(const History& history, const fs::path& own, const Engine& engine) {
    Strings alternates;
    for (const fs::path& store : history.object_stores) {
        const Mount objects{.host = store,
                            .guest = fmt::format("/relctl/history/{}", mounts_.size()),
                            .skip = [](const std::string& path) { return path == "info"; }};
        alternates.push_back(engine.path_of(mounts_.emplace_back(objects)));
        // The store's own list of alternates has this machine's paths, so it is covered up.
        if (fs::exists(store / "info/alternates")) {
            mounts_.push_back({.host = own / "objects/pack", .guest = objects.guest + "/info"});
        }
    }
    write_file(own / "objects/info/alternates", lines_of(alternates, "\n"));
}

bool AttachedHistory::was_read() const {
    return std::ranges::any_of(watched_, &WatchedFile::may_have_been_read);
}

}  // namespace relctl
