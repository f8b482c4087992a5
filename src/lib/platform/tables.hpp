#pragma once

#include <map>

#include "base/text.hpp"
#include "base/version.hpp"

namespace relctl {

// policies/platforms.yaml and policies/libraries.yaml, as values. Those files say what each field means.

enum class Libc : std::uint8_t { glibc, musl };

// What one level adds to those before it.
struct PlatformLevel {
    Libc libc = Libc::glibc;
    Version level;
    std::string alias;
    Strings libraries;
    std::map<std::string, Strings> forbidden;  // By library.
    std::map<std::string, Strings> lifted;
    std::map<std::string, Strings> versions;  // By machine.
};

struct ToolkitLibrary {
    Strings names;
    Strings folders;
};

struct PlatformTables {
    Strings symbol_families;
    std::vector<PlatformLevel> levels;  // Oldest first within each libc.
    Strings driver_libraries;
    Strings torch_libraries;
    Strings rocm_libraries;
    Strings runtime_libraries;
    std::vector<ToolkitLibrary> toolkit_libraries;
    Strings torch_namespaces;
    std::map<std::string, Strings> companions;
    std::map<std::string, Strings> symbols;  // By library.
    Strings retired;
    Strings provided_headers;
};

const PlatformTables& platform_tables();

// Who ships a library, by its name.
enum class Supplier : std::uint8_t { unknown, driver, toolkit, torch, rocm };
Supplier supplier_of(const std::string& library);

// Each folder of site-packages in which NVIDIA's wheels have had a library of this name.
Strings nvidia_folders(const std::string& library);

// Globs of the libraries that this one opens by name.
Strings companions_of(const std::string& library);

}  // namespace relctl
