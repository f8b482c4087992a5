#include "toolchain/system.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"
#include "packaging/pythons.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/conda.hpp"
#include "yaml/reader.hpp"

namespace relctl {
namespace {

const YamlNode& system_definition() {
    static const YamlNode definition = embedded_yaml("containers/system.yaml");
    return definition;
}

// The GCC of each level's C++ run time.
std::map<Version, std::string> system_levels() {
    std::map<Version, std::string> levels;
    for (const YamlNode* row : Reader::items(system_definition().find("levels"))) {
        levels[Version::parse(Reader().text(row->find("glibc")).value()).value()] =
            Reader().text(row->find("gcc")).value();
    }
    return levels;
}

Strings system_packages(const char* key, const Version& glibc = {}, const std::string& machine = {}) {
    return map_each(Reader().texts(system_definition().find(key)), [&](const std::string& package) {
        return replace_all(
            replace_all(replace_all(package, "{subdir}", conda_subdir()), "{glibc}", glibc.text()),
            "{machine}", machine);
    });
}

std::string python_package(const std::string& python) {
    return (is_free_threaded(python) ? "python-freethreading=" : "python=") + python_release(python).text();
}

// With the shell and the commands of that prefix.
void lay_out(const fs::path& prefix, const std::string& script, const Strings& arguments) {
    const WorkFolder work("system");
    const Outcome outcome = run(
        {.arguments = joined({(prefix / "bin/bash").string(), write_embedded(script, work.path()).string()},
                             joined(arguments, {helper("patchelf").string()})),
         .environment = {{"PATH", (prefix / "bin").string()}},
         .inherit_environment = false});
    if (outcome.ok()) return;
    throw Error(Exit::host, "could not set up the system for trials", "check the free disk space",
                last_lines(outcome.output));
}

void make_system(const fs::path& folder, const Version& glibc, const std::string& python) {
    const WorkFolder work("system");
    const fs::path prefix = folder / "root/opt/python";
    const std::string gcc = system_levels().at(glibc);
    Strings packages = system_packages("base", glibc);
    packages.push_back(python_package(python));
    install_packages(prefix, packages, {"--relocate-prefix", "/opt/python"},
                     {{"CONDA_OVERRIDE_GLIBC", glibc.text()}});
    const std::string suffix = Version::parse(gcc) < Version{{14}} ? "-ng=" : "=";
    install_packages(work.path() / "runtime", {"libgcc" + suffix + gcc, "libstdcxx" + suffix + gcc},
                     {"--no-deps"});
    lay_out(prefix, "containers/system.sh", {(folder / "root").string(), (work.path() / "runtime").string()});
    write_file(folder / "identity",
               sha256(system_digest() + join(expand_glob(prefix / "conda-meta", "*.json"))));
}

}  // namespace

std::vector<Version> system_glibcs() {
    return map_each(system_levels(), [](const auto& level) { return level.first; });
}

std::optional<Version> system_glibc_for(const Version& level) {
    const std::map<Version, std::string> levels = system_levels();
    const auto found = levels.lower_bound(level);
    return found == levels.end() ? std::nullopt : std::optional(found->first);
}

std::string system_digest() {
    return sha256(fmt::format("{}{}{}", embedded_files().at("containers/system.sh"),
                              embedded_files().at("containers/foreign.sh"),
                              embedded_files().at("containers/system.yaml")));
}

Image obtain_system(const Version& glibc, const std::string& python) {
    const std::string kind = fmt::format("glibc-{}-python-{}", glibc.text(), python);
    const fs::path folder = cached_folder(
        CacheEntry(Section::builders, kind + "-" + system_digest().substr(0, 12)),
        [&](const fs::path& fresh) {
            say(fmt::format("making the system {} for trials, once", kind));
            make_system(fresh, glibc, python);
        },
        [](const fs::path& made) {
            return std::ranges::all_of(Strings{"identity", "root/lib64/libc.so.6",
                                               "root/opt/python/bin/python3", "root/opt/python/bin/bash"},
                                       [&](const std::string& file) { return fs::exists(made / file); });
        });
    return {.title = kind, .identity = read_text(folder / "identity"), .root = folder / "root"};
}

std::optional<std::string> package_with(const std::string& library) {
    return Reader().text(system_definition().find("on_demand")->find(library));
}

bool can_emulate(const std::string& machine) { return host_machine() == "x86_64" && machine == "aarch64"; }

PackageRequest foreign_system_request(const std::string& machine, const Version& glibc,
                                      const std::string& python) {
    return conda_request(machine,
                         joined(system_packages("foreign", glibc, machine), {python_package(python)}));
}

Mount obtain_foreign_system(const std::string& machine, const Version& glibc, const std::string& python,
                            const std::optional<Pins>& locked) {
    const std::string kind = fmt::format("{}-glibc-{}-python-{}", machine, glibc.text(), python);
    const auto make = [&](const fs::path& folder) {
        say(fmt::format("making the emulated system {}, once", kind));
        const PackageRequest request = foreign_system_request(machine, glibc, python);
        const Strings flags{"--relocate-prefix", "/foreign/python"};
        if (locked) {
            install_conda_packages(folder / "python", request, *locked, true, flags);
        } else {
            install_foreign_packages(folder / "python", machine, request.asks, flags, glibc.text());
        }
        install_packages(folder / "qemu", system_packages("emulator", glibc, machine),
                         {"--relocate-prefix", "/foreign/qemu"}, {{"CONDA_OVERRIDE_GLIBC", "2.28"}});
        lay_out(obtain_system({{2, 28}}, python).root / "opt/python", "containers/foreign.sh",
                {folder.string(), machine});
    };
    const std::string digest = digest_of({system_digest(), locked});
    return {.host = cached_folder(CacheEntry(Section::builders, kind + "-" + digest.substr(0, 12)), make,
                                  [](const fs::path& made) { return fs::exists(made / "run"); }),
            .guest = "/foreign"};
}

fs::path obtain_driver_stubs() {
    constexpr const char* source = "containers/driver_errors.c";
    const std::string digest = sha256(embedded_files().at(source)).substr(0, 12);
    return cached_folder(CacheEntry(Section::tools, "driver-stubs-" + digest), [](const fs::path& folder) {
        say("fetching NVIDIA's stubs of the driver");
        const WorkFolder work("stubs");
        const fs::path prefix = work.path() / "prefix";
        install_packages(prefix, system_packages("driver_stubs"), {"--no-deps"});
        for (const std::string& stub : expand_glob(prefix, "targets/*/lib/stubs/*.so"))
            copy_contents(prefix / stub, folder / (base_name(stub) + ".1"));
        fs::rename(folder / "libcuda.so.1", folder / "libcuda-stub.so.1");
        const fs::path gcc = obtain_builder({}).root / builder_prefix / "bin/gcc";
        for (const Strings& command :
             {Strings{helper("patchelf").string(), "--set-soname", "libcuda-stub.so.1", "libcuda-stub.so.1"},
              Strings{gcc.string(), "-shared", "-fPIC", write_embedded(source, work.path()).string(), "-o",
                      "libcuda.so.1", "-Wl,-soname,libcuda.so.1,--no-as-needed", "libcuda-stub.so.1"}}) {
            const Outcome outcome =
                run({.arguments = command, .folder = folder, .inherit_environment = false});
            if (!outcome.ok())
                throw Error(Exit::host, "could not make the stub of the driver", "check the free disk space",
                            last_lines(outcome.output));
        }
    });
}

}  // namespace relctl
