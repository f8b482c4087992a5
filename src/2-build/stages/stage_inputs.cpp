#include "stages/stage_inputs.hpp"

#include <fmt/chrono.h>
#include <set>

#include "base/paths.hpp"

namespace relctl {
namespace {

using Question = StageInputs::Question;

std::string content_of(const JobFiles::Seen& seen) {
    if (seen.state.kind == PathState::Kind::file) return seen.content.hash;
    return seen.state.kind == PathState::Kind::absent ? "-" : "d";
}

std::string path_in_search_folder(const std::string& subject, const ToolContext& context) {
    const auto [place, name] = split_once(subject, "/");
    return context.command.search_folders.at(std::stoul(place)) + "/" + name;
}

// `#pragma once` takes two files with one content for the same: GCC if their times agree, and clang by inode.
std::string likeness_of(const std::string& paths, const JobFiles& files) {
    std::map<std::string, std::size_t> numbers;
    std::string likeness;
    for (const std::string& path : split(paths, "\n")) {
        const JobFiles::Seen seen = files.look_at(path);
        for (const std::string& each : {seen.inode, std::to_string(seen.written)})
            likeness += fmt::format("{} ", numbers.emplace(each, numbers.size()).first->second);
    }
    return likeness;
}

// A source can paste the name of __DATE__ or __TIME__ together.
Strings date_and_time(const std::string& seconds) {
    const std::chrono::seconds time(static_cast<std::uint32_t>(parse_unsigned(seconds).value_or(0)));
    return split(fmt::format("{:%b %e %Y|%T}", std::chrono::sys_seconds(time)), "|");
}

std::string answer(Question question, const std::string& subject, const ToolContext& context) {
    const JobFiles& files = context.files;
    switch (question) {
        case Question::content:
            return content_of(files.look_at(subject));
        case Question::in_search_folder:
            return content_of(files.look_at(path_in_search_folder(subject, context)));
        case Question::link_target:
            return files.link_target(subject).value_or("");
        case Question::names_in_folder:
            return files.hash_of_names(subject).value_or("");
        case Question::search_folder:
            return context.command.search_folders.at(std::stoul(subject));
        case Question::copies:
            return likeness_of(subject, files);
        case Question::time:
            return context.time;
        case Question::working_folder:
            return files.folder + "\n" + context.folder_name;
    }
    std::unreachable();
}

bool lies_in(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool is_input(const std::string& path, const Strings& files_in_key) {
    if (path.starts_with(call_folder))
        return !std::ranges::contains(files_in_key, path.substr(call_folder.size()));
    return lies_in(path, "/dev/shm") ||
           !(lies_in(path, "/proc") || lies_in(path, "/sys") || lies_in(path, "/dev"));
}

// Tools look at the working folder only to learn its name.
bool may_be_searched(const Access& folder, const ToolContext& context) {
    return context.command.reads_sources && folder.kind == Access::Kind::looked &&
           !lies_in(context.files.folder, folder.path) && folder.path != context.folder_name;
}

// Cells often differ in a search folder that a source takes nothing from, such as Python's. Such a folder
// counts only by what was looked for in it.
void generalise_search_folders(StageInputs& inputs, const ToolContext& context,
                               const std::function<bool(const std::string&)>& is_in_output) {
    // GCC opens a system header by its real path, so the folders above each file are compared by inode.
    std::set<std::string> parents;
    for (const auto& [key, value] : inputs.answers) {
        if (key.first == Question::content && value.size() == 1) continue;
        std::string folder = fs::absolute(key.second, context.files.folder).string();
        while (!folder.empty() && parents.insert(folder).second) folder = folder_of(folder);
    }
    std::set<std::string> inodes;
    for (const std::string& folder : parents) {
        if (is_input(folder, {}) && !inputs.answers.contains({Question::content, folder}))
            inodes.insert(context.files.look_at(folder).inode);
    }
    const StageInputs seen = inputs;
    for (const std::size_t place : context.command.unnamed_folders) {
        const std::string number = std::to_string(place);
        const std::string& given = context.command.search_folders[place];
        const std::string folder = without_dots(given);
        const std::string inode = context.files.look_at(folder).inode;
        if (folder == "." || folder == "/" || (!inode.empty() && inodes.contains(inode)) ||
            is_in_output(folder) || parents.contains(fs::absolute(folder, context.files.folder).string())) {
            inputs.answers[{Question::search_folder, number}] = given;
            continue;
        }
        for (auto each = seen.answers.lower_bound({Question::content, folder});
             each != seen.answers.end() && each->first.second.starts_with(folder); ++each) {
            const std::string& path = each->first.second;
            if (!lies_in(path, folder)) continue;
            inputs.answers[{Question::in_search_folder, number + path.substr(folder.size())}] = each->second;
            if (each->second == "d") inputs.answers.erase(each->first);
        }
    }
}

}  // namespace

Strings StageInputs::changes(const ToolContext& context, std::size_t most) const {
    Strings found;
    for (const auto& [key, then] : answers) {
        if (found.size() == most) break;
        if (std::string now = answer(key.first, key.second, context); now != then)
            found.push_back(key.second + " " + now);
    }
    return found;
}

std::vector<Access> StageInputs::accesses(const ToolContext& context) const {
    std::vector<Access> all;
    for (const auto& [key, then] : answers) {
        const auto& [question, subject] = key;
        if (question >= Question::search_folder) continue;
        const std::string path = question == Question::in_search_folder
                                     ? without_dots(path_in_search_folder(subject, context))
                                     : subject;
        all.push_back({.kind = question == Question::link_target       ? Access::Kind::followed_link
                               : question == Question::names_in_folder ? Access::Kind::listed
                                                                       : Access::Kind::looked,
                       .path = path,
                       .state = context.files.look_at(path).state});
    }
    return all;
}

std::optional<Reason> reason_to_distrust(const std::vector<Access>& accesses, const JobFiles& files) {
    static const Strings streams =
        split("/dev/stdin /dev/fd/* /proc/self/fd/[0-8] /proc/*/cwd/* /proc/*/root/*");
    for (const Access& access : accesses) {
        // clang reads such a link only to learn the name of a file that it has opened.
        if (access.kind == Access::Kind::followed_link) continue;
        if (!is_input(access.path, {}) && matches_any(streams, access.path))
            return Reason{Reason::Kind::untraced, access.path};
        if (access.kind != Access::Kind::ran || access.state.kind != PathState::Kind::file) continue;
        // A wrapper may go by variables that a stage is not given.
        const FileHashCache::Content program = files.look_at(access.path).content;
        if (!program.compiler && !(program.is_elf && is_compiler_tool(access.path)))
            return Reason{Reason::Kind::unknown_program, base_name(access.path)};
    }
    return std::nullopt;
}

OrReason<StageInputs> inputs_of(const std::vector<Access>& accesses, const ToolContext& context,
                                const Strings& files_in_key,
                                const std::function<bool(const std::string&)>& is_in_output) {
    const JobFiles& files = context.files;
    const bool reads_sources = context.command.reads_sources;
    std::set<std::string> written;
    for (const Access& access : accesses) {
        if (access.kind != Access::Kind::wrote || !is_input(access.path, files_in_key)) continue;
        if (!access.path.starts_with(call_folder) &&
            files.look_at(access.path).state.kind != PathState::Kind::absent)
            return because(Reason::Kind::side_file, access.path);
        written.insert(access.path);
    }
    StageInputs inputs;
    std::map<std::string, std::set<std::string>> paths_by_hash;
    const auto ask = [&](Question question, const std::string& subject) {
        inputs.answers[{question, subject}] = answer(question, subject, context);
    };
    bool uses_date = context.command.line.contains("__DATE__") || context.command.line.contains("__TIME__");
    if (context.command.line.contains("__TIMESTAMP__")) return because(Reason::Kind::clock, "__TIMESTAMP__");
    for (const Access& access : accesses) {
        const std::string& path = access.path;
        if (!is_input(path, files_in_key) || written.contains(path)) continue;
        if (access.kind == Access::Kind::followed_link) ask(Question::link_target, path);
        if (access.kind == Access::Kind::listed) ask(Question::names_in_folder, path);
        if (access.state.kind == PathState::Kind::folder && !may_be_searched(access, context)) continue;
        const JobFiles::Seen seen = files.look_at(path);
        if (seen.state != access.state || seen.state.kind == PathState::Kind::other)
            return because(Reason::Kind::input_changed, path);
        if (reads_sources && seen.content.uses_file_times) return because(Reason::Kind::clock, path);
        uses_date = uses_date || (reads_sources && seen.content.uses_date);
        inputs.answers[{Question::content, path}] = content_of(seen);
        if (seen.content.may_have_pragma_once) paths_by_hash[seen.content.hash].insert(path);
    }
    for (const auto& [hash, paths] : paths_by_hash) {
        if (paths.size() > 1) ask(Question::copies, join({paths.begin(), paths.end()}, "\n"));
    }
    if (uses_date && context.time.empty()) return because(Reason::Kind::clock, "__DATE__");
    if (!context.command.unnamed_folders.empty()) generalise_search_folders(inputs, context, is_in_output);
    if (uses_date || std::ranges::any_of(date_and_time(context.time), is_in_output)) ask(Question::time, "");
    if (context.command.names_folder || is_in_output(files.folder) || is_in_output(context.folder_name))
        ask(Question::working_folder, "");
    return inputs;
}

}  // namespace relctl
