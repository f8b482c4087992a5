#include "compile/core_tools.hpp"

#include <fmt/format.h>

#include "compile/python_requirements.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/conda.hpp"
#include "toolchain/python.hpp"
#include "toolchain/system.hpp"

namespace relctl {
namespace {

BuilderRequest builder_request(const BuildSpec& core, const Plan& plan, const ProjectSources& sources,
                               const std::string& host) {
    const BuildEnvironment& environment = core.environment;
    const bool is_cross = needs_cross_builder(core, host);
    BuilderRequest request{.cuda = core.cuda_version(),
                           .newest_gcc = core.cuda ? core.cuda->toolkit.gcc : 0,
                           .clang = core.uses_clang(),
                           .python = is_cross ? std::nullopt : environment.python,
                           .packages = environment.packages,
                           .foreign_machine = is_cross ? std::optional(core.machine()) : std::nullopt,
                           .lock = plan.lock.get(),
                           .host = host};
    for (const std::string& package : environment.packages) {
        if (const auto major =
                package.starts_with("gxx=") ? parse_unsigned(package.substr(4)) : std::nullopt) {
            request.newest_gcc = static_cast<int>(*major);
            std::erase(request.packages, package);
        }
    }
    if (environment.uses_sccache) request.packages.emplace_back("sccache");
    // It serves the files.
    if (!request.python && core.own_build() != nullptr &&
        std::ranges::contains(core.own_build()->downloads, Download::Kind::file, &Download::kind))
        request.python = default_python;
    if (core.cuda) {
        const Strings parts =
            environment.toolkit_parts ? *environment.toolkit_parts : sources.needs().toolkit_parts;
        request.cuda_packages = map_each(parts, conda_package_of);
        request.cuda_wheels = wheels_of(parts, core.cuda->version);
    }
    return request;
}

Strings hosts_for(const BuildSpec& core) {
    if (core.cross_compiles()) return {host_machine()};
    return can_emulate(core.machine()) ? Strings{core.machine(), host_machine()} : Strings{core.machine()};
}

}  // namespace

bool needs_cross_builder(const BuildSpec& core, const std::string& host) {
    return !core.environment.image && core.machine() != host && !core.cross_compiles();
}

Image image_for(const BuildSpec& core, const Plan& plan, const ProjectSources& sources, Engine& engine) {
    if (core.environment.image) return engine.named_image(*core.environment.image, plan.lock.get());
    const bool is_cross = needs_cross_builder(core, host_machine());
    if (is_cross && (!can_emulate(core.machine()) || !engine.is_isolated() || core.uses_clang())) {
        throw Error(
            Exit::host,
            fmt::format("{} is for {}, and this machine is {}", core.id, core.machine(), host_machine()),
            "build it on such a machine" +
                (std::ranges::contains(plan.recipe.machines, host_machine())
                     ? ", or pass --machine " + host_machine() + " to release only that processor's wheels"
                     : ""));
    }
    if (const std::optional<std::string> reason = why_builder_cannot(core); reason && engine.is_isolated()) {
        throw Error(Exit::usage, *reason, "name an `image` that has it, or pass --engine host");
    }
    return builtin_image(engine, builder_request(core, plan, sources, host_machine()));
}

PackageSets choose_foreign_system(const BuildSpec& core, const Plan& plan) {
    if (!plan.lock) return {};
    const PackageRequest request =
        foreign_system_request(core.machine(), {{2, 28}}, core.environment.python.value_or(default_python));
    return {{request, choose_conda_packages(request, plan.lock.get())}};
}

PackageSets choose_core_tools(const BuildSpec& core, const Plan& plan, const ProjectSources& sources,
                              Engine& engine, const std::vector<Strings>& further) {
    const BuildEnvironment& environment = core.environment;
    const Lock* lock = plan.lock.get();
    PackageSets sets = environment.image ? image_for(core, plan, sources, engine).packages : PackageSets();
    for (const std::string& host : engine.is_isolated() ? hosts_for(core) : Strings()) {
        if (!environment.image)
            sets.merge(choose_builder_packages(builder_request(core, plan, sources, host)));
        if (needs_cross_builder(core, host) && core.own_build() != nullptr)
            sets.merge(choose_foreign_system(core, plan));
        if (environment.python)
            sets.merge(choose_builder_packages({.python = environment.python, .lock = lock, .host = host}));
    }
    if (!environment.python) return sets;
    const HostPython python = host_python(engine, environment.python, lock, hosts_for(core).at(0));
    Strings requirements = python_requirements(core, sources);
    for (const Strings& more : joined({Strings()}, further)) {
        append(requirements, more);
        const PackageRequest request = python_request(python, requirements, torch_source(core));
        const std::optional<Pins> pins = choose_python_packages(python, request, torch_source(core), false);
        if (!pins) throw Error(Exit::host, "only uv can tell the hashes of Python packages", "install uv");
        if (!requirements.empty()) sets[request] = *pins;
    }
    return sets;
}

}  // namespace relctl
