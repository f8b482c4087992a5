#include "toolchain/python.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "packaging/names.hpp"
#include "toolchain/builder.hpp"

namespace relctl {
namespace {

// PEP 600's hook. pip runs on this machine's glibc, but must choose wheels for the builder's.
constexpr const char* glibc_ceiling =
    "def manylinux_compatible(major, minor, arch):\n    return (major, minor) <= (2, 28)\n";

// PYTHONPATH alone would not process .pth files.
constexpr const char* site_hook = "import os, site\nsite.addsitedir(os.path.dirname(__file__))\n";

// pip writes the path of the Python that ran it, which the container does not have.
void make_scripts_portable(const fs::path& bin) {
    for (const std::string& name : fs::is_directory(bin) ? names_in(bin) : Strings()) {
        if (!fs::is_regular_file(bin / name)) continue;
        const auto [first_line, rest] = split_once(read_text(bin / name), "\n");
        const bool is_wrapped =
            rest.starts_with("'''exec'");  // As pip writes a path that is long or has spaces.
        if (!first_line.starts_with("#!") || !(is_wrapped || first_line.contains("python"))) continue;
        write_file(bin / name,
                   "#!/usr/bin/env python3\n" + (is_wrapped ? split_once(rest, "' '''\n").second : rest),
                   true);
    }
}

void install(const HostPython& python, const Strings& requirements, const fs::path& folder) {
    say("fetching " + join(requirements));
    const WorkFolder work("pip");
    write_file(work.path() / "_manylinux.py", glibc_ceiling);
    Command command{.arguments = {python.program.string(), "-m", "pip", "install", "--no-input",
                                  "--disable-pip-version-check", "--target", folder.string(), "--"},
                    .environment = {{"PYTHONPATH", work.path().string()},
                                    {"PYTHONNOUSERSITE", "1"},
                                    {"PIP_USER", "0"},
                                    {"PIP_REQUIRE_VIRTUALENV", "0"},
                                    {"TMPDIR", work.path().string()}},
                    .activity = "still fetching " + join_some(requirements),
                    .on_line = [](const std::string& line) {
                        if (trim(line).starts_with("Downloading "))
                            show_status("pip: downloading " + base_name(trim(line).substr(12)));
                    }};
    append(command.arguments, requirements);
    for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
        if (fs::exists(bundle) && !environment_variable("SSL_CERT_FILE")) {
            command.environment.emplace("SSL_CERT_FILE", bundle);
        }
    }
    if (const Outcome outcome = run(command); !outcome.ok()) {
        throw Error(Problem{.exit = Exit::host,
                            .message = "pip could not install " + join(requirements),
                            .hint = "check the requirements, the network and pip's configuration",
                            .output = last_lines(outcome.output, 12)});
    }
    make_scripts_portable(folder / "bin");
}

}  // namespace

HostPython host_python(const Engine& engine, const std::optional<std::string>& version) {
    const std::string wanted = version.value_or(default_python);
    if (engine.is_isolated()) {
        const Image builder = obtain_builder({.python = wanted});
        return {.program = builder.root / builder_prefix / "bin/python3",
                .identity = wanted + host_machine()};
    }

    Strings candidates{fmt::format("/opt/python/{0}-{0}/bin/python", python_tag(wanted)), "python" + wanted};
    if (!version) candidates.emplace_back("python3");
    for (const std::string& candidate : candidates) {
        if (!find_program(candidate)) continue;
        const Outcome found =
            run({.arguments = {candidate, "-c", "import pip, sys; print(sys.executable); print(sys.version)"},
                 .separate_errors = true});
        if (found.ok()) return {.program = split_once(found.output, "\n").first, .identity = found.output};
    }
    throw Error(Exit::host, fmt::format("this machine has no Python {} with pip", version.value_or("3")),
                "install it, or use another --engine");
}

fs::path python_packages(const HostPython& python, Strings requirements) {
    sort_unique(requirements);
    const std::string name = sha256(python.identity + "\n" + join(requirements, "\n")).substr(0, 16);
    const auto make = [&](const fs::path& folder) {
        if (!requirements.empty()) install(python, requirements, folder);
        write_file(folder / "sitecustomize.py", site_hook);
    };
    return cached_folder(CacheEntry(Section::python, name), make,
                         [](const fs::path& folder) { return fs::exists(folder / "sitecustomize.py"); });
}

void add_python_packages(Job& job, const Engine& engine, const fs::path& folder) {
    const std::string path =
        engine.path_of(job.mounts.emplace_back(Mount{.host = folder, .guest = "/relctl/python"}));
    job.environment["PYTHONPATH"] = path;
    job.environment["PATH"] = path + "/bin:" + job.environment["PATH"];
    job.environment["PYTHONDONTWRITEBYTECODE"] = "1";
    job.environment["PYTHONHASHSEED"] = "0";
    if (!job.network) job.environment["PIP_NO_INDEX"] = "1";
    // The builder's Python would otherwise give each extension an RPATH into the builder.
    job.environment["LDSHARED"] = "gcc -shared";
    job.environment["LDCXXSHARED"] = "g++ -shared";
}

}  // namespace relctl
