#pragma once

#include "compilers/call_plan.hpp"

namespace relctl {

// Nothing unless the stage runs cicc, for PTX alone and with no debug information.
std::optional<PtxStage> ptx_stage_of(const CallStage& stage);

// cicc's command without its optimiser. It writes the same files, but for the PTX, which goes to `ptx`.
ToolCommand unoptimised_command(const ToolCommand& command, const PtxStage& stage, const std::string& ptx);

// The key without the dialect of C++, which torch chooses. What a dialect changes shows in the device code.
std::string key_without_dialect(const ToolCommand& command);

}  // namespace relctl
