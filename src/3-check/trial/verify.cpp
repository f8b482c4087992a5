#include "trial/verify.hpp"

#include <fmt/format.h>

#include "artifact/read.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "check/file.hpp"
#include "engine/engines.hpp"
#include "packaging/pythons.hpp"
#include "plan/expectations.hpp"
#include "plan/planner.hpp"
#include "plan/wheel_name.hpp"
#include "trial/steps.hpp"
#include "trial/trial.hpp"

namespace relctl {
namespace {

Trial load_trial(const Candidate::Load& load) {
    if (!load.failure.empty()) return {.result = Trial::Result::failed, .detail = load.failure};
    if (load.obstacle.empty() && !load.system.empty())
        return {.result = Trial::Result::passed, .detail = "on " + load.system};
    return {.detail = load.obstacle};
}

class Verifier {
public:
    explicit Verifier(const VerifyOptions& options) : options_(options) {
        if (!options.recipe.empty()) plan_ = load_plan(options.recipe, {.find_sources = false});
    }

    std::vector<Verification> run() {
        const std::vector<fs::path> files = find_files();
        driver_ = query_driver(plan_ ? plan_->recipe.tables : builtin_cuda_tables());
        const TrialSettings settings = settings_for(files[0].parent_path());
        require_gpu_and_command(settings);
        std::vector<Verification> results;
        std::vector<Candidate> candidates;
        for (const fs::path& file : files) {
            Candidate candidate = check(file);
            results.push_back({.verdict = candidate.verdict, .driver = driver_});
            if (candidate.verdict.ok()) candidates.push_back(std::move(candidate));
        }
        Engines engines(options_.engine);
        for (Candidate& tried : run_trials(std::move(candidates), settings, engines)) {
            finish(tried, settings, *find_first(results, [&](const Verification& each) {
                       return each.verdict.artifact == tried.verdict.artifact;
                   }));
        }
        if (options_.require_gpu) require_each_ran(results);
        return results;
    }

private:
    // Each wheel that has GPU code must have run. Where none has any, one of them must.
    void require_each_ran(const std::vector<Verification>& results) const {
        Strings idle;
        for (const Verification& each : results) {
            if (!each.verdict.ok() || count_of(each.findings, Severity::error) != 0) return;
            const ArtifactFacts& file = *each.verdict.artifact;
            if (each.tested_gpus.empty() && std::ranges::any_of(file.members, &MemberFacts::has_kernels))
                idle.push_back(file.file_name);
        }
        const bool has_any_run =
            std::ranges::any_of(results, [](const Verification& each) { return !each.tested_gpus.empty(); });
        if (has_any_run && idle.empty()) return;
        throw Error(Exit::host,
                    fmt::format("no core{} could run on {} with driver {}",
                                has_any_run ? " of " + join_some(idle) : "", driver_.devices[0].name,
                                driver_.version),
                    "use another GPU or a newer driver, or name only the wheels for this one; without "
                    "--require-gpu, the report says what stood in the way");
    }

    [[nodiscard]] std::vector<fs::path> find_files() const {
        for (const std::string& path : options_.wheels) {
            if (!fs::is_directory(path) && !path.ends_with(".tar.gz") &&
                !WheelName::try_parse(base_name(path)))
                throw Error(Exit::usage, path + " is not named as a wheel is", "name a .whl file");
        }
        return find_artifacts(options_.wheels);
    }

    [[nodiscard]] TrialSettings settings_for(const fs::path& folder) const {
        TrialSettings settings =
            plan_ ? trial_settings(*plan_, folder) : TrialSettings{.outputs = {.out = folder}};
        if (options_.command) {
            settings.test = settings.test.value_or(TestSettings());
            settings.test->command = {"/bin/sh", "-ec", *options_.command};
            settings.test_is_short = true;
        }
        if (options_.cpu) settings.cpu = options_.cpu;
        if (options_.borrow_packages) settings.lender = options_.python.value_or("python3");
        settings.find_links = options_.find_links;
        settings.has_gpu = !driver_.devices.empty();
        // A machine that is rented for its GPU seldom has an engine.
        settings.may_use_host = settings.has_gpu || options_.engine == "auto";
        settings.use_cache = !options_.no_cache;
        settings.jobs = default_jobs();
        return settings;
    }

