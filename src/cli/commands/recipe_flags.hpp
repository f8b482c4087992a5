#pragma once

#include "commands/command.hpp"
#include "compile/options.hpp"
#include "plan/planner.hpp"

namespace relctl {

// The flags that the commands which work on a recipe share.
struct RecipeFlags {
    std::string recipe = "release.yaml";
    std::optional<std::string> machine;
    bool is_sample = false;
    Strings cells;
    bool trims = false;
    bool is_nightly = false;
    std::optional<int> revision;
    std::optional<std::string> part;
    std::string engine = "auto";
    std::optional<int> jobs;
    Strings cuda_homes;
    std::string out = "dist";
    std::string cores;
    bool no_cache = false;
    bool no_test = false;
    Strings find_links;
    Strings only;
    std::optional<std::string> archs;

    // Each list includes the one before it.
    std::vector<Flag> for_planning();
    std::vector<Flag> for_building();
    std::vector<Flag> for_releasing();
};

// Applies a parser that throws Malformed.
template <typename Parser>
auto parse_flag(const std::string& flag, const std::string& value, Parser parser) {
    try {
        return parser(value);
    } catch (const Malformed& error) {
        throw Error(Exit::usage, flag + ": " + error.what());
    }
}

Flag engine_flag(std::string& engine);
Flag find_links_flag(Strings& folders);
void require_folders(const Strings& find_links);

PlanOptions plan_options_of(const RecipeFlags& flags);
Plan plan_of(const RecipeFlags& flags);
BuildOptions options_of(const RecipeFlags& flags);

// A row for each reason, with what its cells have in common.
void add_skipped_cells(const Plan& plan, Report& report);

}  // namespace relctl
