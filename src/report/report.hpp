#pragma once

#include "base/json.hpp"
#include "policy/judge.hpp"

namespace relctl {

constexpr int report_schema = 1;

// A command's result, for a person and for a program.
struct Report {
    Exit exit = Exit::ok;
    std::string text;
    Json json = Json::object();
    std::vector<Verdict> verdicts;
    std::vector<Finding> findings;  // Those that belong to no artifact.
    bool lists_members = false;
};

// The whole of standard output, in each format.
std::string render_text(const Report& report);
std::string render_json(const Report& report);
std::string render_html(const Report& report);
std::string render_annotations(const Report& report);
std::string render_step_summary(const Report& report);

// For standard error: the place in the input, the cause, and the remedy.
std::string render_error(const Error& error, bool colour);
Report report_of(const Error& error);

}  // namespace relctl
