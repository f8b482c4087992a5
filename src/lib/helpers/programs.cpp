#include "helpers/programs.hpp"

#include <unistd.h>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"

namespace relctl {
namespace {

std::string package_of(const std::string& program) {
    if (program == "bwrap") return "bubblewrap";
    return program == "cargo" ? "rust" : program;
}

fs::path fetch_micromamba() {
    const CacheEntry entry(Section::tools, "micromamba");
    const fs::path folder = entry.claim();
    const FileLock lock = entry.lock("fetching micromamba");
    const WorkFolder work("fetch");
    say("fetching micromamba");
    const Outcome outcome =
        run({.arguments = {"bash", write_embedded("scripts/get-micromamba", work.path()).string(),
                           folder.parent_path().string()},
             .separate_errors = true,
             .activity = "still fetching micromamba"});
    if (outcome.ok()) return std::string(trim(outcome.output));
    throw Error(Exit::host, "micromamba is needed, and could not be fetched",
                "install micromamba, conda or mamba", last_lines(outcome.errors));
}

Outcome run_micromamba(const fs::path& prefix, const Strings& arguments, const Environment& variables) {
    // `create` would add the prefix to the user's ~/.conda/environments.txt.
    write_file(prefix / "conda-meta/history", "");
    Command command{
        .arguments = joined({helper("micromamba").string(), "install", "--yes", "--prefix", prefix.string(),
                             "--override-channels", "--channel", "conda-forge", "--no-allow-softlinks"},
                            arguments),
        .environment = variables,
        .separate_errors = true,
        .is_answer = true,
        .activity = "still fetching packages from conda-forge"};
    if (!environment_variable("HOME") ||
        access(environment_variable("HOME").value_or("").c_str(), W_OK) != 0) {
        command.environment["HOME"] = CacheEntry(Section::tools, "micromamba-home").claim().string();
        fs::create_directories(command.environment["HOME"]);
    }
    // micromamba's own locks give up after a while, and a first download takes longer than that.
    const FileLock lock = CacheEntry(Section::tools, "packages").lock("fetching packages from conda-forge");
    return run(command);
}

[[noreturn]] void fail_to_install(const Strings& packages, const std::string& output) {
    throw Error(Exit::host, "could not install " + join_some(packages, 40) + " from conda-forge",
                "check the names and versions, the network and the free disk space",
                hide_addresses(last_lines(output, 20)));
}

}  // namespace

std::optional<fs::path> find_helper(const std::string& program) {
    // The user's own git has their system configuration, such as the filters of git-lfs.
    if (std::optional<fs::path> found = program == "git" ? find_program(program) : std::nullopt) return found;
    const fs::path own_folder = own_executable().parent_path();
    for (const fs::path& folder : {own_folder / "helpers", own_folder / "../lib/relctl/helpers"}) {
        if (is_executable(folder / program)) return fs::canonical(folder / program);
    }
    // Older releases of patchelf damage libraries, so the one on PATH is not trusted.
    if (std::optional<fs::path> found = program == "patchelf" ? std::nullopt : find_program(program)) {
        return found;
    }
    for (const CacheEntry& entry : CacheEntry::all_in(Section::tools)) {
        fs::path fetched = entry.path() / "bin" / program;
        if (entry.name() == package_of(program) && is_executable(fetched)) return fetched;
    }
    return std::nullopt;
}

fs::path helper(const std::string& program) {
    if (const std::optional<fs::path> found = find_helper(program)) return *found;
    return program == "micromamba" ? fetch_micromamba() : tool_prefix(package_of(program)) / "bin" / program;
}

fs::path tool_prefix(const std::string& package) {
    const CacheEntry entry(Section::tools, package);
    return cached_folder(entry, [&](const fs::path& folder) {
        say("fetching " + package);
        fs::remove(folder);
        install_packages(folder, {package == "patchelf" ? "patchelf>=0.19" : package},
                         {"--relocate-prefix", entry.path().string()});
    });
}

fs::path package_prefix(const Strings& packages) {
    const CacheEntry entry(Section::tools, "packages-" + sha256(join(packages)).substr(0, 12));
    return cached_folder(entry, [&](const fs::path& folder) {
        say("fetching " + join(packages));
        fs::remove(folder);
        install_packages(folder, packages, {"--relocate-prefix", entry.path().string()},
                         {{"CONDA_OVERRIDE_GLIBC", "2.28"}});
    });
}

std::string conda_subdir(const std::string& machine) {
    return machine == "x86_64" ? "linux-64" : "linux-" + machine;
}

void install_packages(const fs::path& prefix, const Strings& packages, const Strings& flags,
                      const Environment& variables) {
    const Outcome outcome = run_micromamba(prefix, joined(flags, packages), variables);
    if (!outcome.ok()) fail_to_install(packages, outcome.all_output());
}

Json solve_packages(const Strings& packages, const Strings& flags, const Environment& variables) {
    const WorkFolder work("solve");
    const Outcome outcome = run_micromamba(
        work.path() / "prefix", joined(joined({"--dry-run", "--json"}, flags), packages), variables);
    const Json answer = Json::parse(outcome.output, nullptr, false);
    if (outcome.ok() && answer.contains("actions")) return answer["actions"].value("LINK", Json::array());
    std::string said;
    for (const Json& entry : answer.contains("log_history") ? answer["log_history"] : Json::array())
        said += entry.value("message", "") + "\n";
    fail_to_install(packages, said.empty() ? outcome.all_output() : said);
}

void install_foreign_packages(const fs::path& prefix, const std::string& machine, const Strings& packages,
                              const Strings& flags, const std::string& glibc) {
    install_packages(prefix, packages, joined({"--platform", "linux-" + machine, "--no-pyc"}, flags),
                     {{"CONDA_OVERRIDE_GLIBC", glibc}});
}

}  // namespace relctl
