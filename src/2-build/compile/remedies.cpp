#include "compile/remedies.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "dependencies/build_packages.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "survey/switches.hpp"

namespace relctl {
namespace {

using Remedy = std::optional<std::string>;

constexpr const char* missing_header = R"(fatal error: ([^\s:]+): No such file or directory)";
constexpr const char* add_torch = "name the releases of torch to build for, under `torch` in `matrix`";
constexpr const char* add_cuda = "it needs CUDA: add `cuda` to the recipe";

std::string add_toolkit_part(const std::string& part) {
    return fmt::format("list `{}` in `toolkit`, with the other parts of CUDA that it uses", part);
}

std::string how_to_install(const BuildSpec& core, const std::string& what,
                           const std::optional<std::string>& package) {
    if (core.environment.image)
        return fmt::format("the image lacks {}: install it there, or in `setup`", what);
    if (package) return fmt::format("the builder lacks {}: add `{}` to `packages`", what, *package);
    return fmt::format("{} was not found: if a conda-forge package has it, add that to `packages`", what);
}

Remedy for_network(const FailedBuild& failed) {
    if (!failed.refused_downloads.empty())
        return fmt::format("it asked for {}, which `downloads` does not list: add it",
                           join_some(failed.refused_downloads));
    if (failed.core.environment.network) return std::nullopt;
    const std::string how = "in `downloads`, or set `network: true`";
    if (has_match("--offline|failed to (?:get|download) `|`cargo metadata`.*network", failed.output))
        return "builds are offline: list its Cargo.lock, as {cargo: Cargo.lock}, " + how;
    if (has_match(R"((?i)Unknown CMake command "CPM)", failed.output))
        return "builds are offline, so it could not fetch CPM.cmake: list that file " + how;
    if (!has_match(
            "(?i)Could(?: not|n't) resolve (?:host|proxy)|Temporary failure in name resolution|"
            "Name or service not known|Network is unreachable|Connection refused|unable to resolve host",
            failed.output))
        return std::nullopt;
    const Strings addresses =
        find_each(R"((?:unable to access|downloading|repository:) '(https?://[^']*[^'/]))", failed.output);
    return fmt::format("builds are offline: list {} {}", addresses.empty() ? "what it fetches" : addresses[0],
                       how);
}

Remedy for_python(const FailedBuild& failed) {
    const Strings modules = find_each(R"(^ModuleNotFoundError: No module named '(\w+))", failed.output);
    if (!modules.empty()) {
        if (modules.back() == "torch") return add_torch;
        return fmt::format(
            "the build imports {}, which is not among its requirements: add the package that has it to `pip`",
            modules.back());
    }
    if (has_match("Found no NVIDIA driver|No CUDA GPUs are available", failed.output))
        return "the build tries to use a GPU, and has none: have it take its targets from "
               "TORCH_CUDA_ARCH_LIST";
    if (has_match("^the sdist has the last commit's|Dist currently only works with Git", failed.output))
        return "Meson makes an sdist from git's last commit: commit all, or remove `wheel.sdist`";
    if (failed.output.contains("Multiple top-level packages"))
        return R"(name your packages in pyproject.toml: [tool.setuptools.packages.find] include = ["demo*"])";
    return std::nullopt;
}

// The paths on the lines that say that something is missing, without the folder of the private copy.
Strings missing_paths(const std::string& output) {
    Strings paths = find_each(missing_header, output);
    const Strings lines = split_lines(output);
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (!has_match(
                "No such file|does not (?:exist|contain a CMakeLists)|Cannot find source|not an existing "
                "directory|missing and no known rule|could not find requested file",
                lines[index]) ||
            lines[index].contains("fatal error: "))
            continue;
        // CMake puts the path on a line of its own, before or after.
        for (std::size_t near = index - std::min<std::size_t>(index, 2);
             near < std::min(index + 3, lines.size()); ++near) {
            if (near == index || split(lines[near]).size() == 1)
                append(
                    paths,
                    find_each(
                        R"((?:/src/|/relctl/checkout/)?([\w.+-]+(?:/[\w.+-]+)+|[\w+-]+\.\w+|(?<=['"])\w+(?=['"])))",
                        lines[near]));
        }
    }
    return paths;
}

Remedy for_missing_source(const FailedBuild& failed) {
    const Strings paths = missing_paths(failed.output);
    if (paths.empty()) return std::nullopt;
    const Snapshot& sources = failed.sources;
    Strings unseen = list_files(sources.root, [](const std::string& path) {
        return matches_any({".git", ".relctl", "site-packages", "node_modules", "conda-meta"},
                           base_name(path));
    });
    std::erase_if(unseen, [&](const std::string& file) { return sources.facts.files.contains(file); });
    for (const std::string& path : paths) {
        const std::string* file =
            find_first(unseen, [&](const std::string& each) { return ("/" + each).ends_with("/" + path); });
        if (file == nullptr) continue;
        return failed.core.own_build()->inputs.empty()
                   ? fmt::format(
                         "git ignores {}, so the build does not see it: `git add --force` it, or make it in "
                         "`setup`",
                         *file)
                   : fmt::format("the build sees only `inputs`, which leaves out {}: add it", *file);
    }
    if (!sources.empty_submodules.empty()) {
        return fmt::format("the submodule {} is empty: run `git submodule update --init --recursive`",
                           join_some(sources.empty_submodules));
    }
    const bool is_in_subfolder =
        !sources.histories.empty() && !fs::equivalent(sources.histories[0].top, sources.root);
    if (is_in_subfolder && join(paths).contains("../"))
        return "it may need files from above its folder: set `source` to the top of the repository, and "
               "`wheel.project` to this folder";
    return std::nullopt;
}

Remedy for_missing_tool(const FailedBuild& failed) {
    const BuildSpec& core = failed.core;
    if (has_match("(?i)can't find Rust compiler|Cargo, the Rust package manager, is not installed|Cargo "
                  "metadata failed. Do you have cargo|rust not found",
                  failed.output))
        return how_to_install(core, "Rust", "rust");
    if (has_match(R"(No CMAKE_Fortran_COMPILER could be found|Unknown compiler\(s\): .*gfortran)",
                  failed.output))
        return how_to_install(core, "a Fortran compiler", "gfortran");
    for (
        const std::string& program : find_each(
            R"((?|([\w+-]+): (?:command )?not found$|No such file or directory: '([\w+-]+)'$|Program '([\w+-]+)' not found))",
            failed.output)) {
        if (const auto package = package_with_program(program)) return how_to_install(core, program, package);
    }
    // Only an error counts: builds look for much that they can do without.
    const Strings libraries = find_each(
        R"((?|^  Could NOT find (\w+)|^  Could not find a package configuration file provided by "(\w+)|)"
        R"re(ERROR: Dependency "([\w.+-]+)" not found|ld: cannot find -l([\w+-]+)|^   - ([\w.+-]+).*\n+Call Stack|)re"
        R"(Package '?([\w.+-]+)'? was not found in the pkg-config))",
        failed.output);
    if (libraries.empty()) return std::nullopt;
    const std::string& library = libraries.back();
    if (lower(library).starts_with("cuda") && !core.cuda) return add_cuda;
    if (lower(library) == "torch" && !core.environment.torch) return add_torch;
    if (std::ranges::contains(toolkit_part_names(), lower(library)) && !core.environment.image)
        return add_toolkit_part(lower(library));
    return how_to_install(core, library, package_with_library(library));
}

Remedy for_compiler(const BuildSpec& core, const std::string& output) {
    const bool has_builder = !core.environment.image;
    if (has_builder && output.contains("\"__is_nothrow_new_constructible\" is not a function"))
        return "nvcc 12 cannot compile GCC 14's headers as C++11: set `packages: [gxx=13]`, or compile as "
               "C++14 or later";
    if (const Strings standard = find_each(
            R"(#error (C\+\+\d+) or later compatible compiler is required to use (?:PyTorch|ATen))", output);
        !standard.empty()) {
        return fmt::format(
            "this torch needs {}: remove the older -std from the build's flags, or this release from `torch`",
            standard[0]);
    }
    if (const Strings limit = find_each(R"(unsupported GNU version! gcc versions later than (\d+))", output);
        !limit.empty()) {
        return fmt::format(
            "this CUDA takes GCC up to {0}: install that in the image or in `setup`, as with `dnf install "
            "gcc-toolset-{0}`, and put it first on PATH",
            limit[0]);
    }
    if (output.contains("Unsupported gpu architecture") && core.own_build() != nullptr &&
        !core.own_build()->forces_archs)
        return "the build names targets of its own: set `force_archs: true`";
    for (const std::string& header : find_each(missing_header, output)) {
        if (!core.cuda && header.starts_with("cuda")) return add_cuda;
        if (const std::optional<std::string> part = toolkit_part_with(header); part && core.cuda) {
            return has_builder ? add_toolkit_part(*part)
                               : how_to_install(core, "CUDA's " + *part, std::nullopt);
        }
        if (const auto package = package_with_header(header)) return how_to_install(core, header, package);
    }
    return std::nullopt;
}

}  // namespace

