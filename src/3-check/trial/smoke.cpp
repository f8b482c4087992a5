
#include <fmt/format.h>

#include "artifact/builds.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "engine/engines.hpp"
#include "gpu/catalog.hpp"
#include "rules/trials.hpp"
#include "toolchain/python.hpp"
#include "trial/builds.hpp"
#include "trial/installation.hpp"
#include "trial/pins.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

using Result = Trial::Result;

constexpr int default_timeout = 1800;

// The command gets this process's variables, but for those that lead to another Python or its packages.
Environment with_users_variables(Environment variables) {
    for (const auto& variable : own_environment()) {
        if (!matches_any(
                split("PATH VIRTUAL_ENV PYTHONHOME PYTHONPATH PIP_TARGET PIP_PREFIX PIP_ROOT PIP_PYTHON "
                      "PIP_USER PIP_REQUIRE_VIRTUALENV UV_SYSTEM_PYTHON UV_PYTHON LD_LIBRARY_PATH"),
                variable.first))
            variables.insert(variable);
    }
    return variables;
}

class SmokeTests {
public:
    SmokeTests(const Candidate& candidate, const TrialSettings& settings, const VerifyOptions& options,
               Verification& result)
        : candidate_(candidate), settings_(settings), options_(options), result_(result) {}

    void run(std::vector<InstalledCore>& cores) {
        const bool has_gpu = !result_.driver.devices.empty();
        const bool can_run =
            has_gpu || cores.empty() ||
            std::ranges::any_of(cores, [](const InstalledCore& core) { return core.groups.empty(); });
        const ArtifactFacts& wheel = *result_.verdict.artifact;
        const std::string machine =
            linux_machine(wheel.wheel_name.value().platforms[0]).value_or(host_machine());
        if (!smoke().empty() && machine != host_machine()) {
            result_.verdict.unproven.push_back({"that it passes the smoke command", "it is for " + machine});
            result_.cores = map_each(cores, std::mem_fn(&InstalledCore::trials));
            return;
        }
        if (!smoke().empty() && can_run) install();
        for (InstalledCore& core : cores) {
            run_core(core);
            core.trials.ran_on_gpu |= candidate_.test_ran_on_gpu && !core.groups.empty() &&
                                      fit_gpu(core.groups, gpu(), expected_.tables).runs();
            result_.cores.push_back(core.trials);
        }
        if (cores.empty() && !smoke().empty()) run_without_cores();
        for (const CoreTrials& core : result_.cores) {
            if (!smoke().empty() && core.native.result == Result::not_tested)
                result_.verdict.unproven.push_back(
                    {.what = "that " + core.tag + " passes the smoke command",
                     .why = core.native.detail,
                     .cause = has_gpu ? Unproven::Cause::other : Unproven::Cause::no_gpu});
        }
        apply_waivers(result_.findings, expected_.waivers);
        list_gpus();
    }

private:
    [[nodiscard]] Strings smoke() const { return plan_ != nullptr ? plan_->recipe.verify.smoke : Strings(); }

    [[nodiscard]] std::string python_for(const ArtifactFacts& wheel) const {
        if (options_.python || settings_.lender) return options_.python.value_or("python3");
        const std::vector<Strings> pythons = pythons_to_try(wheel);
        return pythons.empty()
                   ? "python3"
                   : python_on_host(pythons[0].back(), wheel.wheel_name.value().abis[0] == "none");
    }

    void install() {
        say("installing " + candidate_.facts().file_name + " for the smoke command");
        const WorkFolder work("wheel");
        const ArtifactFacts wheel = as_plain_wheel(candidate_.facts(), work.path());
        const Place place = host_place(*host_, python_for(wheel));
        Solution solution{.resolver = {.program = place.program,
                                       .python = place.python,
                                       .machine = host_machine(),
                                       .glibc = std::max(usual_glibc(), glibc_level_of(result_.verdict)),
                                       .sources = candidate_.dependencies_from}};
        if (!settings_.lender)
            solution = highest_solutions(wheel, solution.resolver, *host_, torch_pin_of(wheel)).front();
        Installation& installation = installation_.emplace(place, solution.resolver);
        installation.install(solution.pins);
        if (const std::optional<std::string> complaint = installation.install_wheel(wheel.path)) {
            throw Error(Exit::host, wheel.file_name + " could not be installed",
                        "for another Python's wheel, name that with --python", *complaint);
        }
        if (settings_.lender) installation.borrow_packages();
        lead_to_build(wheel, installation);
        result_.versions = versions_of_note(place.python, installed_versions(installation.site_packages()));
    }

