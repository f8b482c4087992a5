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
#include "cores/early_questions.hpp"
#include "cores/folder.hpp"
#include "cores/older_torch.hpp"
#include "recipe/recipe_file.hpp"
#include "remote/saved_stages.hpp"
#include "remote/shared_store.hpp"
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
    Run(const Plan& plan, const BuildOptions& options, Engines& engines, Pool& pool)
        : first_plan_(plan), plan_(plan), options_(options), engines_(engines), pool_(pool) {}

    void run_shard(const std::vector<const BuildSpec*>& cores) {
        Shard& shard = *pool_.shard;
        std::set<std::string> surveyed;
        for (const BuildSpec* core : cores) {
            shard.add_core(core->id, core->environment.python.value_or(""),
                           core->environment.torch.value_or(Torch()).version.text());
            if (core->environment.uses_sccache) {
                throw Error(
                    Exit::usage,
                    core->id + " has a `launcher`, so relctl cannot divide its compiling among shards",
                    "remove `launcher`, or build without --shard");
            }
        }
        for (const BuildSpec* core : cores) {
            const std::string family = call_family(*core);
            if (!surveyed.insert(family).second || survey(*core)) continue;
            // It may have stopped at a program of its own, such as one that writes the kernels.
            const std::size_t seen = shard.kernel_files();
            shard.set_needs_host_code(family, true);
            survey(*core);
            shard.set_needs_host_code(family, shard.kernel_files() > seen);
        }
        shard.deal();
        for (const BuildSpec* core : cores) pool_.forecast.expect(core->id);
        for_each_sandbox(cores, [&](Sandbox& sandbox) {
            const std::string& id = sandbox.core().id;
            if (!takes_calls(sandbox)) {
                warn(id +
                     " is left to the run without --shard: relctl cannot take over its compiler calls on "
                     "this engine");
            } else if (!core_build(sandbox, sources_, options_)->run_shard(pool_)) {
                say(id +
                    ": its build cannot go on with the empty objects that a shard gives it; the run without "
                    "--shard compiles the rest");
            }
        });
    }

    [[nodiscard]] bool reused_a_core() const {
        return std::ranges::any_of(built_, [](const auto& each) { return each.second.was_cached; });
    }

    // A core's tags may change the plan, and with it which of the others are needed, and under which Python.
    BuiltCores build_all(const std::vector<const BuildSpec*>& cores, const PlanOptions& plan_options) {
        const Strings wanted = map_each(cores, [](const BuildSpec* core) { return core->id; });
        for (const BuildSpec* core : cores) {
            pool_.forecast.expect(core->id);
            // The recipe does not show this name.
            if (core->tag == only_core)
                say(fmt::format("{} is the build for {}", core->id, cell_text(core->cell)));
        }
        std::map<std::string, Json> done;  // The settings of each.
        const BuildSpec* first = core_that_shows_tags(first_plan_, cores);
        for (std::vector<const BuildSpec*> pending = first != nullptr ? std::vector{first} : cores;
             !pending.empty();) {
            for_each_sandbox(pending, std::bind_front(&Run::build_one, this));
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
        return {.plan = plan_, .cores = built};
    }

private:
    // False if the build stopped before its end.
    bool survey(const BuildSpec& core) {
        bool has_ended = true;
        say(core.id + ": listing its compiler calls");
        for_each_sandbox({&core}, [&](Sandbox& sandbox) {
            has_ended = !takes_calls(sandbox) || core_build(sandbox, sources_, options_)->run_shard(pool_);
        });
        return has_ended;
    }

    void for_each_sandbox(const std::vector<const BuildSpec*>& cores,
                          const std::function<void(Sandbox&)>& work) {
        // Its scratch folder goes as soon as it is done.
        const auto use = [&](std::unique_ptr<Sandbox> sandbox) {
            attempt(sandbox->core(), [&] { work(*sandbox); });
            pool_.forecast.finish(sandbox->core().id);
        };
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

        Budget own_builds(std::min(pool_.width() == 1 ? 1 : pool_.width() * own_builds_for_each_job,
                                   most_own_builds_at_once));
        parallel_for(shared.size(), most_cores_at_once, [&](std::size_t index) {
            const BuildSpec& core = shared[index]->core();
            const Budget::Claim claim(own_builds,
                                      core.own_build() != nullptr && !core.environment.docker_host ? 1 : 0);
            throw_if_interrupted();
            use(std::move(shared[index]));
        });
        for (std::unique_ptr<Sandbox>& sandbox : alone) use(std::move(sandbox));
        if (!problems_.empty()) throw Error(problems());
    }

    [[nodiscard]] std::vector<Problem> problems() const {
        std::vector<Problem> shown;
        std::map<std::string, Strings> others;  // The further cores with each cause.
        for (const auto& [core, problem] : problems_) {
            if (!problem.cause.empty() && std::ranges::contains(shown, problem.cause, &Problem::cause)) {
                others[problem.cause].push_back(core->id);
            } else {
                shown.push_back(problem);
            }
        }
        for (Problem& problem : shown) {
            if (others.contains(problem.cause))
                problem.notes.insert(problem.notes.begin(),
                                     "the same failure in " + join(others[problem.cause]));
        }
        return shown;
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
                if (problem.cause.empty() && problem.output.empty())
                    problem.cause = problem.message.substr(core.id.size()) + problem.hint;
                problems_.emplace(&core, std::move(problem));
            }
        }
    }

    void build_one(Sandbox& sandbox) {
        const BuildSpec& core = sandbox.core();
        if (options_.compares_torches)
            std::call_once(compared_, [&] { say_whether_older_core_binds(sandbox, options_.cores); });
        const Stopwatch watch;
        BuildOutput output = core_build(sandbox, sources_, options_)->run(pool_);
        const bool was_cached = output.was_cached;
        write_core_folder(core, plan_.recipe, sandbox, std::move(output), options_.cores);
        pool_.ledger.remember(core.id);
        say(was_cached ? core.id + ": up to date, from the cache"
                       : fmt::format("{}: built in {:.1f} s", core.id, watch.seconds()));
        const std::scoped_lock lock(mutex_);
        built_[core.id] = {.id = core.id,
                           .folder = options_.cores / core.id,
                           .was_cached = was_cached,
                           .seconds = watch.seconds()};
    }

    const Plan& first_plan_;
    Plan plan_;
    const BuildOptions& options_;
    Engines& engines_;
    Pool& pool_;
    int rounds_ = 0;
    std::once_flag compared_;
    const ProjectSources sources_ = ProjectSources::of(first_plan_, options_.out);
    std::mutex mutex_;
    std::multimap<const BuildSpec*, Problem> problems_;  // In the plan's order.
    std::set<std::string> told_;
    std::map<std::string, BuiltCore> built_;
};

}  // namespace

