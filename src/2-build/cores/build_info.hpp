#pragma once

#include <set>

#include "artifact/sidecar.hpp"
#include "base/json.hpp"
#include "dependencies/derive.hpp"
#include "lock/lock.hpp"
#include "sources/facts.hpp"
#include "sources/marks.hpp"
#include "vendor/bill_of_materials.hpp"

namespace relctl {

constexpr int build_info_format = 1;

// build.json: what a core's folder holds, and what it was built from. It stays outside the wheel.
struct BuildInfo {
    std::string id;
    bool trial = false;
    Json settings;
    std::string library;
    FileHashes outputs;                 // Every file of the folder but this one.
    std::set<std::string> executables;  // Artifact stores drop modes, so they are recorded.
    std::string wheel;                  // The output that is the project's own wheel, if its build made one.
    std::optional<std::string> sdist;   // The one that that wheel was built from.
    SourceFacts inputs;
    bool has_only_hashes = false;  // Format 1 allows a record with no more of its inputs than their files.
    std::vector<VendoredLibrary> vendored;
    std::vector<Ingredient> ingredients;
    Strings attachments;   // The outputs that are licences or debug information.
    PackageSets packages;  // That made it.
    std::vector<DerivedRequirement> requirements;
    std::map<std::string, std::string> python_packages;  // Those that the build had.
    std::string native_flag;  // Such as -march=native, if it was compiled with that.
    std::string python_api;   // As Pyproject has it, if its own wheel serves many Pythons.
    Json toolchain;
    Json seconds;

    // The outputs that go into the wheel as they are.
    [[nodiscard]] Strings shipped() const;
};

std::string format_build_info(const BuildInfo& info);
BuildInfo parse_build_info(std::string_view text);  // Throws Malformed.

}  // namespace relctl
