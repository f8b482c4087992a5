#include "compile/sandbox.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "compile/failure.hpp"
#include "compile/python_requirements.hpp"
#include "compile/shell.hpp"
#include "compile/tool_checks.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "helpers/programs.hpp"
#include "packaging/wheel_draft.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/python.hpp"
#include "toolchain/system.hpp"

namespace relctl {
namespace {

// Whether it falls to the built-in builder to compile for another processor.
bool needs_cross_builder(const BuildSpec& core) {
    return !core.environment.image && core.machine() != host_machine() && !core.cross_compiles();
}

Image image_for(const BuildSpec& core, const Recipe& recipe, const ProjectSources& sources, Engine& engine) {
    const BuildEnvironment& environment = core.environment;
    if (environment.image) return engine.named_image(*environment.image);
    const bool is_cross = needs_cross_builder(core);
    if (is_cross && (!can_emulate(core.machine()) || !engine.is_isolated() || core.uses_clang())) {
        throw Error(
            Exit::host,
            fmt::format("{} is for {}, and this machine is {}", core.id, core.machine(), host_machine()),
            "build it on such a machine" +
                (std::ranges::contains(recipe.machines, host_machine())
                     ? ", or pass --machine " + host_machine() + " to release only that processor's wheels"
                     : ""));
    }
    if (const std::optional<std::string> reason = why_builder_cannot(core); reason && engine.is_isolated()) {
        throw Error(Exit::usage, *reason, "name an `image` that has it, or pass --engine host");
    }
    BuilderRequest request{.cuda = core.cuda_version(),
                           .newest_gcc = core.cuda ? core.cuda->toolkit.gcc : 0,
                           .clang = core.uses_clang(),
                           .python = is_cross ? std::nullopt : environment.python,
                           .packages = environment.packages,
                           .foreign_machine = is_cross ? std::optional(core.machine()) : std::nullopt};
    for (const std::string& package : environment.packages) {
        if (const auto major =
                package.starts_with("gxx=") ? parse_unsigned(package.substr(4)) : std::nullopt) {
            request.newest_gcc = static_cast<int>(*major);
            std::erase(request.packages, package);
        }
    }
    if (environment.uses_sccache) request.packages.emplace_back("sccache");
    if (core.cuda) {
        const Strings parts =
            environment.toolkit_parts ? *environment.toolkit_parts : sources.needs().toolkit_parts;
        request.cuda_packages = map_each(parts, conda_package_of);
        request.cuda_wheels = wheels_of(parts, core.cuda->version);
    }
    return builtin_image(engine, request);
}

// CMake reads CUDAARCHS from 3.20 on, and PyTorch's images have 3.18.
bool ignores_cudaarchs(const Program& cmake) {
    const Strings words = split(cmake.version, " -");
    return words.size() > 2 && Version::parse(words[2]) < Version{{3, 20}};
}

Json digests_of_passed(const BuildSpec& core) {
    Json digests = Json::object();
    for (const std::string& name : core.environment.passed.names) {
        // sccache's own settings say where its cache is, not what is built.
        if (!name.starts_with("SCCACHE_")) digests[name] = sha256(environment_variable(name).value_or(""));
    }
    return digests;
}

}  // namespace

Sandbox::Sandbox(const BuildSpec& core, const Plan& plan, const ProjectSources& sources, Engines& engines,
                 const BuildOptions& options)
    : core_(core),
      root_(plan.recipe.source),
      flags_(plan.recipe.file == "release.yaml" ? "" : " --recipe " + shell_quote(plan.recipe.file.string())),
      use_cache_(options.use_cache),
      engine_(engines.get(core.environment.image.has_value(), core.environment.docker_host.value_or(""))),
      job_{.image = image_for(core, plan.recipe, sources, engine_),
           .passed = core.environment.passed.names,
           .secrets = secrets_of(plan),
           .network = core.environment.network,
           .timeout_seconds = core.environment.timeout_seconds.value_or(0)},
      tools_(probe_toolchain(engine_, image(),
                             {.cuda = core.cuda_version(),
                              .python = core.environment.python,
                              .cuda_homes = options.cuda_homes})),
      work_(core.id) {
    if (needs_cross_builder(core) && core.own_build() != nullptr) {
        job_.mounts.push_back(obtain_foreign_system(core.machine(), {{2, 28}},
                                                    core.environment.python.value_or(default_python)));
        if (core.environment.python) tools_.python = Program{.path = foreign_python};
        tools_.digest += system_digest();
    }
    require_tools(core, tools_, image());
    if (core.cuda) require_toolkit(core, *core.cuda, tools_, plan.recipe, image(), options.cuda_homes);

    fs::create_directories(scratch() / "home");
    job_.folder = scratch_in_job();
    job_.mounts.push_back(scratch_mount());
    job_.environment = {
        {"PATH", scratch_in_job() + "/bin:" + (tools_.nvcc ? tools_.nvcc->home + "/bin:" : "") + tools_.path},
        {"HOME", scratch_in_job() + "/home"},
        {"TZ", "UTC"},
        {"LC_ALL", "C"},
        {"SOURCE_DATE_EPOCH", std::to_string(release_time())}};
    if (core.environment.uses_sccache && !tools_.sccache) {
        const Mount& mount =
            job_.mounts.emplace_back(Mount{.host = tool_prefix("sccache"), .guest = "/relctl/sccache"});
        tools_.sccache = Program{.path = engine_.path_of(mount) + "/bin/sccache"};
    }
    if (core.cuda && tools_.cmake && ignores_cudaarchs(*tools_.cmake)) {
        add_command("cmake", std::string(embedded_files().at("containers/old-cmake.sh")));
    }
    if (tools_.python) {
        add_python_commands(tools_.python->path);
        add_python_requirements(relctl::python_requirements(core, sources));
    }

    identity_ = settings_of(core, Affects::environment);
    identity_.update({{"builder", image().identity},
                      {"toolchain", tools_.digest},
                      {"variables", {engine_.image_variables(), digests_of_passed(core)}},
                      {"Python packages", python_folder_ ? python_folder_->filename().string() : ""}});
}

void Sandbox::add_command(const std::string& name, const std::string& script) const {
    write_file(scratch() / "bin" / name, script, true);
}

void Sandbox::add_python_commands(const std::string& python) const {
    // An image's own `pip` may belong to another of its Pythons.
    const std::string start = "#!/bin/sh\nexec " + shell_quote(python);
    for (const std::string suffix : {"", "3"}) {
        add_command("python" + suffix, start + " \"$@\"\n");
        add_command("pip" + suffix, start + " -m pip \"$@\"\n");
    }
}

void Sandbox::add_python_requirements(const Strings& more) {
    append(requirements_, more);
    const fs::path& folder = python_folder_.emplace(
        python_packages(host_python(engine_, core_.environment.python,
                                    needs_cross_builder(core_) ? core_.machine() : host_machine()),
                        requirements_, torch_source(core_), use_cache_));
    if (core_.backend() != nullptr || core_.environment.torch) require_fitting_torch(core_, folder);
    add_python_packages(job_, engine_, folder);
    if (!fs::exists(folder / "torch")) return;
    // The folder is read-only, and a build that imports torch three times would compile it three times.
    job_.environment.erase("PYTHONDONTWRITEBYTECODE");
    job_.environment["PYTHONPYCACHEPREFIX"] = scratch_in_job() + "/bytecode";
}

Job Sandbox::job() const {
    Job job = job_;
    for (const auto& [name, value] : core_.environment.env) job.environment[name] = value;
    return job;
}

void Sandbox::fail(Problem problem, const std::string& log, const Job& repeat) {
    problem.notes.push_back("look into it: relctl shell --core " + shell_quote(core_.id) + flags_);
    keep_shell(work_.path(), {.sources = root_, .id = core_.id}, repeat, engine_);
    fail_keeping(work_, std::move(problem), log, repeat, engine_);
}

}  // namespace relctl
