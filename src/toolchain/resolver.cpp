#include "toolchain/resolver.hpp"

#include <fmt/format.h>
#include <regex>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/paths.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"
#include "packaging/pythons.hpp"

namespace relctl {
namespace {

Command resolver_command(const Resolver& resolver, const std::string& action, const WorkFolder& work) {
    Command command = uv_command(helper("uv"), action, resolver.program, resolver.torch);
    append(command.arguments, {"--python-version", python_release(resolver.python).text(), "--only-binary",
                               ":all:", "--python-platform",
                               fmt::format("{}-manylinux_2_{}", resolver.machine, resolver.glibc.part(1))});
    // The flag would hide the variable.
    const std::string configured =
        environment_variable("UV_FIND_LINKS").value_or(command.environment["UV_FIND_LINKS"]);
    command.environment.erase("UV_FIND_LINKS");
    for (const std::string& links : split(configured, ","))
        append(command.arguments, {"--find-links", links});
    for (const std::string& links : resolver.find_links) {
        append(command.arguments, {"--find-links", fs::absolute(links).string()});
        // uv knows such a wheel by its path, though it may have been built again.
        for (const std::string& file : expand_glob(links, "*.whl")) {
            if (const std::optional<WheelName> name = WheelName::try_parse(file))
                append(command.arguments, {"--refresh-package", name->project});
        }
    }
    command.folder = work.path();  // Away from the [tool.uv] of whichever project is here.
    return command;
}

[[noreturn]] void fail_to_fetch(const Outcome& outcome) {
    throw Error(Problem{.exit = Exit::host,
                        .message = "uv could not fetch the dependencies",
                        .hint = "check the network, and pip's or uv's configuration",
                        .output = last_lines(outcome.all_output(), 12)});
}

}  // namespace

bool NoSolution::is_conflict() const {
    const std::string reason = what();
    // The wheel itself has only one version, which says nothing.
    const std::string lack =
        std::regex_replace(reason.substr(0, reason.rfind("cannot be used")),
                           std::regex(R"(only \S+==\S+ is available and (\S+==\S+ depends))"), "$1");
    // A floor above all that the index has is a slip. A pin may be of a sibling that is still to be uploaded.
    const bool is_too_high = matches_glob("*only *<=* is available and *>*", lack);
    return !matches_any({"*not found*", "*no version*", "*no wheels*", "*usable wheels*", "*are available*"},
                        lack) &&
           (is_too_high || !lack.contains("is available"));
}

Strings Resolver::resolve(const Strings& requirements, const Strings& at_lowest) const {
    const WorkFolder work("resolve");
    write_file(work.path() / "requirements.in", join(joined(requirements, at_lowest), "\n"));
    Command command = resolver_command(*this, "compile", work);
    append(command.arguments, {"--no-header", "--no-annotate", "--resolution",
                               at_lowest.empty() ? "highest" : "lowest-direct", "requirements.in"});
    command.separate_errors = true;
    const Outcome outcome = run_installer(command, "the list of dependencies", work.path());
    if (outcome.ok()) return split(outcome.output, "\n");
    const std::string reason =
        split_once(outcome.errors, "No solution found when resolving dependencies").second;
    if (reason.empty()) fail_to_fetch(outcome);
    const std::string words = join(split(split_once(reason, "hint:").first), " ");
    throw NoSolution(words.contains("Because") ? words.substr(words.find("Because")) : words);
}

void Resolver::install(const Strings& pins, const char* place, const fs::path& folder) const {
    fs::create_directories(folder);
    if (pins.empty()) return;
    const WorkFolder work("install");
    Command command = resolver_command(*this, "install", work);
    append(command.arguments, joined({"--no-deps", place, folder.string(), "--"}, pins));
    if (const Outcome outcome = run_installer(command, join_some(pins), work.path()); !outcome.ok())
        fail_to_fetch(outcome);
}

std::string requirement_of_file(const std::string& project, const fs::path& wheel) {
    return project + " @ file://" + escape_url_path(fs::absolute(wheel).string());
}

}  // namespace relctl
