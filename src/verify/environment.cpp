#include "verify/environment.hpp"

#include "base/lists.hpp"
#include "base/machine.hpp"
#include "engine/helpers.hpp"

namespace relctl {
namespace {

constexpr const char* print_versions = R"(import importlib.metadata as m, platform
print("python", platform.python_version())
for d in m.distributions():
    if (d.metadata["Name"] or "").lower().split("-")[0] in ("torch", "jax", "cupy", "numpy", "triton"):
        print(d.metadata["Name"], d.version))";

std::string must(const Strings& arguments, const std::string& failure, const std::string& hint) {
    const Outcome outcome =
        relctl::run({.arguments = arguments,
                     .environment = {{"PIP_REQUIRE_VIRTUALENV", "0"}, {"PIP_USER", "0"}, {"PYTHONPATH", ""}},
                     .separate_errors = true});
    if (outcome.ok()) return std::string(trim(outcome.output));
    throw Error(Problem{.exit = Exit::machine,
                        .message = failure,
                        .hint = hint,
                        .output = last_lines(outcome.all_output(), 10)});
}

// Debian's Python cannot put pip into an environment, and uv's has none of its own.
Strings installer(const std::string& python, const std::string& inner) {
    const auto works = [](const Strings& arguments) { return relctl::run({.arguments = arguments}).ok(); };
    if (works({python, "-m", "pip", "--python", inner, "--version"})) {
        return {python, "-m", "pip", "--python", inner, "install"};
    }
    if (works({inner, "-m", "ensurepip"})) return {inner, "-m", "pip", "install"};
    if (find_program("uv")) return {"uv", "pip", "install", "--python", inner};
    throw Error(Exit::machine, python + " has no pip", "install pip or uv, or name another --python");
}

}  // namespace

CleanEnvironment::CleanEnvironment(const std::string& python, const fs::path& wheel, bool borrow_packages) {
    const std::string inner = (root_ / "bin/python").string();
    const std::string other_python = "name another --python";
    must({python, "-m", "venv", "--without-pip", root_.string()},
         python + " could not make a virtual environment", other_python);
    site_packages_ = must({inner, "-c", "import sysconfig; print(sysconfig.get_path('platlib'))"},
                          "the new environment does not work", other_python);
    Strings install = installer(python, inner);
    if (borrow_packages) append(install, {"--no-deps", "--no-index"});
    install.push_back(fs::absolute(wheel).string());
    must(install, wheel.filename().string() + " could not be installed",
         "with no network, pass --borrow-packages; for another Python's wheel, name it with --python");
    if (borrow_packages) {
        write_file(site_packages_ / "borrowed.pth",
                   must({python, "-c", R"(import site; print("\n".join(site.getsitepackages())))"},
                        python + " does not work", other_python) +
                       "\n");
    }
    fs::create_directories(scratch());
}

Outcome CleanEnvironment::run(const Strings& arguments, Environment variables, int timeout_seconds) const {
    variables.insert({{"PATH", (root_ / "bin").string() + ":" + environment_variable("PATH").value_or("")},
                      {"VIRTUAL_ENV", root_.string()},
                      {"PYTHONPATH", ""},
                      {"PYTHONNOUSERSITE", "1"}});
    // Through env, so that the program is looked for on the new PATH.
    Strings command{"env"};
    append(command, arguments);
    return relctl::run({.arguments = command,
                        .folder = scratch(),
                        .environment = variables,
                        .timeout_seconds = timeout_seconds});
}

Environment CleanEnvironment::versions() const {
    Environment versions;
    const Outcome outcome = run({"python", "-c", print_versions}, {}, 120);
    for (const std::string& line : split_lines(outcome.ok() ? outcome.output : "")) {
        versions.insert(cut(line, " "));
    }
    return versions;
}

}  // namespace relctl
