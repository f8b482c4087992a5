#pragma once

#include "stages/stage_text.hpp"

namespace relctl {

// Has cicc's PTX rewritten before it is stored, if the settings ask for that.
void add_ptx_rewrite(Tool& tool, const StageServices& services);

bool may_share_ptx(const CallStage& stage, const KernelSettings& settings);

// A run of cicc that was not found by its text.
struct PtxJob {
    const CallPlan& plan;
    const Call& call;
    const StageServices& services;
    ToolRunner& tools;
    const Tool& main;
    StageText& text;
    std::function<std::optional<StageResult>()> compile;
};

// Takes the PTX of another cell whose kernels are the same, or else compiles it and offers it to others.
std::optional<StageResult> share_or_compile_ptx(const PtxJob& job);

}  // namespace relctl
