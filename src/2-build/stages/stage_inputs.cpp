#include "stages/stage_inputs.hpp"

#include <set>

#include "base/paths.hpp"

namespace relctl {
namespace {

using Question = StageInputs::Question;

std::string content_of(const JobFiles::Seen& seen) {
    if (seen.state.kind == PathState::Kind::file) return seen.content.hash;
    return seen.state.kind == PathState::Kind::absent ? "-" : "d";
}

std::string path_in_search_folder(const std::string& subject, const ToolSetting& setting) {
    const auto [place, name] = split_once(subject, "/");
    return setting.command.search_folders.at(std::stoul(place)) + "/" + name;
}

std::string answer(Question question, const std::string& subject, const ToolSetting& setting) {
    const JobFiles& files = setting.files;
    switch (question) {
        case Question::content:
            return content_of(files.look_at(subject));
        case Question::in_search_folder:
            return content_of(files.look_at(path_in_search_folder(subject, setting)));
        case Question::link_target:
            return files.link_target(subject).value_or("");
        case Question::names_in_folder:
            return files.hash_of_names(subject).value_or("");
        case Question::search_folder:
            return setting.command.search_folders.at(std::stoul(subject));
        case Question::time:
            return setting.time;
        case Question::working_folder:
            return files.folder + "\n" + setting.folder_name;
    }
    std::unreachable();
}

bool lies_in(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool is_input(const std::string& path, const Strings& keyed) {
    if (path.starts_with(call_folder)) return !std::ranges::contains(keyed, path.substr(call_folder.size()));
    return lies_in(path, "/dev/shm") ||
           !(lies_in(path, "/proc") || lies_in(path, "/sys") || lies_in(path, "/dev"));
}

// Cells often differ in a search folder that a source takes nothing from, such as Python's. Such a folder
// counts only by what was looked for in it.
void generalise_search_folders(StageInputs& inputs, const ToolSetting& setting,
                               const std::function<bool(const std::string&)>& is_in_output) {
    // GCC opens a system header by its real path, so the folders above each file are compared by inode.
    std::set<std::string> holders;
    for (const auto& [key, value] : inputs.answers) {
        if (key.first == Question::content && value.size() == 1) continue;
        std::string folder = fs::absolute(key.second, setting.files.folder).string();
        while (!folder.empty() && holders.insert(folder).second) folder = folder_of(folder);
    }
    std::set<std::string> inodes;
    for (const std::string& folder : holders) {
        if (is_input(folder, {}) && !inputs.answers.contains({Question::content, folder}))
            inodes.insert(setting.files.look_at(folder).inode);
    }
    const StageInputs seen = inputs;
    for (std::size_t place = 0; place < setting.command.search_folders.size(); ++place) {
        const std::string number = std::to_string(place);
        const std::string& given = setting.command.search_folders[place];
        const std::string folder = without_dots(given);
        const std::string inode = setting.files.look_at(folder).inode;
        if (folder == "." || folder == "/" || (!inode.empty() && inodes.contains(inode)) ||
            is_in_output(folder) || holders.contains(fs::absolute(folder, setting.files.folder).string())) {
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

Strings StageInputs::changes(const ToolSetting& setting, std::size_t most) const {
    Strings found;
    for (const auto& [key, then] : answers) {
        if (found.size() == most) break;
        if (std::string now = answer(key.first, key.second, setting); now != then)
            found.push_back(key.second + " " + now);
    }
    return found;
}

std::vector<Access> StageInputs::accesses(const ToolSetting& setting) const {
    std::vector<Access> all;
    for (const auto& [key, then] : answers) {
        const auto& [question, subject] = key;
        if (question >= Question::search_folder) continue;
        const std::string path = question == Question::in_search_folder
                                     ? without_dots(path_in_search_folder(subject, setting))
                                     : subject;
        all.push_back({.kind = question == Question::link_target       ? Access::Kind::followed_link
                               : question == Question::names_in_folder ? Access::Kind::listed
                                                                       : Access::Kind::looked,
                       .path = path,
                       .state = setting.files.look_at(path).state});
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
        const FileHashMemo::Content program = files.look_at(access.path).content;
        if (!program.compiler && !(program.is_elf && is_compiler_tool(access.path)))
            return Reason{Reason::Kind::unknown_program, base_name(access.path)};
    }
    return std::nullopt;
}

OrReason<StageInputs> inputs_of(const std::vector<Access>& accesses, const ToolSetting& setting,
                                const Strings& keyed,
                                const std::function<bool(const std::string&)>& is_in_output) {
    const JobFiles& files = setting.files;
    const bool reads_sources = setting.command.reads_sources;
    std::set<std::string> written;
    for (const Access& access : accesses) {
        if (access.kind != Access::Kind::wrote || !is_input(access.path, keyed)) continue;
        if (!access.path.starts_with(call_folder) &&
            files.look_at(access.path).state.kind != PathState::Kind::absent)
            return because(Reason::Kind::side_file, access.path);
        written.insert(access.path);
    }
    StageInputs inputs;
    const auto ask = [&](Question question, const std::string& subject) {
        inputs.answers[{question, subject}] = answer(question, subject, setting);
    };
    bool names_date = setting.command.line.contains("__DATE__") || setting.command.line.contains("__TIME__");
    if (setting.command.line.contains("__TIMESTAMP__")) return because(Reason::Kind::clock, "__TIMESTAMP__");
    for (const Access& access : accesses) {
        const std::string& path = access.path;
        if (!is_input(path, keyed) || written.contains(path)) continue;
        if (access.kind == Access::Kind::followed_link) ask(Question::link_target, path);
        if (access.kind == Access::Kind::listed) ask(Question::names_in_folder, path);
        // Tools look at the working folder only to learn its name.
        if (access.state.kind == PathState::Kind::folder &&
            (!reads_sources || access.kind != Access::Kind::looked || lies_in(files.folder, path) ||
             path == setting.folder_name))
            continue;
        const JobFiles::Seen seen = files.look_at(path);
        if (seen.state != access.state || seen.state.kind == PathState::Kind::other)
            return because(Reason::Kind::input_changed, path);
        if (reads_sources && seen.content.names_timestamp)
            return because(Reason::Kind::clock, "__TIMESTAMP__");
        names_date = names_date || (reads_sources && seen.content.names_date);
        inputs.answers[{Question::content, path}] = content_of(seen);
    }
    if (names_date && setting.time.empty()) return because(Reason::Kind::clock, "__DATE__");
    if (!setting.command.search_folders.empty()) generalise_search_folders(inputs, setting, is_in_output);
    if (names_date) ask(Question::time, "");
    if (setting.command.names_folder || is_in_output(files.folder) || is_in_output(setting.folder_name))
        ask(Question::working_folder, "");
    return inputs;
}

}  // namespace relctl
