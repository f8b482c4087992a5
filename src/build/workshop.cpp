#include "build/workshop.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/paths.hpp"
#include "build/failure.hpp"
#include "build/secret_scan.hpp"
#include "config/embedded.hpp"
#include "engine/helpers.hpp"
#include "engine/python.hpp"
#include "recipe/keys.hpp"
#include "wheel/draft.hpp"

namespace relctl {
namespace {

// Most compiler processes stay below this. Heavy templates need --jobs.
constexpr std::uint64_t memory_for_a_job = 2 * gibibyte;

Image image_for(const Plan& plan, const CorePlan& core, Engine& engine) {
    if (!core.image.empty()) return engine.named_image(core.image);
    const bool is_foreign = core.machine != host_machine() && !(core.command && core.command->cross);
    if (is_foreign) {
        throw Error(
            Exit::machine,
            fmt::format("{} is for {}, and this machine is {}", core.id, core.machine, host_machine()),
            "build it on such a machine" +
                (has(plan.recipe.machines, host_machine())
                     ? ", or pass --machine " + host_machine() + " to release only that processor's wheels"
                     : ""));
    }
    if (const std::optional<std::string> lack = builder_lack(core); lack && engine.is_isolated()) {
        throw Error(Exit::usage, *lack, "name an `image` that has it, or pass --engine host");
    }
    BuilderRequest request{.cuda = core.cuda,
                           .newest_gcc = core.toolkit.gcc,
                           .clang = core.compile.clang,
                           .python = core.python,
                           .packages = core.packages};
    if (!core.launcher.empty()) request.packages.push_back(core.launcher);
    return engine.builtin_image(request);
}

Strings pip_requirements(const CorePlan& core) {
    Strings requirements = core.pip;
    const bool names_torch = std::ranges::any_of(
        requirements, [](const std::string& text) { return Requirement::parse(text).name == "torch"; });
    // An image may bring its own torch.
    if (!core.torch.empty() && !names_torch && core.image.empty()) {
        requirements.push_back("torch>=" + core.torch.text());
    }
    return requirements;
}

}  // namespace

Workshop::Workshop(const Plan& release, const CorePlan& built, const BuildOptions& chosen, Engines& engines)
    : plan(release),
      core(built),
      options(chosen),
      secrets(secrets_of(plan)),
      engine(engines.get(!core.image.empty(), core.docker_host)),
      image(image_for(plan, core, engine)),
      tools(probe_toolchain(engine, image,
                            {.cuda = core.cuda,
                             .python = core.python,
                             .cuda_homes = engine.is_isolated() ? Strings() : options.cuda_homes})),
      work(core.id) {
    require_tools();
    if (!core.cuda.empty()) require_toolkit();
    fs::create_directories(scratch() / "home");
    add_missing_tools();
}

void Workshop::require_tools() const {
    const auto require = [&](bool holds, const std::string& what) {
        if (!holds) {
            throw Error(Exit::machine, fmt::format("{} needs {}, which {} lacks", core.id, what, image.title),
                        "choose another image, or the built-in builder");
        }
    };
    require(core.command || (tools.has("cc") && tools.has("cxx")), "gcc and g++ on PATH");
    require(!core.compile.clang || tools.has("clang"), "clang++");
    require(core.python.empty() || tools.has("python"), "Python " + core.python);
    require((core.command && core.command->cross) || tools.get("machine") == core.machine,
            "an " + core.machine + " processor");
}

void Workshop::require_toolkit() const {
    const std::string remedy = engine.is_isolated() ? "change `cuda` or `image` so that they agree"
                                                    : "name the toolkit with --cuda-home, or change `cuda`";
    const Version found = tools.nvcc_version();
    if (found.empty()) {
        throw Error(
            Exit::machine,
            fmt::format(
                "{} needs CUDA {}, and no nvcc was found in {}", core.id, core.cuda.text(),
                engine.is_isolated() || options.cuda_homes.empty() ? image.title : join(options.cuda_homes)),
            remedy);
    }
    if (found.first(core.cuda.parts.size()) != core.cuda) {
        throw Error(Exit::machine,
                    fmt::format("{} needs CUDA {}, but {} has {} in {}", core.id, core.cuda.text(),
                                image.title, found.text(), tools.get("cuda_home")),
                    remedy);
    }
    const Strings offered = split(tools.get("nvcc_targets"));
    for (const SourceGroup& group : core.groups) {
        const std::vector<Target> targets = CorePlan::shipped_targets(group.archs);
        for (const Target& target : targets) {
            if (offered.empty() || has(offered, fmt::format("sm_{}", target.arch.number))) continue;
            throw Error(Exit::usage,
                        fmt::format("{} cannot target {}: nvcc {} does not have it", core.id, target.text(),
                                    found.text()),
                        "it has " + join(offered));
        }
        for (const Denial& denial : plan.recipe.denials) {
            if (!has(targets, denial.target) || denial.cuda.holds_for(found) != true) continue;
            throw Error(Exit::usage,
                        fmt::format("{} would use nvcc {}, for which {}", core.id, found.text(),
                                    denial_message(denial, targets, plan.recipe.tables)),
                        "remove the target from `archs`, or pin another compiler in `cuda`");
        }
    }
}

void Workshop::add_missing_tools() {
    for (const std::string& tool : {std::string(core.command ? "" : "ninja"), core.launcher}) {
        if (tool.empty() || tools.has(tool)) continue;
        tool_mounts_.push_back({.host = tool_prefix(tool), .guest = "/relctl/" + tool});
        tools.facts[tool] = engine.path_of(tool_mounts_.back()) + "/bin/" + tool;
    }
    // CMake reads CUDAARCHS from 3.20 on, and PyTorch's images have 3.18.
    const Strings cmake = split(tools.get("cmake_version"), " -");
    if (!core.cuda.empty() && cmake.size() > 2 && Version::parse(cmake[2]) < Version{{3, 20}}) {
        add_command("cmake", std::string(embedded_files().at("containers/old-cmake.sh")));
    }
    if (core.python.empty()) return;
    // An image's own `pip` may belong to another of its Pythons.
    const std::string python = "#!/bin/sh\nexec " + shell_quote(tools.get("python"));
    for (const std::string suffix : {"", "3"}) {
        add_command("python" + suffix, python + " \"$@\"\n");
        add_command("pip" + suffix, python + " -m pip \"$@\"\n");
    }
    python_packages_ = python_packages(host_python(engine, core.python), pip_requirements(core));
}

void Workshop::add_command(const std::string& name, const std::string& script) const {
    write_file(scratch() / "bin" / name, script, true);
}

Job Workshop::job() const {
    Job job{.image = image,
            .mounts = tool_mounts_,
            .folder = scratch_in_job(),
            .passed = core.pass_env,
            .secrets = secrets,
            .network = core.network,
            .timeout_seconds = core.timeout_seconds};
    job.mounts.push_back(scratch_mount());
    const std::string cuda_bin = core.cuda.empty() ? "" : tools.get("cuda_home") + "/bin:";
    job.environment = {{"PATH", scratch_in_job() + "/bin:" + cuda_bin + tools.get("path")},
                       {"HOME", scratch_in_job() + "/home"},
                       {"TZ", "UTC"},
                       {"LC_ALL", "C"},
                       {"SOURCE_DATE_EPOCH", std::to_string(release_time())}};
    if (!python_packages_.empty()) add_python_packages(job, engine, python_packages_);
    for (const auto& [name, value] : core.env) job.environment[name] = value;
    return job;
}

Json Workshop::identity() const {
    Json passed = Json::object();
    for (const std::string& name : core.pass_env) {
        // A launcher's own settings say where its cache is, not what is built.
        if (!name.starts_with("SCCACHE_")) passed[name] = sha256(environment_variable(name).value_or(""));
    }
    Json toolchain = tools.facts;
    for (const char* incidental : {"ninja", "ninja_version", "path"}) toolchain.erase(incidental);
    Json identity = settings_of(core, Affects::environment);
    identity.update({{"builder", image.identity},
                     {"toolchain", toolchain},
                     {"variables", {engine.image_variables(), passed}},
                     {"Python packages",
                      python_packages_.empty() ? Strings() : expand_glob(python_packages_, "*.dist-info")}});
    return identity;
}

void Workshop::fail(Problem problem, const std::string& log, const Job& repeat) {
    fail_keeping(work, std::move(problem), log, repeat, engine);
}

NotSources outputs_of(const Plan& plan, const BuildOptions& options) {
    return {.out = options.out,
            .project = plan.recipe.source / plan.recipe.wheel.project,
            .project_name = escaped_name(plan.project.name),
            .logs = redirected_output()};
}

Selection selection_for(const Plan& plan, const CorePlan& core, const BuildOptions& options) {
    Selection selection{.folder = "", .outputs = outputs_of(plan, options)};
    if (!core.command) return selection;
    selection.globs = core.command->inputs;
    if (!selection.globs.empty()) {
        // With less than the whole Python project, a backend would make another wheel, and not complain.
        selection.folder = core.makes_wheel() ? std::optional(plan.recipe.wheel.project) : std::nullopt;
    }
    selection.with_history = selection.folder || has(selection.globs, ".git");
    return selection;
}

unsigned default_jobs() {
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(usable_memory() / memory_for_a_job, 1, usable_processors()));
}

}  // namespace relctl
