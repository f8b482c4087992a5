#pragma once

#include "engine/engine.hpp"
#include "rules/judge.hpp"

namespace relctl {

// Opens the library that it is given, with every symbol bound.
constexpr const char* python_load_script = "import ctypes, os, sys; ctypes.CDLL(sys.argv[1], os.RTLD_NOW)";

struct LoadResult {
    std::string library;
    std::string skipped;  // Why it could not be tried.
    std::string failure;
};

// Opens these libraries of a wheel with every symbol bound, in the built-in builder, whose glibc
// and libstdc++ are the oldest that manylinux_2_28 allows. A pass is cached by content.
std::vector<LoadResult> load_libraries(const Verdict& wheel, const Strings& libraries, Engine& engine,
                                       bool use_cache);

void report_loads(const std::vector<LoadResult>& results, std::vector<Finding>& findings);

}  // namespace relctl
