#pragma once

#include "check/check.hpp"
#include "repair/repair.hpp"
#include "report/report.hpp"
#include "setup/init.hpp"
#include "verify/verify.hpp"

namespace relctl {

// The flags of the commands that work on a recipe.
struct RecipeFlags {
    std::string recipe = "release.yaml";
    std::string out = "dist";
    std::string cores;
    Strings only;
    std::string engine = "auto";
    Strings cuda_homes;
    std::string machine;
    std::optional<std::string> archs;
    unsigned jobs = 0;
    bool no_cache = false;
    bool in_place = false;
};

struct CacheFlags {
    std::string action = "show";
    bool all = false;
    std::optional<int> unused_days;
    std::string max_size;
};

Report plan_command(const RecipeFlags& flags);
Report build_command(const RecipeFlags& flags);
Report assemble_command(const RecipeFlags& flags);
Report tune_command(const RecipeFlags& flags);
Report check_command(const CheckOptions& options);
Report inspect_command(const Strings& paths);
Report repair_command(const RepairOptions& options);
Report verify_command(VerifyOptions options);
Report init_command(const InitOptions& options);
Report doctor_command(const Strings& cuda_homes);
Report cache_command(const CacheFlags& flags);
Report schema_command();

// Parses the command line, runs the command and prints its report. Returns the exit status.
int run_program(int count, const char* const* arguments);

struct Invocation {
    std::function<Report()> command;
    std::string format;
};
// Throws an Error for wrong usage.
Invocation parse_arguments(int count, const char* const* arguments);

}  // namespace relctl
