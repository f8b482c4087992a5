#include "sources/git.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "helpers/programs.hpp"

namespace relctl {
namespace {

Command git_command(fs::path folder) {
    // The folder is the one whose build the user asked for, so it is trusted whoever owns it.
    return {
        .arguments = {helper("git").string(), "-c", "safe.directory=*"},
        .folder = std::move(folder),
        .environment = {{"LC_ALL", "C"}},
        // A git hook that runs relctl has these, and they would turn every call to its repository.
        .unset = split("GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX"),
        .separate_errors = true,
        .is_answer = true};
}

// git lists what it can read, warns of the rest, and exits 0. A file of the user's home does not count.
bool is_incomplete(const Outcome& outcome) {
    return std::ranges::any_of(split_lines(outcome.errors), [](const std::string& line) {
        return line.starts_with("warning: could not open directory") ||
               (line.starts_with("warning: unable to access '") && !line.contains("'/"));
    });
}

bool has_git_folder(const fs::path& folder) {
    const fs::path own = folder / ".git";
    boost::system::error_code unreadable;
    return fs::exists(own, unreadable) && !fs::is_empty(own, unreadable);
}

}  // namespace

Git Git::in_checkout(fs::path folder, const Strings& flags) {
    Command command = git_command(std::move(folder));
    command.environment["GIT_OPTIONAL_LOCKS"] = "0";
    append(command.arguments, flags);
    return Git(std::move(command));
}

Git Git::in_copy(fs::path folder) {
    Command command = git_command(std::move(folder));
    command.inherit_environment = false;
    command.environment.insert(
        {{"GIT_CONFIG_NOSYSTEM", "1"},
         {"GIT_ATTR_NOSYSTEM", "1"},
         {"GIT_CEILING_DIRECTORIES", command.folder.parent_path().string()},
         {"PATH", fs::path(command.arguments[0]).parent_path().string() + ":/usr/bin:/bin"}});
    return Git(std::move(command));
}

Outcome Git::attempt(const Strings& arguments, const fs::path& input) const {
    Command command = base_;
    append(command.arguments, arguments);
    command.input_file = input;
    return run(command);
}

std::string Git::answer_of(const Strings& arguments, const Outcome& outcome) const {
    if (outcome.ok() && !is_incomplete(outcome)) {
        return outcome.output.substr(0, outcome.output.size() - (outcome.output.ends_with('\n') ? 1 : 0));
    }
    throw Error(Problem{
        .message = outcome.ok()
                       ? "a part of " + base_.folder.string() + " cannot be read"
                       : fmt::format("`git {}` failed in {}", arguments.at(0), base_.folder.string()),
        .hint = outcome.ok() ? "make it readable, or have git ignore it if it is no part of the project"
                             : "fix what git reports, until `git status` works there",
        .output = last_lines(outcome.errors, 10)});
}

std::string Git::text(const Strings& arguments) const { return answer_of(arguments, attempt(arguments)); }

Strings Git::records(const Strings& arguments) const {
    return split(text(arguments), std::string_view("\0", 1));
}

std::optional<std::string> Git::text_if_any(const Strings& arguments) const {
    const Outcome outcome = attempt(arguments);
    return outcome.status == 1 ? std::nullopt : std::optional(answer_of(arguments, outcome));
}

void Git::feed(const Strings& arguments, const fs::path& input) const {
    std::ignore = answer_of(arguments, attempt(arguments, input));
}

std::optional<fs::path> Git::top() const {
    const Strings question{"rev-parse", "--show-toplevel"};
    const Outcome outcome = attempt(question);
    std::optional<fs::path> found;
    if (!outcome.errors.contains("not a git repository (or any")) found = answer_of(question, outcome);
    // git passes over a damaged .git in silence. It may also have been told not to look above the folder.
    for (fs::path folder = fs::canonical(base_.folder); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (found && fs::equivalent(folder, *found)) break;
        if (!has_git_folder(folder)) continue;
        if (in_checkout(folder).attempt({"rev-parse", "--resolve-git-dir", ".git"}).ok()) break;
        throw Error(Exit::usage,
                    (folder / ".git").string() + " is damaged: git does not take it for a repository",
                    "clone the project again, or move that folder away");
    }
    return found;
}

std::optional<fs::path> find_repository(const fs::path& folder) {
    const Git git = Git::in_checkout(folder);
    std::optional<fs::path> top = git.top();
    // A project unpacked in an ignored folder of some repository is no part of it.
    if (top && !fs::equivalent(*top, folder) && git.text_if_any({"check-ignore", "."})) return std::nullopt;
    return top;
}

Revision revision_of(const fs::path& repository) {
    const Git git = Git::in_checkout(repository);
    const std::optional<std::string> commit = git.text_if_any({"rev-parse", "--quiet", "--verify", "HEAD"});
    if (!commit) return {};
    return {.commit = *commit, .description = git.text({"describe", "--tags", "--always", "--long"})};
}

}  // namespace relctl
