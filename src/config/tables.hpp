#pragma once

#include <map>
#include <set>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace relctl {

class Reader;
struct YamlNode;

// The contents of policies/, as values. See those files for what each field means.

struct Toolkit {
    Version release;
    Version ptx;
    int cubin_driver = 0;
    int ptx_driver = 0;
    int gcc = 0;
    Strings archs;  // "90", "90a"
    std::string recommended;
};

struct Gpu {
    int capability = 0;  // 90 for 9.0
    int driver = 0;
    std::string label;
    Strings names;
    bool tegra = false;
    int formerly = 0;
};

struct Advisory {
    std::vector<Version> compilers;
    std::string arch;
    std::string report;
};

struct CudaTables {
    std::vector<Toolkit> toolkits;  // Oldest first, as are the GPUs.
    std::vector<Gpu> gpus;
    std::vector<Advisory> advisories;

    // Its row, or a bare one for a capability that has none.
    [[nodiscard]] Gpu gpu_of(int capability) const;
};

enum class Libc : std::uint8_t { glibc, musl };

// What one level adds to those before it.
struct PlatformLevel {
    Libc libc = Libc::glibc;
    Version level;
    std::string alias;
    Strings libraries;
    std::map<std::string, Strings> forbidden;  // By library.
    std::map<std::string, Strings> lifted;
    std::map<std::string, Strings> versions;  // By processor.
};

struct ToolkitLibrary {
    Strings names;
    Strings folders;
};

struct Tables {
    CudaTables cuda;
    Strings symbol_families;
    std::vector<PlatformLevel> levels;  // Oldest first within each libc.
    Strings driver_libraries;
    Strings torch_libraries;
    Strings runtime_libraries;
    std::vector<ToolkitLibrary> toolkit_libraries;
};

const Tables& builtin_tables();

// Adds the `toolkits`, `gpus` and `advisories` under `node`. A row replaces one for the same
// release or capability.
void extend_cuda_tables(CudaTables& tables, const YamlNode& node, Reader& reader);

// Parses a YAML file that is compiled into the program.
YamlNode embedded_yaml(const std::string& path);

}  // namespace relctl
