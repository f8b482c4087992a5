#pragma once

#include "plan/plan.hpp"
#include "rules/judge.hpp"
#include "sources/file_list.hpp"
#include "toolchain/uv.hpp"

namespace relctl {

// What the flags and the recipe ask of every trial of a run.
struct TrialSettings {
    const Plan* plan = nullptr;
    NotSources outputs;
    std::optional<TestSettings> test;
    bool test_is_short = false;  // Then it is always run on the oldest processor too.
    std::optional<std::string> cpu;
    Strings find_links;
    std::optional<std::string>
        lender;  // A Python of this machine, whose packages stand in for the dependencies.
    bool has_gpu = false;
    bool may_use_host = false;  // If no engine works.
    bool is_release = false;    // Then a wheel for another kind of machine cannot go untried either.
    bool use_cache = true;
    unsigned jobs = 1;
};

// A wheel or an sdist that has passed `check`. Its verdict takes the results.
struct Candidate {
    Verdict verdict;
    Expectations expected;
    Strings cores;            // The libraries to open.
    Strings left_to_system;   // Globs of the libraries that the recipe expects users to have.
    Strings system_packages;  // From conda-forge: what its cores were built with, which has those.
    std::optional<std::string> users_torch;  // A requirement for the torch that the recipe leaves to users.
    std::optional<Strings> compiled;         // The sources of its cores, where those are known.
    PackageSources dependencies_from;
    std::shared_ptr<const ArtifactFacts> sdist;  // If its cores were built from that.
    Strings sources;                             // The project's files, where those are at hand.
    std::string project;                         // The folder of the sources that the sdist was made in.

    // Filled in by the trial.
    struct Load {
        std::string system;  // Where it passed.
        std::string failure;
        std::string obstacle;
    };
    std::map<std::string, Load> loads;  // By binary.
    bool test_ran_on_gpu = false;
    std::vector<Candidate> builds;  // Of a merged wheel. Each is tried as a wheel of its own.

    [[nodiscard]] const ArtifactFacts& facts() const { return *verdict.artifact; }
};

// What one part of a trial showed.
struct TrialResult {
    Findings findings;
    std::vector<Tried> tried;
    std::map<std::string, Candidate::Load> loads;
    bool test_ran_on_gpu = false;
    bool may_be_cached = true;  // Not if a step was skipped, or ran on this machine itself.

    // Runs the step, whose name a waiver may give as its path. What it throws becomes an error of the rule
    // `untried`, which says that relctl could not do `action`. Returns whether it ran to its end.
    bool run_step(const std::string& step, const std::string& action, const std::function<void()>& work);
};

}  // namespace relctl