    void require_gpu_and_command(const TrialSettings& settings) const {
        if (options_.require_gpu && driver_.devices.empty()) {
            throw Error(Exit::host, "no GPU was found, and --require-gpu was given",
                        "run this on a machine with an NVIDIA GPU and its driver");
        }
        if (options_.require_gpu && !settings.test && (!plan_ || plan_->recipe.verify.smoke.empty())) {
            throw Error(Exit::usage, "there is no command to run on the GPU",
                        "pass --command, or a --recipe that has `test` or `verify.smoke`");
        }
    }

    [[nodiscard]] Candidate check(const fs::path& file) const {
        Candidate candidate{.expected = {.tables = builtin_cuda_tables()}};
        const std::optional<WheelName> name = WheelName::try_parse(file.filename().string());
        if (plan_ && name) {
            const WheelSpec* wheel = match_wheel(*plan_, *name);
            if (wheel == nullptr) {
                throw Error(Exit::usage,
                            "the recipe makes no such wheel for this machine: " + name->file_name(),
                            "`relctl plan` lists its wheels");
            }
            candidate.expected = expectations_of(*plan_, *wheel);
            describe_cores(candidate, *plan_, wheel->cores);
        } else if (plan_) {
            candidate.expected = expectations_of(*plan_, map_each(plan_->cores, std::mem_fn(&BuildSpec::id)));
        }
        if (options_.cpu) candidate.expected.cpu_level = cpu_level(options_.cpu);
        // With no recipe, nothing says that the wheel is for PyPI, so its limits and tags do not count.
        Expectations for_check = candidate.expected;
        if (!plan_) for_check.index = Index::other;
        candidate.verdict = check_file(file, for_check);
        if (!candidate.verdict.ok() || !name) return candidate;
        const auto add_cores = [&](const ArtifactFacts& facts, const Expectations& expected) {
            for (const InstalledCore& core : find_cores(facts, expected, plan_))
                candidate.cores.push_back(core.trials.library);
        };
        for (const Verdict& build : candidate.verdict.builds)
            add_cores(*build.artifact, candidate.expected.of_build(*build.artifact));
        if (!candidate.facts().is_merged()) add_cores(candidate.facts(), candidate.expected);
        return candidate;
    }

    void finish(Candidate& candidate, const TrialSettings& settings, Verification& result) const {
        result.verdict = candidate.verdict;
        if (!candidate.facts().wheel_name) return;
        if (!result.verdict.trials.empty())
            result.versions =
                versions_of_note(result.verdict.trials[0].python, result.verdict.trials[0].packages);
        if (candidate.facts().is_merged()) {
            finish_builds(candidate, settings, result);
            return;
        }
        std::vector<InstalledCore> cores = find_cores(candidate.facts(), candidate.expected, plan_);
        for (InstalledCore& core : cores) core.trials.load = load_trial(candidate.loads[core.trials.library]);
        if (result.verdict.ok()) {
            run_smoke_tests(std::move(cores), candidate, settings, options_, result);
        } else {
            result.cores = map_each(cores, std::mem_fn(&InstalledCore::trials));
        }
    }

    void finish_builds(Candidate& wheel, const TrialSettings& settings, Verification& result) const {
        for (Candidate& build : wheel.builds) {
            const MergedBuild& entry = *build.facts().build;
            if (options_.python && build.facts().merged->differ_in("python") &&
                entry.abi_tag != abi_tag(host_place(*open_host(), *options_.python).python))
                continue;
            Verification own{.driver = driver_};
            finish(build, settings, own);
            for (const CoreTrials& core : own.cores)
                result.cores.emplace_back(core).tag =
                    entry.id + (own.cores.size() > 1 ? " " + base_name(core.library) : "");
            for (const Finding& each : own.findings)
                result.findings.emplace_back(each).message += " (in " + entry.id + ")";
            append(result.verdict.unproven, own.verdict.unproven);
            append(result.tested_gpus, own.tested_gpus);
            append(result.untested_gpus, own.untested_gpus);
        }
        sort_unique(result.verdict.unproven);
        sort_unique(result.tested_gpus);
        sort_unique(result.untested_gpus);
    }

    const VerifyOptions& options_;
    std::optional<Plan> plan_;
    Driver driver_;
};

}  // namespace

Environment versions_of_note(const std::string& python, const std::map<std::string, std::string>& packages) {
    Environment versions{{"python", python}};
    for (const auto& [name, version] : packages) {
        if (matches_any({"torch", "jax", "cupy*", "numpy", "triton"}, name)) versions[name] = version;
    }
    return versions;
}

std::vector<Verification> verify_wheels(const VerifyOptions& options) { return Verifier(options).run(); }

}  // namespace relctl
