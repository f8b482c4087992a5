#include "base/host.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/paths.hpp"
#include "base/quantity.hpp"

namespace relctl {
namespace {

// The folders of this process's cgroup and of those above it, in both versions of the hierarchy.
std::vector<fs::path> cgroup_folders(const std::string& controller) {
    std::vector<fs::path> folders;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        auto [controllers, path] = split_once(split_once(line, ":").second, ":");
        if (!controllers.empty() && !std::ranges::contains(split(controllers, ","), controller)) continue;
        const fs::path top = fs::path("/sys/fs/cgroup") / controllers;
        for (; !path.empty(); path = folder_of(path)) folders.push_back(top / path);
        folders.push_back(top);
    }
    return folders;
}

std::string first_line_of(const std::string& file) {
    std::ifstream stream(file);
    std::string line;
    std::getline(stream, line);
    return line;
}

// Nothing where the file is missing or says that there is no limit.
std::optional<std::uint64_t> number_in(const fs::path& file, std::size_t index = 0) {
    const Strings words = split(first_line_of(file.string()));
    return index < words.size() ? parse_unsigned(words[index]) : std::nullopt;
}

}  // namespace

std::optional<std::string> environment_variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

std::string host_machine() {
    utsname system{};
    uname(&system);
    return system.machine;
}

unsigned usable_processors() {
    cpu_set_t mask;
    std::uint64_t count = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
    const auto limit = [&](std::optional<std::uint64_t> quota, std::optional<std::uint64_t> period) {
        if (quota && period && *period != 0) count = std::min(count, (*quota + *period - 1) / *period);
    };
    for (const fs::path& folder : cgroup_folders("cpu")) {
        limit(number_in(folder / "cpu.max"), number_in(folder / "cpu.max", 1));
        limit(number_in(folder / "cpu.cfs_quota_us"), number_in(folder / "cpu.cfs_period_us"));
    }
    return std::max(1U, static_cast<unsigned>(count));
}

std::uint64_t usable_memory() {
    auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    for (const fs::path& folder : cgroup_folders("memory")) {
        for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
            bytes = std::min(bytes, number_in(folder / file).value_or(bytes));
        }
    }
    return bytes;
}

fs::path own_executable() { return fs::read_symlink("/proc/self/exe"); }

bool is_terminal(int descriptor) { return isatty(descriptor) == 1 && environment_variable("TERM") != "dumb"; }

bool wants_colour(int descriptor) { return is_terminal(descriptor) && !environment_variable("NO_COLOR"); }

std::string process_scope() {
    boost::system::error_code ignored;
    return first_line_of("/proc/sys/kernel/random/boot_id") + "-" +
           std::string(trim(fs::read_symlink("/proc/self/ns/pid", ignored).string(), "pid:[]"));
}

std::string process_token(const std::string& pid) {
    const std::string status = first_line_of("/proc/" + pid + "/stat");
    const Strings fields = split(status.substr(status.rfind(')') + 1));
    return fields.size() > 19 && fields[0] != "Z" ? pid + "-" + fields[19] : "";
}

unsigned default_jobs() {
    // Most compiler processes stay below this. Heavy templates need --jobs.
    constexpr std::uint64_t memory_for_a_job = 2 * gibibyte;
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(usable_memory() / memory_for_a_job, 1, usable_processors()));
}

}  // namespace relctl
