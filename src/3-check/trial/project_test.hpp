#pragma once

#include "engine/engines.hpp"
#include "sources/snapshot.hpp"
#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// The project's own tests, or `verify --command`.
class ProjectTest {
public:
    explicit ProjectTest(const TrialSettings& settings);

    // Changes with anything that the test is given.
    [[nodiscard]] std::string digest() const;

    // Its requirements are installed already. With a `processor`, it runs again on that one.
    void run(const Candidate& candidate, Installation& installation, const Processor* processor,
             TrialResult& result);

private:
    struct Ending {
        Outcome outcome;
        std::string log;
    };
    Ending run_once(const Candidate& candidate, Installation& installation, const Processor* processor,
                    Engine* engine) const;
    void report(const Ending& ending, const Tried& tried, Findings& findings) const;

    const TrialSettings& settings_;
    TestSettings test_;
    std::string title_;
    std::optional<Snapshot> sources_;  // If the command names them.
    std::mutex gpu_;
};

}  // namespace relctl