BuiltCores build_cores(const Plan& plan, const PlanOptions& plan_options,
                       const std::vector<const BuildSpec*>& cores, const BuildOptions& options,
                       Engines& engines) {
    const fs::path& file = options.stages_to_save;
    if (!file.empty()) require_room_for_stages(file);
    Cluster cluster(options.servers, options.use_cache);
    require_cells_allowed(plan, cores, ProjectSources::of(plan, options.out), options, engines);
    const bool has_servers = !options.servers.empty();
    DiskStore cache(options.use_cache);
    SharedStore shared(cache, cluster);
    Shard shard(options.shard.value_or(Share()));
    Pool pool(plan.recipe.source, options.jobs, has_servers ? static_cast<Store&>(shared) : cache,
              options.use_cache, has_servers ? &cluster : nullptr, options.shard ? &shard : nullptr);
    std::set<ResultName> loaded = load_stages(options.stages_to_load, cache);
    // What was loaded and not asked for is stale, unless some core did not come to ask.
    const auto save = [&](bool keeps_loaded) {
        if (file.empty()) return;
        std::set<ResultName> results = pool.ledger.results();
        if (keeps_loaded) results.merge(loaded);
        despite_interrupt([&] {
            const std::size_t count = save_stages(file, results, cache);
            say(fmt::format("saved {} to {} ({})", counted(count, "result"), file.string(),
                            format_size(fs::file_size(file))));
        });
    };
    Run run(plan, options, engines, pool);
    BuiltCores built{.plan = plan};
    try {
        if (options.shard) {
            run.run_shard(cores);
        } else {
            built = run.build_all(cores, plan_options);
        }
    } catch (...) {
        save(true);
        throw;
    }
    save(run.reused_a_core());
    built.time = pool.account();
    built.time.server_faults = cluster.faults();
    return built;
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
