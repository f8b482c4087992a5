#include "compile/shell.hpp"

#include <filesystem>

#include "cache/cache.hpp"

namespace relctl {
namespace {

constexpr const char* script_name = "shell.sh";
constexpr const char* owner_name = "owner";

}  // namespace

fs::path keep_shell(const fs::path& work_folder, const ShellOwner& owner, Job job, const Engine& engine) {
    job.is_interactive = true;
    job.arguments = {"/bin/sh", "-c", "command -v bash >/dev/null && exec bash --norc; exec sh"};
    job.environment["PS1"] = "(" + owner.id + ") $ ";
    job.passed.emplace_back("TERM");
    write_file(work_folder / owner_name, owner.id + "\n" + owner.sources.string());
    write_file(work_folder / script_name, "#!/bin/sh\n" + engine.command_line(job) + "\n", true);
    return work_folder / script_name;
}

std::optional<KeptShell> latest_kept_shell(const fs::path& sources, const Strings& ids) {
    std::map<std::filesystem::file_time_type, KeptShell> by_time;
    for (const CacheEntry& entry : CacheEntry::all_in(Section::work)) {
        const fs::path script = entry.path() / script_name;
        if (!fs::exists(entry.path() / "kept") || !fs::exists(script)) continue;
        const auto [id, folder] = split_once(read_text(entry.path() / owner_name), "\n");
        if (folder == sources && std::ranges::contains(ids, id))
            by_time[std::filesystem::last_write_time(script.string())] = {.id = id, .script = script};
    }
    return by_time.empty() ? std::nullopt : std::optional(by_time.rbegin()->second);
}

}  // namespace relctl
