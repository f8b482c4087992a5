#include "verify/environment.hpp"

#include <unistd.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "trial/lending.hpp"

namespace relctl {
namespace {

constexpr const char* print_versions = R"(import importlib.metadata as m, platform
print("python", platform.python_version())
for d in m.distributions():
    if (d.metadata["Name"] or "").lower().split("-")[0] in ("torch", "jax", "cupy", "numpy", "triton"):
        print(d.metadata["Name"], d.version))";

// These would send an installation somewhere else than the environment.
Strings redirecting_variables() {
    return {"PIP_TARGET", "PIP_PREFIX",       "PIP_ROOT", "PIP_PYTHON",
            "PYTHONHOME", "UV_SYSTEM_PYTHON", "UV_PYTHON"};
}

std::string must(const Strings& arguments, const std::string& failure, const std::string& hint) {
    const Outcome outcome =
        relctl::run({.arguments = arguments,
                     .environment = {{"PIP_REQUIRE_VIRTUALENV", "0"}, {"PIP_USER", "0"}, {"PYTHONPATH", ""}},
                     .unset = redirecting_variables(),
                     .separate_errors = true,
                     .activity = "still installing"});
    if (outcome.ok()) return std::string(trim(outcome.output));
    throw Error(Problem{.exit = Exit::host,
                        .message = failure,
                        .hint = hint,
                        .output = last_lines(outcome.all_output(), 10)});
}

// A command that acts as the environment's own pip. Debian's Python cannot put pip into an environment,
// and uv's has none of its own.
Strings pip_for(const fs::path& python, const std::string& inner) {
    const auto works = [](const Strings& arguments) { return relctl::run({.arguments = arguments}).ok(); };
    if (works({python.string(), "-m", "pip", "--python", inner, "--version"})) {
        return {python.string(), "-m", "pip", "--python", inner};
    }
    if (works({inner, "-m", "ensurepip"})) return {inner, "-m", "pip"};
    if (find_program("uv")) return {"env", "UV_PYTHON=" + inner, "uv", "pip"};
    throw Error(Exit::host, python.string() + " has no pip", "install pip or uv, or name another --python");
}

// A smoke command that calls pip by any name must not find the host's.
void add_pip_commands(const fs::path& bin, const Strings& pip) {
    Strings names{"pip", "pip3"};
    for (const std::string& folder : split(environment_variable("PATH").value_or(""), ":")) {
        if (access(folder.c_str(), R_OK) == 0) append(names, expand_glob(folder, "pip[0-9]*"));
    }
    for (const std::string& name : names) {
        write_file(bin / name, "#!/bin/sh\nexec " + shell_join(pip) + " \"$@\"\n", true);
    }
}

}  // namespace

CleanEnvironment::CleanEnvironment(const std::string& python, const fs::path& wheel, bool borrow_packages,
                                   const Strings& find_links) {
    const std::string inner = (root_ / "bin/python").string();
    const std::string other_python = "name another --python";
    must({python, "-m", "venv", "--without-pip", root_.string()},
         python + " could not make a virtual environment", other_python);
    site_packages_ = must({inner, "-c", "import sysconfig; print(sysconfig.get_path('platlib'))"},
                          "the new environment does not work", other_python);
    Strings install = pip_for(find_program(python).value_or(python), inner);
    add_pip_commands(root_ / "bin", install);
    install.emplace_back("install");
    if (borrow_packages) append(install, {"--no-deps", "--no-index"});
    for (const std::string& folder : find_links)
        append(install, {"--find-links", fs::absolute(folder).string()});
    install.push_back(fs::absolute(wheel).string());
    must(install, wheel.filename().string() + " could not be installed",
         "with no network, pass --borrow-packages; for another Python's wheel, name it with --python");
    if (borrow_packages) lend_packages(python, site_packages_, root_ / "bin");
    fs::create_directories(scratch());
}

Outcome CleanEnvironment::run(const Strings& arguments, Environment variables, int timeout_seconds) const {
    variables.insert({{"PATH", (root_ / "bin").string() + ":" + environment_variable("PATH").value_or("")},
                      {"VIRTUAL_ENV", root_.string()},
                      {"PYTHONPATH", ""},
                      {"PYTHONNOUSERSITE", "1"},
                      {"PIP_USER", "0"},
                      {"PIP_REQUIRE_VIRTUALENV", "0"}});
    // Through env, so that the program is looked for on the new PATH.
    Strings command{"env"};
    append(command, arguments);
    return relctl::run({.arguments = command,
                        .folder = scratch(),
                        .environment = variables,
                        .unset = redirecting_variables(),
                        .timeout_seconds = timeout_seconds});
}

Environment CleanEnvironment::versions() const {
    Environment versions;
    const Outcome outcome = run({"python", "-c", print_versions}, {}, 120);
    for (const std::string& line : split_lines(outcome.ok() ? outcome.output : "")) {
        versions.insert(split_once(line, " "));
    }
    return versions;
}

}  // namespace relctl
