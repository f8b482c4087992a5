#pragma once

#include "base/process.hpp"
#include "gpu/driver.hpp"
#include "rules/judge.hpp"

namespace relctl {

struct VerifyOptions {
    Strings wheels;
    std::string recipe;
    std::optional<std::string> python;
    std::string engine = "auto";
    std::optional<std::string> command;
    std::optional<std::string> cpu;
    Strings find_links;
    bool no_cache = false;
    bool strict = false;
    bool require_gpu = false;
    bool borrow_packages = false;
    bool skip_jit = false;
};

struct Trial {
    enum class Result : std::uint8_t { passed, failed, not_applicable, not_tested };

    Result result = Result::not_tested;
    std::string detail;  // Why it was not run, or what it printed when it failed.
    double seconds = 0;

    [[nodiscard]] bool passed() const { return result == Result::passed; }
    [[nodiscard]] bool failed() const { return result == Result::failed; }
};

struct CoreTrials {
    std::string tag;
    std::string library;
    std::string toolkit;
    std::string compiler;
    std::string predicted;  // A grade on this machine's GPU.
    std::string observed;
    Trial load;
    Trial native;
    Trial jit;  // Under CUDA_FORCE_PTX_JIT=1, with an empty cache.
    double cached_jit_seconds = 0;
    bool ran_on_gpu = false;
};

struct Verification {
    Verdict verdict;
    Driver driver;
    Environment versions;
    std::vector<CoreTrials> cores;
    Strings tested_gpus;
    Strings untested_gpus;          // Promised, and covered by rule only.
    std::vector<Finding> findings;  // Of the smoke command.
};

// Python's, and those of the frameworks among the packages.
Environment versions_of_note(const std::string& python, const std::map<std::string, std::string>& packages);

std::vector<Verification> verify_wheels(const VerifyOptions& options);

}  // namespace relctl
