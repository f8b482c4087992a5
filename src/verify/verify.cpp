#include "verify/verify.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/progress.hpp"
#include "check/file.hpp"
#include "engine/engines.hpp"
#include "gpu/catalog.hpp"
#include "plan/expectations.hpp"
#include "plan/planner.hpp"
#include "plan/wheel_name.hpp"
#include "rules/trials.hpp"
#include "verify/installed_cores.hpp"

namespace relctl {
namespace {

using Result = Trial::Result;

constexpr int default_timeout = 1800;

class Verifier {
public:
    explicit Verifier(const VerifyOptions& options) : options_(options) {}

    Verification run() {
        read_wheel();
        result_.driver = query_driver(expected_.tables);
        if (options_.require_gpu && result_.driver.devices.empty()) {
            throw Error(Exit::host, "no GPU was found, and --require-gpu was given",
                        "run this on a machine with an NVIDIA GPU and its driver");
        }
        if (options_.require_gpu && smoke().empty()) {
            throw Error(Exit::usage, "there is no smoke command to run on the GPU",
                        "set `verify.smoke` in a recipe, and pass --recipe");
        }
        if (!result_.verdict.ok()) return std::move(result_);
        say("installing " + fs::path(options_.wheel).filename().string());
        const CleanEnvironment environment(options_.python, options_.wheel, options_.borrow_packages);
        result_.versions = environment.versions();
        std::vector<InstalledCore> cores = find_cores(*result_.verdict.artifact, expected_, plan_);
        load_all(cores, environment);
        for (InstalledCore& core : cores) {
            run_core(core, environment);
            result_.cores.push_back(core.trials);
        }
        if (cores.empty() && !smoke().empty()) run_without_cores(environment);
        apply_waivers(result_.findings, expected_.waivers);
        list_gpus();
        return std::move(result_);
    }

private:
    [[nodiscard]] Strings smoke() const { return plan_ ? plan_->recipe.verify.smoke : Strings(); }

    void read_wheel() {
        const std::optional<WheelName> name =
            WheelName::try_parse(fs::path(options_.wheel).filename().string());
        if (!name) {
            throw Error(Exit::usage, options_.wheel + " is not named as a wheel is", "name a .whl file");
        }
        if (!options_.recipe.empty()) {
            plan_ = load_plan(options_.recipe, {.find_sources = false});
            const WheelSpec* wheel = match_wheel(*plan_, *name);
            if (wheel == nullptr) {
                throw Error(Exit::usage, "the recipe makes no such wheel for this machine",
                            "`relctl plan` lists its wheels");
            }
            expected_ = expectations_of(*plan_, wheel->cores);
        }
        result_.verdict = check_file(options_.wheel, expected_);
    }

    // A GPU machine may have no engine and no network, so there the cores load where they are installed.
    void load_all(std::vector<InstalledCore>& cores, const CleanEnvironment& environment) {
        if (result_.driver.devices.empty() && !cores.empty()) {
            Engines engines(options_.engine);
            append(result_.findings, load_in_builder(cores, result_.verdict, engines.get()));
        }
        for (InstalledCore& core : cores) {
            if (core.trials.load.result == Result::not_tested) load_where_installed(core, environment);
        }
    }

    // `mode` is set for that child alone, and whatever our own environment says of JIT is undone.
    [[nodiscard]] Trial run_smoke(const InstalledCore& core, const CleanEnvironment& environment,
                                  const std::string& mode) const {
        Environment variables{
            {"RELCTL_CORE", core.trials.tag},
            {"RELCTL_CORE_LIBRARY", core.path_in(environment)},
            {"CUDA_FORCE_PTX_JIT", "0"},
            {"CUDA_FORCE_JIT", "0"},
            {"CUDA_DISABLE_PTX_JIT", "0"},
            {"CUDA_CACHE_DISABLE", "0"},
            {"CUDA_CACHE_PATH", (environment.scratch() / ("jit-" + core.trials.tag + mode)).string()}};
        if (!mode.empty()) variables[mode] = "1";
        if (!plan_) return {};
        const Recipe& recipe = plan_->recipe;
        if (recipe.wheel.loader) variables[recipe.wheel.loader->variable] = core.trials.tag;
        show_status(fmt::format("{}: smoke command {}", core.trials.tag, mode));
        const Stopwatch watch;
        const Outcome outcome = environment.run(recipe.verify.smoke, variables,
                                                recipe.verify.timeout_seconds.value_or(default_timeout));
        if (outcome.ok()) return {.result = Result::passed, .seconds = watch.seconds()};
        return {.result = Result::failed,
                .detail = outcome.timed_out
                              ? "it ran out of time"
                              : fmt::format("status {}: {}", outcome.status,
                                            last_lines(secrets_of(*plan_).hide(outcome.output), 1)),
                .seconds = watch.seconds()};
    }

    void fail(const InstalledCore& core, const std::string& message, std::string hint) {
        result_.findings.push_back({.rule = &rule::smoke_test,
                                    .path = core.trials.library,
                                    .message = core.trials.tag + " " + message,
                                    .hint = std::move(hint)});
    }

    void fail_smoke(const InstalledCore& core, const std::string& where) {
        fail(core, fmt::format("failed the smoke command{}, {}", where, core.trials.native.detail),
             "run the command by hand in a new environment");
    }

    [[nodiscard]] Gpu gpu() const {
        const Device& device = result_.driver.devices.at(0);
        Gpu result = expected_.tables.gpu_of(device.capability);
        result.label = device.name;
        return result;
    }

