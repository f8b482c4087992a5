#include "trial/trial.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/interrupt.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "compile/project_sources.hpp"
#include "compile/python_requirements.hpp"
#include "packaging/pythons.hpp"
#include "toolchain/python.hpp"
#include "toolchain/system.hpp"
#include "trial/left_out.hpp"
#include "trial/passes.hpp"
#include "trial/pins.hpp"
#include "trial/validators.hpp"
#include "trial/wheel_trial.hpp"

namespace relctl {
namespace {

std::string reason_of(const Error& error) {
    // uv wraps its reason over several lines, and adds advice on flags of its own.
    const Strings words = split(split_once(error.problems()[0].output, "hint:").first, " \n");
    return error.what() + (words.empty() ? "" : ": " + join(words, " "));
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
        parallel_for(tasks_.size(), settings_.jobs, [&](std::size_t index) { perform(tasks_[index]); });
        for (const Task& task : tasks_) record(task.result, *task.candidate);
        for (const Candidate& candidate : candidates_) {
            const bool all_load =
                !candidate.loads.empty() && std::ranges::all_of(candidate.loads, [](const auto& each) {
                    return !each.second.system.empty();
                });
            if (all_load)
                std::erase_if(candidate.verdict->unproven, std::mem_fn(&Unproven::is_shown_by_loading));
            sort_unique(candidate.verdict->unproven);
            apply_waivers(candidate.verdict->findings, candidate.expected.waivers);
        }
    }

private:
    struct Task {
        Candidate* candidate = nullptr;
        std::string claim;  // What stays unproven if it cannot be done.
        std::function<void(TrialResult&)> work;
        TrialResult result;
    };

    void plan_tasks(Candidate& candidate) {
        if (candidate.expected.index == Index::pypi) {
            tasks_.push_back({&candidate, "that PyPI's validators accept it", [&](TrialResult& result) {
                                  run_validators(
                                      candidate.facts(), [&] { return python_for_tools(); }, result.findings);
                              }});
        }
        if (!candidate.facts().wheel_name) return;
        if (settings_.plan != nullptr && fs::is_directory(settings_.plan->recipe.source)) {
            if (!sources_) sources_ = list_sources(settings_.plan->recipe.source, settings_.outputs).files;
            tasks_.push_back({&candidate, "that it has all its files", [&](TrialResult& result) {
                                  check_left_out(candidate, *sources_, result.findings);
                              }});
        }
        Strings pythons = pythons_to_try(candidate.facts());
        const std::optional<std::string> machine = machine_to_try(*candidate.verdict);
        if (!machine || pythons.empty()) {
            candidate.verdict->unproven.push_back(
                {"that it installs and imports", machine ? "relctl has no Python for its tags"
                                                         : "it is for " + candidate.verdict->claimed.at(0)});
            return;
        }
        if (settings_.lender) pythons.resize(1);
        for (const std::string& python : pythons) {
            const WheelTrial trial{.candidate = candidate,
                                   .settings = settings_,
                                   .test = test_ ? &*test_ : nullptr,
                                   .python = python,
                                   .machine = *machine,
                                   .is_first = python == pythons[0],
                                   .find_links = joined(settings_.find_links, sibling_folders(candidate))};
            tasks_.push_back({&candidate, fmt::format("that it works under Python {}", python),
                              [this, trial](TrialResult& result) { try_wheel(trial, result); }});
        }
    }

    static void perform(Task& task) {
        try {
            task.work(task.result);
        } catch (const Error& error) {
            throw_if_interrupted();
            task.result.findings.unproven.push_back({task.claim, reason_of(error)});
        }
    }

    void try_wheel(const WheelTrial& trial, TrialResult& result) {
        // What runs on this machine depends on all that is on it.
        const bool is_sealed = !settings_.lender && !(settings_.has_gpu && test_) && !engines_.is_host();
        const std::string key = key_of(trial);
        if (std::optional<TrialResult> pass =
                is_sealed && settings_.use_cache ? load_pass(key) : std::nullopt) {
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

    HostPython python_for_tools() {
        if (!engine().is_isolated()) return host_python(engine(), std::nullopt);
        return {.program = obtain_system({{2, 28}}, default_python).root / system_python,
                .identity = default_python + host_machine(),
                .is_builders = true};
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
        for (const std::string& folder : trial.find_links) {
            for (const std::string& name : expand_glob(folder, "*.whl"))
                links.push_back(hash_of(fs::path(folder) / name));
        }
        sort_unique(links);
        return sha256(
            to_text({RELCTL_VERSION, system_digest(), embedded_files().at("python/trial_probe.py"),
                     candidate.facts().file_name, hash_of(candidate.facts().path), trial.python,
                     candidate.cores, candidate.left_to_system, links, candidate.torch.index.value_or(""),
                     candidate.torch.cuda_on_own_index.value_or(Version{}).text(), settings_.cpu.value_or(""),
                     find_qemu().has_value(), test_ ? test_->digest() : ""}));
    }

    static void record(const TrialResult& result, Candidate& candidate) {
        append(candidate.verdict->findings, result.findings.all);
        append(candidate.verdict->unproven, result.findings.unproven);
        append(candidate.verdict->trials, result.tried);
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
    std::mutex mutex_;
    std::map<fs::path, std::string> hashes_;
};

}  // namespace

void run_trials(std::vector<Candidate>& candidates, const TrialSettings& settings, Engines& engines) {
    Trials(candidates, settings, engines).run();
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
        if (core.environment.torch || core.environment.torch_index) candidate.torch = torch_source(core);
    }
}

}  // namespace relctl
