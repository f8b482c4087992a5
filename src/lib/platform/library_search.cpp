#include "platform/library_search.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "formats/elf/layout.hpp"

namespace relctl {
namespace {

void read_loader_configuration(const fs::path& file, Strings& folders, int depth) {
    if (depth > 8 || !fs::is_regular_file(file)) return;
    for (const std::string& line : split_lines(read_text(file))) {
        const Strings words = split(split_once(line, "#").first);
        if (words.size() == 1) folders.push_back(words[0]);
        if (words.size() != 2 || words[0] != "include") continue;
        for (const std::string& inner :
             expand_glob("/", fs::absolute(words[1], file.parent_path()).string())) {
            read_loader_configuration("/" + inner, folders, depth + 1);
        }
    }
}

// In the loader's order: DT_RPATH, LD_LIBRARY_PATH, DT_RUNPATH, then the system's own folders.
Strings search_order(const SearchPaths& paths) {
    Strings folders = paths.rpath;
    for (const char* variable : {"AUDITWHEEL_LD_LIBRARY_PATH", "LD_LIBRARY_PATH"}) {
        append(folders, split(environment_variable(variable).value_or(""), ":"));
    }
    append(folders, paths.runpath);
    read_loader_configuration("/etc/ld.so.conf", folders, 0);
    append(folders, {"/lib64", "/usr/lib64", fmt::format("/usr/lib/{}-linux-gnu", paths.machine), "/lib",
                     "/usr/local/lib", "/usr/lib"});
    return folders;
}

bool is_for(const fs::path& file, const std::string& machine) {
    boost::system::error_code error;
    if (!fs::is_regular_file(file, error)) return false;
    try {
        return machine_name(read_elf_header(MappedFile(file).bytes())) == machine;
    } catch (const Malformed&) {
        return false;  // A linker script, say.
    }
}

}  // namespace

std::optional<fs::path> find_system_library(const std::string& name, const SearchPaths& paths) {
    for (const std::string& folder : name.contains('/') ? Strings{""} : search_order(paths)) {
        if (is_for(fs::path(folder) / name, paths.machine)) return fs::path(folder) / name;
    }
    return std::nullopt;
}

}  // namespace relctl
