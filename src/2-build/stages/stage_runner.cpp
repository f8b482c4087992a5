// Runs the stages of a call side by side, each when those that it waits for are done.

#include "stages/stage_runner.hpp"

#include <future>

#include "base/lists.hpp"
#include "stages/ptx_sharing.hpp"

namespace relctl {
namespace {

class StageRunner {
public:
    StageRunner(const CallPlan& plan, const Call& call, Environment variables, const StageServices& services)
        : plan_(plan), call_(call), services_(services), tools_(call, std::move(variables), services) {}

    OrReason<StagesResult> run() {
        const std::vector<CallStage>& stages = plan_.stages;
        std::vector<double> chains(stages.size());
        for (std::size_t index = chains.size(); index-- > 0;) {
            chains[index] += services_.expected_seconds(stages[index]);
            for (const std::size_t earlier : stages[index].after)
                chains[earlier] = std::max(chains[earlier], chains[index]);
        }
        std::vector<std::shared_future<bool>> done;
        for (std::size_t index = 0; index < stages.size(); ++index) {
            const auto earlier = map_each(stages[index].after, [&](std::size_t each) { return done[each]; });
            done.emplace_back(std::async(
                stages.size() > 1 ? std::launch::async : std::launch::deferred, [&, index, earlier] {
                    return std::ranges::all_of(earlier, [](const auto& each) { return each.get(); }) &&
                           run_stage(stages[index], chains[index]);
                }));
        }
        for (const auto& each : done) each.wait();
        for (const auto& each : done) each.get();
        OrReason<StagesResult> end = tools_.end();
        if (end) end->err.insert(0, plan_.warnings);
        return end;
    }

private:
    bool run_stage(const CallStage& stage, double chain_seconds) {
        StageReport report{.was_reused = true};
        Tool main{.stage = stage,
                  .command = stage.command,
                  .name = services_.name_of(stage),
                  .chain_seconds = chain_seconds,
                  .report = report,
                  .cost = report.cost,
                  .inputs = stage.inputs};
        add_ptx_rewrite(main, services_);
        const bool may_share = may_share_ptx(stage, services_.kernels);
        StageText text(main, may_share && !stage.ptx.value().stub_is_in_debug_information, tools_,
                       services_.files);
        if (!text.find()) return false;
        const auto compile = [&]() -> std::optional<StageResult> {
            report.was_reused = false;
            return text.make() ? tools_.execute(main, tools_.key_of(main, text.hash())) : std::nullopt;
        };
        const std::optional<StageResult> result =
            tools_.find_or_run(main, tools_.key_of(main, text.hash()), [&] {
                return may_share
                           ? share_or_compile_ptx({plan_, call_, services_, tools_, main, text, compile})
                           : compile();
            });
        if (!result) return false;
        tools_.keep_messages(main, *result);
        report.was_reused = report.was_reused || report.was_cached_by_server;
        if (report.was_reused) {
            report.saved_seconds = result->processor_seconds;
        } else if (stage.preprocessor) {
            add_traits(report.traits, *stage.preprocessor, text.inputs());
        } else if (stage.inputs.empty()) {
            add_traits(report.traits, stage.command, result->inputs);
        }
        services_.on_done(stage, report);
        return true;
    }

    const CallPlan& plan_;
    const Call& call_;
    const StageServices& services_;
    ToolRunner tools_;
};

}  // namespace

OrReason<StagesResult> run_stages(const CallPlan& plan, const Call& call, const StageServices& services) {
    return compiler_variables(call.environment).and_then([&](Environment variables) {
        for (const auto& [name, value] : plan.variables) variables[name] = value;
        if (variables.contains("PATH") && !services.own_commands.empty())
            variables["PATH"] = replace_all(variables["PATH"], services.own_commands + ":", "");
        return StageRunner(plan, call, std::move(variables), services).run();
    });
}

}  // namespace relctl
