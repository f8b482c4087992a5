#include "trial/trial.hpp"

#include <set>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "compile/project_sources.hpp"
#include "compile/python_requirements.hpp"
#include "rules/trials.hpp"
#include "toolchain/index_settings.hpp"
#include "toolchain/system.hpp"
#include "trial/builds.hpp"
#include "trial/packages.hpp"
#include "trial/pins.hpp"
#include "trial/steps.hpp"
#include "trial/wheel_trial.hpp"

namespace relctl {
namespace {

std::string without_python(const std::string& message) {
    const auto [before, after] = split_once(message, "under Python ");
    return before + split_once(after, ":").second;
}

// This one, or one that can be emulated.
std::optional<std::string> machine_to_try(const Verdict& wheel) {
    std::optional<std::string> foreign;
    for (const std::string& tag : wheel.claimed) {
        const std::string machine = tag.starts_with("musl") ? "" : linux_machine(tag).value_or("");
        if (tag == "any" || machine == host_machine()) return host_machine();
        if (can_emulate(machine)) foreign = machine;
    }
    return foreign;
}

class Trials {
public:
    Trials(std::vector<Candidate>& candidates, const TrialSettings& settings, Engines& engines)
        : candidates_(candidates), settings_(settings), engines_(engines) {
        if (settings.test) test_.emplace(settings);
    }

    void run() {
        for (Candidate& candidate : candidates_) plan_tasks(candidate);
        for (const auto& [candidate, why] : out_of_reach_) add_out_of_reach(*candidate, why);
        parallel_for(tasks_.size(), settings_.jobs, [&](std::size_t index) {
            Task& task = tasks_[index];
            task.result.run_step(task.step, task.action, [&] { task.work(task.result); });
        });
        for (const Task& task : tasks_) record(task.result, *task.candidate);
        for (Candidate& candidate : candidates_) {
            for (Candidate& build : candidate.builds) conclude(build);
            gather_builds(candidate);
            conclude(candidate);
        }
    }

private:
    struct Task {
        Candidate* candidate = nullptr;
        std::string step;
        std::string action;
        std::function<void(TrialResult&)> work;
        TrialResult result;
    };

    void plan_tasks(Candidate& candidate) {
        if (candidate.expected.index == Index::pypi && settings_.lender) {
            candidate.verdict.unproven.push_back(
                {"that PyPI's validators accept it", "--borrow-packages was given"});
        } else if (candidate.expected.index == Index::pypi) {
            tasks_.push_back({&candidate, "validators", "run PyPI's validators", [&](TrialResult& result) {
                                  run_validators(candidate.facts(), result.findings);
                              }});
        }
        if (!candidate.facts().wheel_name) return;
        if (settings_.plan != nullptr && fs::is_directory(settings_.plan->recipe.source)) {
            if (!sources_) sources_ = list_sources(settings_.plan->recipe.source, settings_.outputs).files;
            candidate.sources = *sources_;
            tasks_.push_back({&candidate, "files", "compare it with the sources",
                              [&](TrialResult& result) { check_left_out(candidate, result.findings); }});
        }
        candidate.dependencies_from.find_links = joined(settings_.find_links, sibling_folders(candidate));
        // With no recipe, nothing says that the wheel is for PyPI.
        candidate.dependencies_from.is_only_pypi =
            candidate.expected.has_recipe && candidate.expected.index == Index::pypi;
        split_into_builds(candidate, settings_);
        for (Candidate& build : candidate.builds) plan_installations(build);
        if (!candidate.facts().is_merged()) plan_installations(candidate);
    }

    void plan_installations(Candidate& candidate) {
        std::vector<Strings> pythons = pythons_to_try(candidate.facts());
        const std::optional<std::string> machine = machine_to_try(candidate.verdict);
        if (!machine || pythons.empty()) {
            out_of_reach_.emplace_back(&candidate, machine ? "relctl has no Python for its tags"
                                                           : "it is for " + candidate.verdict.claimed.at(0));
            return;
        }
        if (settings_.lender) pythons.resize(1);
        for (const Strings& choices : pythons) {
            const WheelTrial trial{.candidate = candidate,
                                   .settings = settings_,
                                   .test = test_ ? &*test_ : nullptr,
                                   .pythons = choices,
                                   .machine = *machine,
                                   .is_first = &choices == pythons.data()};
            tasks_.push_back({&candidate, "install", "try it under Python " + choices[0],
                              [this, trial](TrialResult& result) { try_wheel(trial, result); }});
        }
    }

    // `verify` may be given a folder that also has wheels for other systems.
    void add_out_of_reach(Candidate& candidate, const std::string& why) const {
        if (settings_.is_release || !std::ranges::contains(tasks_, "install", &Task::step)) {
            candidate.verdict.findings.push_back(
                {.rule = &rule::untried,
                 .path = "install",
                 .message = "relctl could not try it here: " + why,
                 .hint = "try it on such a machine, or waive `untried` with a reason"});
        } else {
            candidate.verdict.unproven.push_back(
                {.what = "that it installs and imports", .why = why, .cause = Unproven::Cause::not_tried});
        }
    }

    void try_wheel(const WheelTrial& trial, TrialResult& result) {
        // What runs on this machine depends on all that is on it.
        const bool is_sealed = !settings_.lender && !(settings_.has_gpu && test_) && !engines_.is_host();
        const bool uses_index = trial.candidate.facts().metadata().value().first("Requires-Dist") || test_ ||
                                !trial.candidate.left_to_system.empty();
        const std::string key = key_of(trial);
        if (std::optional<TrialResult> pass =
                is_sealed && settings_.use_cache ? load_pass(key, uses_index) : std::nullopt) {
            result = std::move(*pass);
            return;
        }
        Engine& chosen = engine();
        trial.run(chosen, result);
        if (is_sealed && chosen.is_isolated()) save_pass(key, result);
    }

