#include <fmt/format.h>

#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "commands/recipe_flags.hpp"
#include "plan/locked_names.hpp"
#include "release/assemble.hpp"
#include "release/locking.hpp"

namespace relctl {
namespace {

struct LockFlags : RecipeFlags {
    bool upgrades = false;
    bool renames = false;
    std::string from;
};

Strings all_pins(const Lock& lock) {
    Strings pins;
    for (const auto& [request, each] : lock.sets) append(pins, pin_texts(each));
    sort_unique(pins);
    return pins;
}

Report write_lock(const LockFlags& flags) {
    if (flags.upgrades && !flags.from.empty())
        throw Error(Exit::usage, "--from takes old versions, and --upgrade the newest", "pass one of them");
    const Plan plan = load_plan(flags.recipe, {.ignores_lock = true});
    require_project(plan);
    const fs::path file = lock_path(flags.recipe);
    const Lock last = fs::exists(file) ? read_lock(file) : Lock();
    const Lock start = flags.from.empty() ? last : read_lock(flags.from);
    if (!flags.renames) require_locked_names(plan, start);
    BuildOptions options = options_of(flags);
    options.use_cache = !flags.upgrades;
    const FileLock using_cache = use_cache();
    Engines engines(flags.engine);
    const Lock lock = make_lock(plan, flags.upgrades ? Lock() : start, options, engines);
    write_file(file, lock_text(lock));

    Strings added;
    std::ranges::set_difference(all_pins(lock), all_pins(last), std::back_inserter(added));
    const std::string what = last.sets.empty() ? ""
                                               : (added.empty() ? ": no package or version was added"
                                                                : ": it now has " + join_some(added, 6));
    return {.text = printable(fmt::format("wrote {}{}", file.string(), what)) + "\n",
            .json = {{"file", file.string()}, {"added", added}}};
}

}  // namespace

Subcommand lock_command() {
    const auto flags = std::make_shared<LockFlags>();
    return {.name = "lock",
            .summary = "Record the tools that a release is built with, and its wheels' names",
            .example = "--upgrade",
            .flags = {flags->for_planning().at(0),
                      engine_flag(flags->engine),
                      {"--cuda-home", &flags->cuda_homes, "DIR",
                       "A toolkit for --engine host; repeat it for each CUDA"},
                      {"--upgrade", &flags->upgrades, "", "Take the newest of everything"},
                      {"--rename", &flags->renames, "", "Allow the wheels' names to change"},
                      {"--from", &flags->from, "MANIFEST",
                       "Take the tool versions from an earlier release's manifest"}},
            .run = [flags] { return write_lock(*flags); }};
}

}  // namespace relctl
