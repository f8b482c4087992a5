#pragma once

#include "merge/merge.hpp"
#include "release/contents.hpp"

namespace relctl {

// Shapes the backend's wheel of each build, and merges them.
MergedDraft merged_wheel(std::vector<WheelDraft> drafts, const Plan& plan, const WheelContents& wheel,
                         Engines& engines, const fs::path& scratch);

}  // namespace relctl
