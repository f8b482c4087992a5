#pragma once

#include "artifact/facts.hpp"
#include "engine/engines.hpp"
#include "packaging/wheel_draft.hpp"

namespace relctl {

// One build of a merged wheel, as the wheel that it would be alone.
struct BuildDraft {
    WheelDraft draft;
    MergedBuild entry;                      // All but its id, its tags and its files.
    std::vector<const MemberFacts*> known;  // Those of its files that have been read already.
    Strings brought_by_torch;               // The names of distributions, as file names spell them.
};

struct MergedDraft {
    WheelDraft draft;
    std::map<std::string, std::string> renamed;  // Modules that now have one name for all Pythons.
    PackageSets packages;                        // That merging took.
};

// Makes one wheel of them. It refers to files in `scratch`. Throws for a difference that it cannot keep.
MergedDraft merge_builds(std::vector<BuildDraft> builds, Engines& engines, const Lock* lock,
                         const fs::path& scratch);

}  // namespace relctl
