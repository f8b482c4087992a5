#include "toolchain/index_settings.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "packaging/pyproject.hpp"

namespace relctl {
namespace {

// The user's own comes first.
std::vector<fs::path> config_files(const std::string& name, std::vector<fs::path> files,
                                   const fs::path& system_file) {
    const fs::path home = environment_variable("HOME").value_or("/absent");
    files.emplace_back(environment_variable("XDG_CONFIG_HOME").value_or((home / ".config").string()) + "/" +
                       name);
    for (const std::string& folder : split(environment_variable("XDG_CONFIG_DIRS").value_or("/etc/xdg"), ":"))
        files.push_back(fs::path(folder) / name);
    files.push_back(system_file);
    std::erase_if(files, [](const fs::path& file) {
        boost::system::error_code unreadable;
        return !fs::is_regular_file(file, unreadable);
    });
    return files;
}

// By what a setting is called, in a variable or a file.
bool names_constraints(const std::string& name) { return matches_any({"*constraint*", "*override*"}, name); }

// Follows `-c` and `-r` to further files.
void add_constraints(const fs::path& file, Hasher& hasher, int depth = 0) {
    boost::system::error_code unreadable;
    if (depth > 8 || !fs::is_regular_file(file, unreadable)) return;
    const std::string text = read_text(file);
    hasher.add(as_bytes(text));
    for (const std::string& line : split_lines(text)) {
        if (const Strings words = split(line, " \t="); words.size() > 1 && words[0].starts_with('-'))
            add_constraints(fs::absolute(words[1], file.parent_path()), hasher, depth + 1);
    }
}

void add_setting(const std::string& name, const std::string& value, Hasher& hasher) {
    hasher.add(as_bytes(name + "=" + value + "\n"));
    for (const std::string& word : split(replace_all(value, "file://", ""), " \t\r\n,=\"'[]")) {
        if (names_constraints(name)) add_constraints(word, hasher);
        if (matches_glob("*find?links*", name)) hasher.add(as_bytes(digest_of_folders({word})));
    }
}

}  // namespace

std::string digest_of_folders(const Strings& folders) {
    std::string listing;
    for (const std::string& folder : folders) {
        boost::system::error_code unreadable;
        if (!fs::is_directory(folder, unreadable)) continue;
        for (const std::string& name : names_in(folder)) {
            struct stat facts{};
            if (!matches_any({"*.whl", "*.tar.gz", "*.zip"}, name) ||
                stat((fs::path(folder) / name).c_str(), &facts) != 0)
                continue;
            listing += fmt::format("{} {} {}.{}\n", name, facts.st_size, facts.st_mtim.tv_sec,
                                   facts.st_mtim.tv_nsec);
        }
    }
    return sha256(listing);
}

std::vector<fs::path> uv_config_files() {
    if (const auto chosen = environment_variable("UV_CONFIG_FILE")) return {fs::absolute(*chosen)};
    if (matches_any({"1", "true", "yes", "on"}, lower(environment_variable("UV_NO_CONFIG").value_or(""))))
        return {};
    return config_files("uv/uv.toml", {}, "/etc/uv/uv.toml");
}

std::string index_digest() {
    Hasher hasher;
    for (const auto& [name, value] : own_environment()) {
        const bool chooses = matches_any({"*INDEX*", "*FIND_LINKS", "*CONSTRAINT*", "*OVERRIDE", "*_PRE",
                                          "*PRERELEASE", "*EXCLUDE*", "*RESOLUTION", "*BINARY*"},
                                         name) &&
                             !matches_any({"*_USERNAME", "*_PASSWORD"}, name);
        if (chooses && matches_any({"PIP_*", "UV_*"}, name)) add_setting(lower(name), value, hasher);
    }
    const std::vector<fs::path> pip_files =
        config_files("pip/pip.conf",
                     {environment_variable("PIP_CONFIG_FILE").value_or(""),
                      environment_variable("HOME").value_or("/absent") + "/.pip/pip.conf"},
                     "/etc/pip.conf");
    for (const fs::path& file : joined(pip_files, uv_config_files())) {
        std::string name;
        for (const std::string& line : split_lines(read_text(file))) {
            // A value may go on over several lines.
            if (line.contains('=') && !line.starts_with(' ')) name = lower(trim(split_once(line, "=").first));
            add_setting(name, line, hasher);
        }
    }
    return hasher.hex();
}

void keep_only_default_index(Command& command, const fs::path& scratch) {
    Strings dropped = split(
        "UV_INDEX UV_EXTRA_INDEX_URL UV_INDEX_STRATEGY UV_CONSTRAINT UV_OVERRIDE UV_EXCLUDE UV_EXCLUDE_NEWER "
        "UV_PRERELEASE UV_CONFIG_FILE");
    // With no index, the links stand for it.
    if (!std::ranges::contains(command.arguments, "--no-index")) dropped.emplace_back("UV_FIND_LINKS");
    for (const std::string& name : dropped) command.environment.erase(name);
    append(command.unset, dropped);
    const std::vector<fs::path> files = uv_config_files();
    if (files.empty()) return;
    write_file(scratch / "default-index.toml", uv_config_with_default_index(files));
    command.environment["UV_CONFIG_FILE"] = (scratch / "default-index.toml").string();
}

Environment uv_variables() {
    Environment variables = own_environment();
    std::erase_if(variables, [](const auto& each) {
        return !matches_any({"uv_*", "*_proxy", "ssl_*", "netrc"}, lower(each.first));
    });
    return variables;
}

}  // namespace relctl
