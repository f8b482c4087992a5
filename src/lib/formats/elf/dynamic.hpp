#pragma once

#include <algorithm>

#include "formats/elf/loadable.hpp"

namespace relctl {

struct VersionNeed {
    std::string library;
    std::string version;
    Strings symbols;
};

// Names as their hashes: a large library defines a hundred thousand.
class SymbolSet {
public:
    SymbolSet() = default;
    explicit SymbolSet(std::vector<std::size_t> hashes);

    static std::size_t hash_of(std::string_view name) { return std::hash<std::string_view>()(name); }

    [[nodiscard]] bool contains(std::string_view name) const {
        return std::ranges::binary_search(hashes_, hash_of(name));
    }
    [[nodiscard]] const std::vector<std::size_t>& hashes() const { return hashes_; }

private:
    std::vector<std::size_t> hashes_;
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
    SymbolSet defined;
    Strings defined_versions;
    Strings unversioned_imports;  // Those that the linker found in no library, or in one without versions.
    bool has_indirect_functions = false;
};

// `counts` are those of require_loadable(). Throws Malformed.
void read_dynamic(Buffer file, const DynamicCounts& counts, DynamicFacts& facts);

}  // namespace relctl
