#pragma once

#include "stages/workers.hpp"

namespace relctl {

// What GCC reads to compile one source.
struct HostInputs {
    Strings paths;          // In the job's file system.
    Strings intermediates;  // Their names.
    // Headers that have a twin, each with a number that it shares with those of the same time stamp.
    std::map<std::string, std::size_t> twins;
    double processor_seconds = 0;  // Of finding all this.
};

// Preprocesses the source here. Nothing if it is quicker to compile it here too, or if it may not leave.
std::optional<HostInputs> find_host_inputs(const ToolRequest& request, const ToolSite& site);

}  // namespace relctl