    // `mode` is set for that child alone, and whatever our own environment says of JIT is undone.
    [[nodiscard]] Trial run_smoke(const InstalledCore& core, const std::string& mode) {
        Installation& installation = installation_.value();
        Environment variables{
            {"RELCTL_CORE", core.trials.tag},
            {"RELCTL_CORE_LIBRARY",
             (installation.site_packages() / installed_path(core.trials.library)).string()},
            {"CUDA_FORCE_PTX_JIT", "0"},
            {"CUDA_FORCE_JIT", "0"},
            {"CUDA_DISABLE_PTX_JIT", "0"},
            {"CUDA_CACHE_DISABLE", "0"},
            {"CUDA_CACHE_PATH", (installation.scratch() / ("jit-" + core.trials.tag + mode)).string()}};
        if (!mode.empty()) variables[mode] = "1";
        const Recipe& recipe = plan_->recipe;
        if (recipe.wheel.loader) variables[recipe.wheel.loader->variable] = core.trials.tag;
        show_status(fmt::format("{}: smoke command {}", core.trials.tag, mode));
        const Stopwatch watch;
        const Outcome outcome =
            installation.run({.arguments = recipe.verify.smoke,
                              .timeout_seconds = recipe.verify.timeout_seconds.value_or(default_timeout),
                              .variables = with_users_variables(variables)});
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

    void run_core(InstalledCore& core) {
        CoreTrials& trials = core.trials;
        if (core.groups.empty()) {
            trials.jit = {.result = Result::not_applicable, .detail = "it has no GPU code"};
        }
        if (smoke().empty() || (!core.groups.empty() && result_.driver.devices.empty())) {
            trials.native.detail = smoke().empty() ? "there is no smoke command" : "there is no GPU";
        } else if (core.groups.empty()) {
            trials.native = run_smoke(core, "");
            if (trials.native.failed()) fail_smoke(core, "");
        } else {
            run_on_gpu(core);
        }
    }

    // A pure wheel leaves it to its loader to build a core.
    void run_without_cores() {
        const bool wants_gpu = plan_->recipe.wheel.loader && plan_->recipe.wheel.loader->ships_sources;
        InstalledCore core{
            .trials = {.tag = wants_gpu ? "local" : "", .native = {.detail = "there is no GPU"}}};
        if (!wants_gpu || !result_.driver.devices.empty()) {
            core.trials.native = run_smoke(core, "");
        }
        if (core.trials.native.failed()) fail_smoke(core, "");
        core.trials.ran_on_gpu = wants_gpu && !result_.driver.devices.empty();
        result_.cores.push_back(core.trials);
    }

    void run_on_gpu(InstalledCore& core) {
        CoreTrials& trials = core.trials;
        const GpuFit fit = fit_gpu(core.groups, gpu(), expected_.tables);
        trials.predicted = std::string(1, static_cast<char>(fit.grade));
        const int floor = std::max(fit.need.driver, cubin_driver(expected_.tables, compiler_of(core.groups)));
        if (floor > result_.driver.branch) {
            trials.native.detail = fmt::format("it needs driver {}", floor);
            return;
        }
        trials.native = run_smoke(core, "");
        const GpuFit jit = fit_gpu(without_cubins(core.groups), gpu(), expected_.tables);
        if (options_.skip_jit) {
            trials.jit.detail = "--no-jit was given";
        } else if (!jit.runs() || jit.need.driver > result_.driver.branch) {
            trials.jit = {.result = Result::not_applicable, .detail = "no PTX fits this GPU and driver"};
        } else {
            trials.jit = run_smoke(core, "CUDA_FORCE_PTX_JIT");
            if (trials.jit.passed()) {
                trials.cached_jit_seconds = run_smoke(core, "CUDA_FORCE_PTX_JIT").seconds;
            }
        }
        // Only a run with JIT switched off tells native code from PTX, and only a forced one tells A from C.
        const bool is_native = trials.native.passed() && run_smoke(core, "CUDA_DISABLE_PTX_JIT").passed();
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
                 fmt::format("should have grade {} {}, but behaved as grade {}", trials.predicted, where,
                             trials.observed),
                 "check that the smoke command launches this core's kernels; if it does, please report this");
        }
    }

    void list_gpus() {
        const bool ran = std::ranges::any_of(result_.cores, &CoreTrials::ran_on_gpu);
        if (ran) result_.tested_gpus.push_back(gpu_title(gpu()));
        for (const Gpu& promised : result_.verdict.promised) {
            if ((!ran || promised.id() != gpu().id()) &&
                !std::ranges::contains(result_.untested_gpus, gpu_title(promised))) {
                result_.untested_gpus.push_back(gpu_title(promised));
            }
        }
    }

    const Candidate& candidate_;
    const TrialSettings& settings_;
    const VerifyOptions& options_;
    Verification& result_;
    const Plan* plan_ = settings_.plan;
    const Expectations& expected_ = candidate_.expected;
    const std::unique_ptr<Engine> host_ = open_host();
    std::optional<Installation> installation_;
};

}  // namespace

void run_smoke_tests(std::vector<InstalledCore> cores, const Candidate& candidate,
                     const TrialSettings& settings, const VerifyOptions& options, Verification& result) {
    SmokeTests(candidate, settings, options, result).run(cores);
}

}  // namespace relctl