    void run_core(InstalledCore& core, const CleanEnvironment& environment) {
        CoreTrials& trials = core.trials;
        if (core.groups.empty()) {
            trials.jit = {.result = Result::not_applicable, .detail = "it has no GPU code"};
        }
        if (smoke().empty() || (!core.groups.empty() && result_.driver.devices.empty())) {
            trials.native.detail = smoke().empty() ? "there is no smoke command" : "there is no GPU";
        } else if (core.groups.empty()) {
            trials.native = run_smoke(core, environment, "");
            if (trials.native.failed()) fail_smoke(core, "");
        } else {
            run_on_gpu(core, environment);
        }
    }

    // A pure wheel leaves it to its loader to build a core.
    void run_without_cores(const CleanEnvironment& environment) {
        const bool wants_gpu =
            plan_ && plan_->recipe.wheel.loader && plan_->recipe.wheel.loader->ships_sources;
        InstalledCore core{
            .trials = {.tag = wants_gpu ? "local" : "", .native = {.detail = "there is no GPU"}}};
        if (!wants_gpu || !result_.driver.devices.empty()) {
            core.trials.native = run_smoke(core, environment, "");
        }
        if (core.trials.native.failed()) fail_smoke(core, "");
        core.trials.ran_on_gpu = wants_gpu && !result_.driver.devices.empty();
        result_.cores.push_back(core.trials);
    }

    void run_on_gpu(InstalledCore& core, const CleanEnvironment& environment) {
        CoreTrials& trials = core.trials;
        const GpuFit fit = fit_gpu(core.groups, gpu(), expected_.tables);
        trials.predicted = std::string(1, static_cast<char>(fit.grade));
        const int floor = std::max(fit.min_driver, cubin_driver(expected_.tables, compiler_of(core.groups)));
        if (floor > result_.driver.branch) {
            trials.native.detail = fmt::format("it needs driver {}", floor);
            return;
        }
        trials.native = run_smoke(core, environment, "");
        const GpuFit jit = fit_gpu(without_cubins(core.groups), gpu(), expected_.tables);
        if (options_.skip_jit) {
            trials.jit.detail = "--no-jit was given";
        } else if (!jit.runs() || jit.min_driver > result_.driver.branch) {
            trials.jit = {.result = Result::not_applicable, .detail = "no PTX fits this GPU and driver"};
        } else {
            trials.jit = run_smoke(core, environment, "CUDA_FORCE_PTX_JIT");
            if (trials.jit.passed()) {
                trials.cached_jit_seconds = run_smoke(core, environment, "CUDA_FORCE_PTX_JIT").seconds;
            }
        }
        // Only a run with JIT switched off tells native code from PTX, and only a forced one tells A from C.
        const bool is_native =
            trials.native.passed() && run_smoke(core, environment, "CUDA_DISABLE_PTX_JIT").passed();
        const bool proves_ptx = trials.jit.passed() && fit.grade == Grade::a;
        trials.observed = !trials.native.passed() ? "D or F" : !is_native ? "B" : proves_ptx ? "A" : "A or C";
        judge_runs(core, fit);
        trials.ran_on_gpu = trials.native.result != Result::not_applicable;
    }

    void judge_runs(InstalledCore& core, const GpuFit& fit) {
        CoreTrials& trials = core.trials;
        const std::string where = "on " + gpu_title(gpu());
        if (trials.native.failed() && trials.jit.passed() && !fit.loads.empty()) {
            fail(
                core,
                fmt::format("fails {} with its native code ({}), and passes with its PTX: the compiler may "
                            "be at fault",
                            where, trials.native.detail),
                fmt::format(
                    R"(if the source is right, add to the recipe: deny: [{{cuda: "=={}", arch: {}, reason: wrong results on {}}}])",
                    trials.compiler, fit.loads[0].text(), gpu().label));
        } else if (trials.native.failed() && fit.runs()) {
            fail_smoke(core, " " + where);
        } else if (trials.native.failed()) {
            trials.native = {.result = Result::not_applicable,
                             .detail = "as predicted, it has no code for this GPU"};
        } else if (trials.jit.failed()) {
            fail(core, fmt::format("passes {} natively, and fails from PTX, {}", where, trials.jit.detail),
                 "later GPUs would run that PTX; if the command also runs a framework that has none, pass "
                 "--no-jit");
        } else if (fit.grade != Grade::d && !trials.observed.contains(trials.predicted)) {
            fail(core,
                 fmt::format("was predicted grade {} {}, and behaved as {}", trials.predicted, where,
                             trials.observed),
                 "check that the smoke command launches this core's kernels; if it does, please report this");
        }
    }

    void list_gpus() {
        const bool ran = std::ranges::any_of(result_.cores, &CoreTrials::ran_on_gpu);
        if (ran) result_.tested_gpus.push_back(gpu_title(gpu()));
        for (const Gpu& promised : result_.verdict.promised) {
            if ((!ran || promised.capability != gpu().capability) &&
                !std::ranges::contains(result_.untested_gpus, gpu_title(promised))) {
                result_.untested_gpus.push_back(gpu_title(promised));
            }
        }
        if (options_.require_gpu && !ran) {
            throw Error(Exit::host,
                        fmt::format("no core of the wheel can run on {} with driver {}", gpu_title(gpu()),
                                    result_.driver.version),
                        "use another GPU or a newer driver");
        }
    }

    const VerifyOptions& options_;
    std::optional<Plan> plan_;
    Expectations expected_{.tables = builtin_cuda_tables(), .index = Index::other};
    Verification result_;
};

}  // namespace

Verification verify_wheel(const VerifyOptions& options) { return Verifier(options).run(); }

}  // namespace relctl
