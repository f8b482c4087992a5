#pragma once

#include "merge/merge.hpp"

namespace relctl {

// A backend may name its torch or CUDA in a local version. Where they differ only so, all get the public one.
void drop_local_versions(std::vector<WheelDraft>& drafts);

// A requirement that the project states for only some Pythons gets a marker. One that is only about a build's
// torch is left out. Throws for any other difference.
Headers merged_metadata(const std::vector<BuildDraft>& builds);

}  // namespace relctl
