#include "compile/sandbox.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/paths.hpp"
#include "compile/core_tools.hpp"
#include "compile/failure.hpp"
#include "compile/python_requirements.hpp"
#include "compile/setup_probe.hpp"
#include "compile/shell.hpp"
#include "compile/tool_checks.hpp"
#include "helpers/programs.hpp"
#include "packaging/wheel_draft.hpp"
#include "toolchain/python.hpp"
#include "toolchain/system.hpp"

namespace relctl {
namespace {

// CMake reads CUDAARCHS from 3.20 on, and PyTorch's images have 3.18.
bool ignores_cudaarchs(const Program& cmake) {
    const Strings words = split(cmake.version, " -");
    return words.size() > 2 && Version::parse(words[2]) < Version{{3, 20}};
}

ToolchainQuery toolchain_query(const BuildSpec& core, const BuildOptions& options) {
    ToolchainQuery query{.cuda = core.cuda_version(),
                         .python = core.environment.python,
                         .cuda_homes = options.cuda_homes,
                         .newest_gcc = core.cuda ? core.cuda->toolkit.gcc : 0};
    // A project's own build reads both from `env` itself, and nvcc should use the same GCC as it does.
    for (const auto& [name, value] : core.environment.env) {
        const bool is_for_nvcc = name == "CXX" && matches_glob("g++*", base_name(value));
        if (!is_word(value, "/._+-")) continue;
        if (core.compiled() != nullptr ? name == "CC" || name == "CXX" : is_for_nvcc)
            query.compilers[name] = value;
    }
    return query;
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
      lock_(plan.lock),
      engine_(engines.get(core.environment.image.has_value(), core.environment.docker_host.value_or(""))),
      job_{.image = image_for(core, plan, sources, engine_),
           .passed = core.environment.passed.names,
           .secrets = secrets_of(plan),
           .network = core.environment.network,
           .timeout_seconds = core.environment.timeout_seconds.value_or(0)},
      tools_(probe_toolchain(engine_, image(), toolchain_query(core, options))),
      work_(core.id),
      packages_(image().packages) {
    if (needs_cross_builder(core, host_machine()) && core.own_build() != nullptr) {
        PackageSets locked = choose_foreign_system(core, plan);
        job_.mounts.push_back(
            obtain_foreign_system(core.machine(), {{2, 28}}, core.environment.python.value_or(default_python),
                                  locked.empty() ? std::nullopt : std::optional(locked.begin()->second)));
        tools_.digest += job_.mounts.back().host.filename().string();
        packages_.merge(locked);
        if (core.environment.python) tools_.python = Program{.path = foreign_python};
    }
    require_tools(core, tools_, image());
    const bool needs_setup_first =
        core.cuda && core.setup_changes_image() && engine_.is_isolated() && !has_toolkit(tools_, *core.cuda);
    const auto require_cuda = [&] {
        require_toolkit(core, *core.cuda, tools_, plan.recipe, image(), options.cuda_homes);
    };
    if (needs_setup_first) tools_.nvcc.reset();
    if (core.cuda && !needs_setup_first) require_cuda();

    fs::create_directories(scratch() / "home");
    job_.folder = scratch_in_job();
    job_.mounts.push_back(scratch_mount());
    job_.environment = {
        {"PATH", scratch_in_job() + "/bin:" + (tools_.nvcc ? tools_.nvcc->home + "/bin:" : "") + tools_.path},
        {"HOME", scratch_in_job() + "/home"},
        {"USER", "relctl"},
        {"TZ", "UTC"},
        {"LC_ALL", "C"},
        {"SOURCE_DATE_EPOCH", std::to_string(release_time())}};
    // For -lcuda, as in NVIDIA's own images.
    if (core.cuda && tools_.nvcc && !core.environment.image && engine_.is_isolated())
        job_.environment["LIBRARY_PATH"] = tools_.nvcc->home + "/lib64/stubs";
    if (core.environment.uses_sccache && !tools_.sccache) {
        const Mount& mount =
            job_.mounts.emplace_back(Mount{.host = tool_prefix("sccache"), .guest = "/relctl/sccache"});
        tools_.sccache = Program{.path = engine_.path_of(mount) + "/bin/sccache"};
    }
    // The builder has one, and builds count on it. PyPA's and PyTorch's images have none.
    if (core.own_build() != nullptr && core.environment.image && !tools_.ninja &&
        tools_.machine == host_machine()) {
        const Mount& mount =
            job_.mounts.emplace_back(Mount{.host = tool_prefix("ninja"), .guest = "/relctl/ninja"});
        add_command("ninja",
                    "#!/bin/sh\nexec " + shell_quote(engine_.path_of(mount)) + "/bin/ninja \"$@\"\n");
    }
    if (core.cuda && tools_.cmake && ignores_cudaarchs(*tools_.cmake)) {
        add_command("cmake", std::string(embedded_files().at("containers/old-cmake.sh")));
    }
    if (tools_.python) {
        add_python_commands(tools_.python->path);
        add_python_requirements(relctl::python_requirements(core, sources));
        further_requirements_.clear();
    }
    if (needs_setup_first) {
        const Toolchain later = probe_after_setup(*this, sources, toolchain_query(core, options));
        tools_.nvcc = later.nvcc;
        tools_.cudnn = later.cudnn;
        tools_.digest += later.digest;
        require_cuda();
        job_.environment["PATH"] += ":" + tools_.nvcc.value().home + "/bin";
    }

    identity_ = settings_of(core, Affects::environment);
    identity_.update({{"builder", image().identity},
                      {"toolchain", tools_.digest},
                      {"variables", {engine_.image_variables(), digests_of_passed(core)}},
                      {"Python packages", python_folder_ ? python_folder_->filename().string() : ""},
                      {"locked packages", lock_document({.sets = extended_packages_})}});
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
    further_requirements_.push_back(more);
    const std::string machine = needs_cross_builder(core_, host_machine()) ? core_.machine() : host_machine();
    PythonPackages packages =
        python_packages(host_python(engine_, core_.environment.python, lock_.get(), machine), requirements_,
                        torch_source(core_), use_cache_);
    packages_.merge(packages.sets);
    extended_packages_ = std::move(packages.extended);
    const fs::path& folder = python_folder_.emplace(packages.folder);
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
    problem.notes.push_back("for a prompt in the failed build, run: relctl shell --core " +
                            shell_quote(core_.id) + flags_);
    keep_shell(work_.path(), {.sources = root_, .id = core_.id}, repeat, engine_);
    fail_keeping(work_, std::move(problem), log, repeat, engine_);
}

}  // namespace relctl
