#pragma once

#include "formats/elf/loadable.hpp"

namespace relctl {

struct VersionNeed {
    std::string library;
    std::string version;
    Strings symbols;
};

// What the dynamic table and its symbols say.
struct DynamicFacts {
    std::string soname;
    Strings needed;
    Strings search_path;
    bool search_path_is_inherited = false;  // DT_RPATH is, by the libraries that this one loads.
    std::vector<VersionNeed> version_needs;
    Strings imports;  // Undefined, not weak, and not C++.
    Strings cxx_imports;
    Strings c_exports;
    bool exports_libstdcxx = false;
};

// `counts` are those of require_loadable(). Throws Malformed.
void read_dynamic(Buffer file, const DynamicCounts& counts, DynamicFacts& facts);

}  // namespace relctl
