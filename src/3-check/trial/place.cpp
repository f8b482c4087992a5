#include "trial/place.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "packaging/pythons.hpp"
#include "toolchain/system.hpp"

namespace relctl {
namespace {

// Its own path and its version. What PATH has may be a launcher, such as pyenv's.
std::optional<std::pair<std::string, std::string>> ask_python(const std::string& program) {
    if (!find_program(program)) return std::nullopt;
    const Outcome outcome =
        run({.arguments =
                 {program, "-c",
                  "import sys; print(sys.executable); print('%d.%d' % sys.version_info[:2] + sys.abiflags)"},
             .separate_errors = true});
    return outcome.ok() ? std::optional(split_once(trim(outcome.output), "\n")) : std::nullopt;
}

}  // namespace

Place system_place(Engine& engine, const std::string& python, const std::string& machine,
                   const Version& glibc) {
    const bool is_foreign = machine != host_machine();
    // Beside another processor's libraries it only lends its shell.
    const Image system = obtain_system(is_foreign ? usual_glibc() : glibc, python);
    return {
        .engine = &engine,
        .image = system,
        .program = system.root / system_python,
        .python = python,
        .title = "glibc " + glibc.text() + (is_foreign ? " under qemu" : ""),
        .foreign = is_foreign ? std::optional(obtain_foreign_system(machine, glibc, python)) : std::nullopt};
}

Place host_place(Engine& host, const std::string& program) {
    const auto found = ask_python(program);
    if (!found) throw Error(Exit::host, program + " is not a Python that works", "name another --python");
    return {.engine = &host,
            .image = {.title = "this machine"},
            .program = found->first,
            .python = found->second,
            .title = "this machine"};
}

std::string python_on_host(const std::string& python, bool may_differ) {
    for (const std::string& program :
         Strings{fmt::format("/opt/python/{}-{}/bin/python", python_tag(python), abi_tag(python)),
                 "python" + python, "python3"}) {
        if (const auto found = ask_python(program); found && (may_differ || found->second == python))
            return program;
    }
    return (obtain_system(usual_glibc(), python).root / system_python).string();
}

Version glibc_level_of(const Verdict& wheel) {
    std::optional<Version> oldest;
    for (const std::string& tag : wheel.claimed) {
        if (const std::optional<Platform> platform = Platform::parse(tag))
            oldest = std::min(oldest.value_or(platform->level), platform->level);
    }
    // A tag such as linux_x86_64 promises nothing.
    return oldest.value_or(
        std::max(usual_glibc(), Platform::parse(wheel.computed).value_or(Platform{}).level));
}

}  // namespace relctl
