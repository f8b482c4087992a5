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
    std::vector<Finding> findings;  // Those that belong to no artifact.
    bool lists_members = false;
};

// Exit::rule if any of its findings, or those of its verdicts, is an error.
Exit exit_of(const Report& report);

void fail_if_unproven(Report& report);

}  // namespace relctl
