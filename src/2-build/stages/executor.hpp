#pragma once

#include "base/process.hpp"
#include "stages/forecast.hpp"
#include "stages/trace_log.hpp"

namespace relctl {

struct ToolRequest {
    StageName name;
    std::string line;       // A shell command, which may use the variables.
    Environment variables;  // The tool gets no others.
    double chain_seconds = 0;
    // The intermediate files that it is given, if it may run on another machine.
    std::optional<Strings> portable_inputs;
    bool reads_sources = false;
};

struct ToolResult {
    int status = 0;
    bool lacked_memory = false;
    bool was_cached = false;  // By a server. The cost is then that of an earlier run.
    Cost cost;
    std::string out;
    std::string err;
    std::optional<std::vector<Access>> accesses;  // Nothing if they are not all known.
};

// Runs the tools of one call, in its working folder and with its intermediate files in `call_folder`. Any
// thread may use it.
class Executor {
public:
    virtual ~Executor() = default;

    // A failure of the tool is a status. It throws if the tool could not be run, or could not write all of
    // its output.
    virtual ToolResult run(const ToolRequest& request) = 0;
};

}  // namespace relctl
