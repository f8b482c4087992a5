#pragma once

#include "base/json.hpp"
#include "rules/judge.hpp"

namespace relctl {

// A command's result, for a person and for a program.
struct Report {
    Exit exit = Exit::ok;
    std::string text;
    Json json = Json::object();
    std::vector<Verdict> verdicts;
    std::vector<Finding> findings;     // Those that belong to no artifact.
    bool is_inspection = false;        // Its artifacts were read in full, and not judged.
    bool shows_only_findings = false;  // Its text leaves out the artifacts that have none.
};

// By the errors among its findings, and among those of its verdicts.
Exit exit_of(const Report& report);

void fail_if_unproven(Report& report);

// "passed", or for an inspection "read".
std::string outcome_in(const Report& report, const Verdict& verdict);

}  // namespace relctl