std::string likely_remedy(const FailedBuild& failed) {
    return for_network(failed)
        .or_else([&] { return for_python(failed); })
        .or_else([&] { return for_missing_source(failed); })
        .or_else([&] { return for_compiler(failed.core, failed.output); })
        .or_else([&] { return for_missing_tool(failed); })
        .value_or("");
}

std::string compiler_remedy(const BuildSpec& core, const std::string& output) {
    return for_compiler(core, output).value_or("");
}

std::string switch_remedy(const BuildSpec& core, const ProjectSources& sources) {
    if (core.own_build() == nullptr || !core.cuda) return {};
    const SurveyedProject project(sources.root, sources.python_project);
    const Environment& env = core.environment.env;
    const std::string settings = to_text(
        {core.backend() != nullptr ? Json(core.backend()->config_settings) : Json(core.command()->command),
         env});
    Strings remedies;
    for (const BuildSwitch& each : cuda_switches_that_are_off(project)) {
        const bool is_variable = each.kind == BuildSwitch::Kind::variable;
        const bool is_on = is_variable
                               ? env.contains(each.name) && env.at(each.name) == each.value
                               : has_match(R"((?i)\b(?:-?D)?\Q)" + each.name +
                                               R"(\E(?::BOOL)?(?:=|": ")(?:on|1|true|yes|enabled|cuda)\b)",
                                           settings);
        if (is_on) continue;
        const auto [key, name, value] = each.setting_for(project);
        remedies.push_back(
            fmt::format("{} in {} is off: {}", each.name, each.file,
                        !is_variable && core.backend() == nullptr
                            ? fmt::format("pass -D{}={} in `command`", each.name, each.value)
                            : fmt::format("set `{}: {}`", key, yaml_mapping({{name, value}}))));
    }
    if (remedies.empty() && needs_pretended_gpu(project) && !core.own_build()->pretends_gpu)
        return "setup.py asks torch whether there is a GPU, and a build has none: set `pretend_gpu: true`";
    return join(remedies, "; ");
}

}  // namespace relctl
