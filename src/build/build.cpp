#include "build/build.hpp"

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "build/core_folder.hpp"

namespace relctl {
namespace {

// Enough to fill any job budget, without a container open for each of hundreds of builds.
constexpr std::size_t most_cores_at_once = 16;

class Run {
public:
    Run(const Plan& plan, const BuildOptions& options)
        : plan_(plan), options_(options), slots_(options.jobs) {}

    std::vector<BuiltCore> build(const std::vector<const CorePlan*>& cores, Engines& engines) {
        // Every image is checked first: a wrong toolkit should not wait behind an hour of compiling.
        std::vector<std::unique_ptr<Workshop>> shared;
        std::vector<std::unique_ptr<Workshop>> alone;
        for (const CorePlan* core : cores) {
            attempt(*core, [&] {
                require_replaceable(options_.cores / core->id);
                auto workshop = std::make_unique<Workshop>(plan_, *core, options_, engines);
                // A project's own build cannot take slots one by one, so it gets the whole budget, alone.
                const bool takes_slots = !core->command && workshop->engine.shares_files(workshop->image);
                (takes_slots || !core->docker_host.empty() ? shared : alone).push_back(std::move(workshop));
            });
        }
        if (has(map_each(problems_, std::mem_fn(&Problem::exit)), Exit::usage)) throw Error(problems_);
        parallel_for(shared.size(), most_cores_at_once,
                     [&](std::size_t index) { build_one(std::move(shared[index])); });
        for (std::unique_ptr<Workshop>& workshop : alone) build_one(std::move(workshop));
        if (!problems_.empty()) throw Error(problems_);
        std::ranges::sort(built_, {}, [&](const BuiltCore& core) { return &plan_.core(core.id); });
        return built_;
    }

private:
    void attempt(const CorePlan& core, const std::function<void()>& work) {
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
                problems_.push_back(std::move(problem));
            }
        }
    }

    void build_one(std::unique_ptr<Workshop> workshop) {
        const CorePlan& core = workshop->core;
        attempt(core, [&] {
            const Stopwatch watch;
            Product product =
                core.command ? run_core_command(*workshop, *core.command) : compile_core(*workshop, slots_);
            const bool was_cached = product.was_cached;
            write_core_folder(*workshop, std::move(product));
            say(was_cached ? core.id + ": up to date, from the cache"
                           : fmt::format("{}: built in {:.1f} s", core.id, watch.seconds()));
            const std::scoped_lock lock(mutex_);
            built_.push_back({.id = core.id,
                              .folder = options_.cores / core.id,
                              .was_cached = was_cached,
                              .seconds = watch.seconds()});
        });
    }

    const Plan& plan_;
    const BuildOptions& options_;
    JobSlots slots_;
    std::mutex mutex_;
    std::vector<Problem> problems_;
    std::set<std::string> told_;
    std::vector<BuiltCore> built_;
};

}  // namespace

std::vector<BuiltCore> build_cores(const Plan& plan, const std::vector<const CorePlan*>& cores,
                                   const BuildOptions& options, Engines& engines) {
    return Run(plan, options).build(cores, engines);
}

}  // namespace relctl
