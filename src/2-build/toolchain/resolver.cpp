#include "toolchain/resolver.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "helpers/programs.hpp"
#include "packaging/pythons.hpp"

namespace relctl {
namespace {

// Python runs this before any of a build's own code.
constexpr const char* build_stopper =
    "import os\nopen(os.path.dirname(__file__) + '/build-needed', 'w').close()\nos._exit(1)\n";

Command resolver_command(const Resolver& resolver, const std::string& action, const WorkFolder& work) {
    Command command = uv_command(helper("uv"), action, resolver.program, resolver.sources, work.path());
    append(
        command.arguments,
        {"--python-version", python_release(resolver.python).text(), "--python-platform",
         resolver.is_windows ? resolver.machine + "-pc-windows-msvc"
                             : fmt::format("{}-manylinux_2_{}", resolver.machine, resolver.glibc.part(1))});
    return command;
}

Outcome run_compile(Command command, const Strings& flags, const WorkFolder& work) {
    append(command.arguments, flags);
    return run_installer(command, "the list of dependencies", work.path());
}

[[noreturn]] void fail_to_fetch(const Outcome& outcome) {
    throw Error(Exit::host, "uv could not fetch the dependencies",
                "check the network, the free disk space, and pip's or uv's configuration",
                last_lines(outcome.all_output(), 12));
}

}  // namespace

Command Resolver::compile_command(const Strings& requirements, const WorkFolder& work) const {
    write_file(work.path() / "requirements.in", join(requirements, "\n"));
    Command command = resolver_command(*this, "compile", work);
    append(command.arguments, {"--no-header", "--no-annotate", (work.path() / "requirements.in").string()});
    if (!overrides.empty()) {
        write_file(work.path() / "overrides.in", join(overrides, "\n"));
        append(command.arguments, {"--overrides", (work.path() / "overrides.in").string()});
    }
    command.separate_errors = true;
    return command;
}

Strings pins_in(const Outcome& outcome) {
    if (outcome.ok()) return split(outcome.output, "\n");
    const auto [reason, advice] = split_once(
        split_once(outcome.errors, "No solution found when resolving dependencies").second, "hint:");
    // uv takes an index that refuses it for one that lacks the package.
    if (reason.empty() || matches_any({"*401 Unauthorized*", "*403 Forbidden*", "*network was disabled*"},
                                      join(split(advice), " ")))
        fail_to_fetch(outcome);
    const std::string words = join(split(reason), " ");
    throw NoSolution(words.contains("Because") ? words.substr(words.find("Because")) : words);
}

Strings Resolver::resolve(const Strings& requirements, const Strings& at_lowest) const {
    const WorkFolder work("resolve");
    return pins_in(run_compile(
        compile_command(joined(requirements, at_lowest), work),
        {"--only-binary", ":all:", "--resolution", at_lowest.empty() ? "highest" : "lowest-direct"}, work));
}

std::optional<Strings> Resolver::resolve_with_sdists(const Strings& requirements) const {
    const WorkFolder work("resolve");
    Command command = compile_command(requirements, work);
    write_file(work.path() / "stopper/sitecustomize.py", build_stopper);
    command.environment["PYTHONPATH"] = (work.path() / "stopper").string();
    const Outcome outcome = run_compile(command, {"--no-build-isolation"}, work);
    if (!outcome.ok() && fs::exists(work.path() / "stopper/build-needed")) return std::nullopt;
    return pins_in(outcome);
}

bool Resolver::has_wheel(const std::string& pin) const {
    if (pin.contains(" @ ")) return split_once(pin, "#").first.ends_with(".whl");
    const WorkFolder work("resolve");
    try {
        return !pins_in(
                    run_compile(compile_command({pin}, work), {"--only-binary", ":all:", "--no-deps"}, work))
                    .empty();
    } catch (const NoSolution&) {
        return false;
    }
}

void Resolver::install(const Strings& pins, const char* place, const fs::path& folder) const {
    fs::create_directories(folder);
    if (pins.empty()) return;
    const WorkFolder work("install");
    const auto run_install = [&](const Strings& flags, const Strings& wanted) {
        Command command = resolver_command(*this, "install", work);
        append(command.arguments,
               joined(joined(flags, {"--only-binary", ":all:", "--no-deps", place, folder.string(), "--"}),
                      wanted));
        return run_installer(command, join_some(wanted), work.path());
    };
    // From a mirror that sends no cache headers, uv would fetch and keep a torch's 5 GB again for each trial.
    Strings rest = pins;
    std::erase_if(rest, [&](const std::string& pin) {
        return matches_any({"torch==*", "triton==*", "nvidia-*==*"}, pin) &&
               run_install({"--offline"}, {pin}).ok();
    });
    if (rest.empty()) return;
    if (const Outcome outcome = run_install({}, rest); !outcome.ok()) fail_to_fetch(outcome);
}

std::string project_of_pin(const std::string& pin) {
    return escaped_name(pin.substr(0, pin.find_first_of(" =[")));
}

std::string requirement_of_file(const std::string& project, const fs::path& wheel) {
    return project + " @ file://" + escape_url_path(fs::absolute(wheel).string());
}

}  // namespace relctl
