#include <fmt/format.h>

#include "base/quantity.hpp"
#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "commands/recipe_flags.hpp"
#include "compile/tuning.hpp"

namespace relctl {
namespace {

Json proposal_json(const Proposal& proposal) {
    return {{"archs", format_archs(proposal.archs)},
            {"targets", target_names(proposal.archs.targets())},
            {"seconds_saved", proposal.seconds_saved},
            {"bytes_saved", proposal.bytes_saved},
            {"steps", proposal.steps},
            {"changed_kernels", proposal.changed_kernels}};
}

std::string proposal_text(const std::string& title, const Proposal& proposal) {
    std::string text =
        fmt::format("  {}, saving {:.1f} s of processor time and {}:\n    archs: \"{}\"\n", title,
                    proposal.seconds_saved, format_size(proposal.bytes_saved), format_archs(proposal.archs));
    for (const std::string& step : proposal.steps) text += "      " + step + "\n";
    for (const auto& [target, kernels] : proposal.changed_kernels) {
        text += fmt::format("      would change on {}: {}\n", target, printable(join_some(kernels, 8)));
    }
    return text;
}

Report report_advice(const std::vector<Advice>& advice) {
    Report report;
    for (const Advice& core : advice) {
        if (!core.skipped.empty()) {
            report.text += fmt::format("{}: not tuned: {}\n", core.core, core.skipped);
            report.json["cores"].push_back({{"id", core.core}, {"skipped", core.skipped}});
            continue;
        }
        report.text += fmt::format("{}: {} for {}, {:.1f} s of processor time, {} of GPU code\n", core.core,
                                   counted(core.kernels, "kernel"), format_archs(core.archs), core.seconds,
                                   format_size(core.bytes));
        if (core.cheapest.steps.empty()) report.text += "  this list is already the cheapest\n";
        if (!core.same_code.steps.empty()) {
            report.text += proposal_text("with the same code on every GPU", core.same_code);
        }
        if (core.cheapest.archs != core.same_code.archs) {
            report.text += proposal_text("the cheapest", core.cheapest);
        }
        report.json["cores"].push_back({{"id", core.core},
                                        {"archs", format_archs(core.archs)},
                                        {"seconds", core.seconds},
                                        {"bytes", core.bytes},
                                        {"kernels", core.kernels},
                                        {"same_code", proposal_json(core.same_code)},
                                        {"cheapest", proposal_json(core.cheapest)}});
    }
    return report;
}

Report tune(const RecipeFlags& flags) {
    const Plan plan = plan_of(flags);
    const FileLock using_cache = use_cache();
    Engines engines(flags.engine);
    return report_advice(tune_cores(plan, flags.only, options_of(flags), engines));
}

}  // namespace

Subcommand tune_command() {
    const auto flags = std::make_shared<RecipeFlags>();
    return {.name = "tune",
            .summary = "Build once, and advise a cheaper arch list",
            .example = "--core cu13",
            .flags = joined(flags->for_building(), {{"--core", &flags->only, "TAG", "Only these cores"}}),
            .run = [flags] { return tune(*flags); }};
}

}  // namespace relctl
