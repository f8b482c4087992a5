#include "compile/shell.hpp"

#include <fmt/format.h>

#include "base/progress.hpp"
#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "commands/recipe_flags.hpp"
#include "cores/build.hpp"

namespace relctl {
namespace {

Report enter(const BuildSpec& core, const fs::path& script, const std::string& state) {
    say(fmt::format("{}: {}", core.id, state));
    if (core.own_build() != nullptr)
        say("`sh -e \"$HOME/../command.sh\"` runs the build. Changes here do not reach your sources.");
    return {.exit = static_cast<Exit>(run_in_foreground({"/bin/sh", script.string()}))};
}

Report shell(const RecipeFlags& flags) {
    const Plan plan = plan_of(flags);
    const std::vector<const BuildSpec*> cores = plan.select(flags.only);
    const Strings ids = map_each(cores, std::mem_fn(&BuildSpec::id));
    const FileLock using_cache = use_cache();
    if (const std::optional<KeptShell> kept = latest_kept_shell(plan.recipe.source, ids);
        kept && !flags.no_cache)
        return enter(plan.core(kept->id), kept->script, "as its last failure left it");
    if (cores.size() > 1) {
        throw Error(Exit::usage, fmt::format("{} could be meant", counted(cores.size(), "core")),
                    "pass --core with one of " + join_some(ids, 12));
    }
    Engines engines(flags.engine);
    Report report;
    prepare_core(plan, *cores[0], options_of(flags), engines, [&](const Sandbox& sandbox, const Job& job) {
        const ShellOwner owner{.sources = plan.recipe.source, .id = ids[0]};
        report = enter(*cores[0], keep_shell(sandbox.work_folder(), owner, job, sandbox.engine()),
                       "as its build would start");
    });
    return report;
}

}  // namespace

Subcommand shell_command() {
    const auto flags = std::make_shared<RecipeFlags>();
    return {.name = "shell",
            .summary = "Open a prompt where a core is built, as its last failure left it",
            .example = "--core cu13-cp312",
            .flags =
                joined(flags->for_building(),
                       {{"--core", &flags->only, "ID", "The core to open; default: the one that failed last"},
                        {"--fresh", &flags->no_cache, "", "Start from the sources as they are now"}}),
            .run = [flags] { return shell(*flags); }};
}

}  // namespace relctl
