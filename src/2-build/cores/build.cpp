#include "cores/build.hpp"

#include <fmt/format.h>
#include <set>

#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "compile/core_build.hpp"
#include "compile/job_calls.hpp"
#include "cores/built_tags.hpp"
#include "cores/folder.hpp"
#include "stages/disk_store.hpp"

namespace relctl {
namespace {

// Enough to fill any job budget, without a container open for each of hundreds of builds.
constexpr std::size_t most_cores_at_once = 16;

constexpr int most_rounds = 5;

// An own build often waits for another's stages, but it also runs programs that take no turns, such as CMake.
constexpr unsigned own_builds_for_each_job = 3;
constexpr unsigned most_own_builds_at_once = 8;

// The others have all the processors to themselves. A timeout should not run out while other cores compile,
// and what sccache is handed directly takes no turn.
bool takes_turns(const Sandbox& sandbox) {
    const BuildSpec& core = sandbox.core();
    return takes_calls(sandbox) && !core.environment.timeout_seconds && !core.environment.uses_sccache;
}

class Run {
public:
    Run(const Plan& plan, const BuildOptions& options, Engines& engines)
        : first_plan_(plan), plan_(plan), options_(options), engines_(engines) {}

    // A core's tags may change the plan, and with it which of the others are needed, and under which Python.
    BuiltCores build_all(const std::vector<const BuildSpec*>& cores, const PlanOptions& plan_options) {
        const Strings wanted = map_each(cores, [](const BuildSpec* core) { return core->id; });
        for (const std::string& id : wanted) pool_.forecast.expect(id);
        std::map<std::string, Json> done;  // The settings of each.
        const BuildSpec* first = core_that_shows_tags(first_plan_, cores);
        for (std::vector<const BuildSpec*> pending = first != nullptr ? std::vector{first} : cores;
             !pending.empty();) {
            build(pending);
            for (const BuildSpec* core : pending) done[core->id] = settings_of(*core);
            plan_ = plan_by_built_tags(first_plan_, plan_options, options_.cores,
                                       map_each(done, [](const auto& each) { return each.first; }))
                        .value_or(first_plan_);
            pending.clear();
            for (const BuildSpec& core : plan_.cores) {
                if (std::ranges::contains(wanted, core.id) &&
                    (!done.contains(core.id) || done[core.id] != settings_of(core)))
                    pending.push_back(&core);
            }
            if (++rounds_ == most_rounds) break;  // The gate then names those that are not as planned.
        }
        std::vector<BuiltCore> built;
        for (const BuildSpec& core : plan_.cores) {
            if (built_.contains(core.id)) built.push_back(built_.at(core.id));
        }
        return {.plan = plan_, .cores = built, .time = pool_.account()};
    }

private:
    void build(const std::vector<const BuildSpec*>& cores) {
        // Every image is checked first: a wrong toolkit should not wait behind an hour of compiling.
        std::vector<std::unique_ptr<Sandbox>> shared;
        std::vector<std::unique_ptr<Sandbox>> alone;
        for (const BuildSpec* core : cores) {
            if (core->cell.contains("python") && core->cell.at("python") != core->environment.python) {
                say(fmt::format("{}: using Python {}, the oldest that its abi3 wheel serves", core->id,
                                core->environment.python.value_or("")));
            }
            attempt(*core, [&] {
                require_replaceable(options_.cores / core->id);
                auto sandbox = std::make_unique<Sandbox>(*core, plan_, sources_, engines_, options_);
                (takes_turns(*sandbox) || core->environment.docker_host ? shared : alone)
                    .push_back(std::move(sandbox));
            });
        }
        if (std::ranges::contains(problems(), Exit::usage, &Problem::exit)) throw Error(problems());

        Budget own_builds(std::min(options_.jobs == 1 ? 1 : options_.jobs * own_builds_for_each_job,
                                   most_own_builds_at_once));
        parallel_for(shared.size(), most_cores_at_once, [&](std::size_t index) {
            const BuildSpec& core = shared[index]->core();
            const Budget::Claim claim(own_builds,
                                      core.own_build() != nullptr && !core.environment.docker_host ? 1 : 0);
            throw_if_interrupted();
            build_one(std::move(shared[index]));
        });
        for (std::unique_ptr<Sandbox>& sandbox : alone) build_one(std::move(sandbox));
        if (!problems_.empty()) throw Error(problems());
    }

    [[nodiscard]] std::vector<Problem> problems() const {
        return map_each(problems_, [](const auto& each) { return each.second; });
    }

    void attempt(const BuildSpec& core, const std::function<void()>& work) {
        try {
            work();
        } catch (...) {
            throw_if_interrupted();
            const Error error = current_error();
            const std::scoped_lock lock(mutex_);
            for (Problem problem : error.problems()) {
                // A lack that all cores share, such as an engine, is told once.
                if (!told_.insert(problem.message).second) continue;
                const bool names_core =
                    problem.message.starts_with(core.id + ": ") || problem.message.starts_with(core.id + " ");
                if (!names_core) problem.message.insert(0, core.id + ": ");
                problems_.emplace(&core, std::move(problem));
            }
        }
    }

    // Its scratch folder goes as soon as it is done.
    void build_one(std::unique_ptr<Sandbox> sandbox) {
        const BuildSpec& core = sandbox->core();
        attempt(core, [&] {
            const Stopwatch watch;
            BuildOutput output = core_build(*sandbox, sources_, options_)->run(pool_);
            const bool was_cached = output.was_cached;
            write_core_folder(core, plan_.recipe, *sandbox, std::move(output), options_.cores);
            say(was_cached ? core.id + ": up to date, from the cache"
                           : fmt::format("{}: built in {:.1f} s", core.id, watch.seconds()));
            const std::scoped_lock lock(mutex_);
            built_[core.id] = {.id = core.id,
                               .folder = options_.cores / core.id,
                               .was_cached = was_cached,
                               .seconds = watch.seconds()};
        });
        pool_.forecast.finish(core.id);
    }

    const Plan& first_plan_;
    Plan plan_;
    const BuildOptions& options_;
    Engines& engines_;
    int rounds_ = 0;
    const ProjectSources sources_ = ProjectSources::of(first_plan_, options_.out);
    Pool pool_{sources_.root, options_.jobs, std::make_unique<DiskStore>(options_.use_cache),
               options_.use_cache};
    std::mutex mutex_;
    std::multimap<const BuildSpec*, Problem> problems_;  // In the plan's order.
    std::set<std::string> told_;
    std::map<std::string, BuiltCore> built_;
};

}  // namespace

BuiltCores build_cores(const Plan& plan, const PlanOptions& plan_options,
                       const std::vector<const BuildSpec*>& cores, const BuildOptions& options,
                       Engines& engines) {
    return Run(plan, options, engines).build_all(cores, plan_options);
}

void prepare_core(const Plan& plan, const BuildSpec& core, const BuildOptions& options, Engines& engines,
                  const std::function<void(const Sandbox&, const Job&)>& use) {
    const ProjectSources sources = ProjectSources::of(plan, options.out);
    Sandbox sandbox(core, plan, sources, engines, options);
    Job job = sandbox.job();
    // A container engine gets the builder with the first job that it runs.
    job.arguments = {"/bin/sh", "-c", ":"};
    std::ignore = sandbox.engine().run(job);
    core_build(sandbox, sources, options)->prepare([&](const Job& build) { use(sandbox, build); });
}

}  // namespace relctl
