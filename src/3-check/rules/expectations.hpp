#pragma once

#include <set>

#include "artifact/roles.hpp"
#include "dependencies/supply.hpp"
#include "gpu/promise.hpp"
#include "platform/policy.hpp"
#include "rules/registry.hpp"

namespace relctl {

// What the flags and the recipe ask of an artifact.

enum class Index : std::uint8_t { pypi, other };

inline const char* index_name(Index index) { return index == Index::pypi ? "pypi" : "other"; }

struct Denial {
    VersionRange cuda;
    Target target;
    std::string reason = "the recipe denies it";
};

struct Waiver {
    const Rule* rule = nullptr;
    std::string path = "*";
    std::string reason;
};

struct CoreExpectation {
    std::string id;
    bool required = true;
    std::string dest;
    Roles files;          // Its paths in the wheel, where its folder is at hand.
    Strings members;      // Globs of them, where only the recipe is.
    std::string library;  // Its main library's path, if the recipe names one.
    std::string sidecar;  // Its core.json's path. Empty if that is left out.
    std::optional<int> abi;
    Version cuda;  // Empty for a CPU core.
    std::vector<Target> targets;
    std::vector<std::vector<Target>> special_groups;  // Sources built for only some GPUs, on purpose.
    Promise promise;
    Strings external;
    bool has_all_native_code = false;  // Of the wheel, but for what other cores have.
    bool may_lack_kernels = false;     // If it calls NVIDIA's libraries instead.
    std::string why_no_kernels;        // A hint, where the project shows why its build compiled none.
    bool owes_hip_code = false;        // If it promises AMD's GPUs: the release has no other core for them.

    // Code that the recipe builds for only some GPUs is picked by the library, so it need not run on all.
    [[nodiscard]] std::vector<CodeGroup> without_special(std::vector<CodeGroup> groups) const;
};

struct Expectations {
    CudaTables tables;
    std::optional<Platform> policy;
    Index index = Index::pypi;
    std::optional<std::uint64_t> wheel_limit;
    Promise promise;
    Strings external;

    std::vector<Supply> supplies;                                   // Empty where no dependency is at hand.
    std::map<std::string, std::vector<Supply>> supplies_of_builds;  // Of a merged wheel, by their ids.
    int cpu_level = 1;                                              // That is promised: 3 for x86-64-v3.
    bool has_sibling_with_kernels = false;
    std::set<Vendor> vendors_beside;  // For which any of the files that are checked together has kernels.

    bool has_recipe = false;
    bool keeps_case = false;      // Of the local version, in the file's name.
    bool is_being_built = false;  // If not, it is about to be uploaded.
    std::vector<CoreExpectation> cores;
    bool needs_some_core = false;
    // The cores of the release, as their arch lists predict them. One may keep a promise for another.
    std::vector<GpuBinary> predicted_cores;
    std::optional<std::uint64_t> core_limit;
    std::vector<Denial> denials;
    std::vector<Waiver> waivers;
    std::map<std::string, Version> ceilings;  // By family of symbol versions, in lower case.

    // For a hint: the recipe's key where there is a recipe, and otherwise the flag of `check`.
    [[nodiscard]] std::string how_to_set(const std::string& key, const std::string& flag) const;

    [[nodiscard]] const CoreExpectation* core_of(const std::string& member) const;

    // Of one build of a merged wheel, as builds_in() gives it.
    [[nodiscard]] Expectations of_build(const ArtifactFacts& view) const;

    // Of each of the artifact's binaries.
    [[nodiscard]] Roles roles_in(const ArtifactFacts& artifact) const;
};

// Why the target is denied, and what that GPU loads without it.
std::string denial_message(const Denial& denial, const std::vector<Target>& targets,
                           const CudaTables& tables);

}  // namespace relctl