    Engine& engine() {
        try {
            return settings_.lender ? host_.get() : engines_.get();
        } catch (const Error&) {
            if (!settings_.may_use_host) throw;
            return host_.get();
        }
    }

    // Other projects of the same run, which it may require and which no index has yet.
    [[nodiscard]] Strings sibling_folders(const Candidate& candidate) const {
        Strings folders;
        for (const Candidate& other : candidates_) {
            const std::optional<WheelName>& name = other.facts().wheel_name;
            if (name && name->project != candidate.facts().wheel_name.value().project)
                folders.push_back(fs::absolute(other.facts().path).parent_path().string());
        }
        sort_unique(folders);
        return folders;
    }

    std::string hash_of(const fs::path& file) {
        const std::scoped_lock lock(mutex_);
        std::string& hash = hashes_[file];
        if (hash.empty()) hash = sha256_of_file(file);
        return hash;
    }

    std::string key_of(const WheelTrial& trial) {
        const Candidate& candidate = trial.candidate;
        Strings links;
        for (const std::string& folder : candidate.dependencies_from.find_links) {
            for (const std::string& name :
                 joined(expand_glob(folder, "*.whl"), expand_glob(folder, "*.tar.gz")))
                links.push_back(hash_of(fs::path(folder) / name));
        }
        sort_unique(links);
        const TorchSource& torch = candidate.dependencies_from.torch;
        const MergedBuild* build = candidate.facts().build;
        // Any change to relctl may change how it judges.
        return sha256(to_text({hash_of("/proc/self/exe"), index_digest(), candidate.facts().file_name,
                               hash_of(candidate.facts().path), build != nullptr ? build->id : "",
                               trial.pythons, trial.is_first, candidate.cores, candidate.left_to_system,
                               candidate.system_packages, candidate.users_torch.value_or(""),
                               modules_left_out(candidate.facts(), candidate.sources), links,
                               candidate.dependencies_from.is_only_pypi, torch.index.value_or(""),
                               torch.cuda_on_own_index.value_or(Version{}).text(), settings_.cpu.value_or(""),
                               test_ ? test_->digest() : ""}));
    }

    static void conclude(Candidate& candidate) {
        Verdict& verdict = candidate.verdict;
        const bool all_load =
            !candidate.loads.empty() && std::ranges::all_of(candidate.loads, [](const auto& each) {
                return !each.second.system.empty();
            });
        if (all_load) std::erase_if(verdict.unproven, std::mem_fn(&Unproven::is_shown_by_loading));
        apply_waivers(verdict.findings, candidate.expected.waivers);
        // Each Python meets the same faults.
        std::set<std::tuple<const Rule*, std::string, std::string>> told;
        std::erase_if(verdict.findings, [&](const Finding& each) {
            return !candidate.facts().is_merged() &&
                   !told.emplace(each.rule, each.path, without_python(each.message)).second;
        });
        for (const Finding& finding : verdict.findings) {
            if (finding.rule != &rule::untried || finding.waived.empty()) continue;
            const bool is_whole = finding.path == "install" || finding.path == "import";
            verdict.unproven.push_back(
                {.what = "the step " + finding.path,
                 .why = "it was waived",
                 .cause = is_whole ? Unproven::Cause::not_tried : Unproven::Cause::other});
        }
        sort_unique(verdict.unproven);
    }

    static void record(const TrialResult& result, Candidate& candidate) {
        append(candidate.verdict.findings, result.findings.all);
        append(candidate.verdict.unproven, result.findings.unproven);
        append(candidate.verdict.trials, result.tried);
        candidate.test_ran_on_gpu |= result.test_ran_on_gpu;
        for (const auto& [binary, load] : result.loads) {
            // The worst stands.
            if (const auto [known, is_new] = candidate.loads.emplace(binary, load);
                !is_new && known->second.failure.empty() && load.system.empty())
                known->second = load;
        }
    }

    std::vector<Candidate>& candidates_;
    const TrialSettings& settings_;
    Engines& engines_;
    Engines host_{"host"};
    std::optional<ProjectTest> test_;
    std::optional<Strings> sources_;
    std::vector<Task> tasks_;
    std::vector<std::pair<Candidate*, std::string>> out_of_reach_;
    std::mutex mutex_;
    std::map<fs::path, std::string> hashes_;
};

}  // namespace

std::vector<Candidate> run_trials(std::vector<Candidate> candidates, const TrialSettings& settings,
                                  Engines& engines) {
    Trials(candidates, settings, engines).run();
    return candidates;
}

TrialSettings trial_settings(const Plan& plan, const fs::path& out) {
    return {.plan = &plan,
            .outputs = ProjectSources::of(plan, out).outputs,
            .test = plan.recipe.test,
            .cpu = plan.recipe.support.cpu};
}

void describe_cores(Candidate& candidate, const Plan& plan, const Strings& core_ids) {
    candidate.left_to_system = plan.recipe.wheel.external;
    for (const std::string& id : core_ids) {
        const BuildSpec& core = plan.core(id);
        append(candidate.left_to_system, core.placement.external);
        if (!core.placement.external.empty()) append(candidate.system_packages, core.environment.packages);
        if (core.environment.torch || core.environment.torch_index)
            candidate.dependencies_from.torch = torch_source(core);
        const bool leaves_torch = matches_any(candidate.left_to_system, "libtorch.so") ||
                                  (core.environment.torch && !core.placement.derives_requirements);
        if (leaves_torch) candidate.users_torch = torch_requirement_of(core);
    }
}

}  // namespace relctl
