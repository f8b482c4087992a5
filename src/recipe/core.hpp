#pragma once

#include "base/json.hpp"
#include "cuda/arch_list.hpp"
#include "policy/sidecar.hpp"
#include "recipe/recipe.hpp"

namespace relctl {

// Sources that share their flags and targets. The first group holds the core's own `sources`.
struct SourceGroup {
    Strings sources;
    ArchList archs;
    Strings defines;
    Strings nvcc_flags;
    Strings cxx_flags;
    Strings c_flags;
};

// For a core that relctl compiles.
struct CompileSettings {
    Strings include_dirs;
    Strings libraries;
    Strings library_dirs;
    Strings link_flags;
    bool rdc = false;
    bool lto = false;
    bool clang = false;
    bool compress = false;
};

// For a core that the project's own build compiles.
struct CommandSettings {
    Strings command;
    Strings setup;
    Strings inputs;
    Strings outputs;
    bool cross = false;
};

// One build of a core, fully resolved.
struct CorePlan {
    std::string id;
    std::string tag;
    std::string python;  // Empty unless the core is built for one Python.
    std::string machine;
    Version cuda;  // Empty for a CPU core.
    Toolkit toolkit;
    bool trial = false;  // Its archs came from --archs.

    std::string image;
    std::string docker_host;
    Strings packages;
    Strings pip;
    Version torch;  // For a torch extension, the oldest release that it may be built against.
    std::string launcher;
    bool network = false;
    Environment env;
    Strings pass_env;
    Secrecy secrecy;
    int timeout_seconds = 0;

    std::vector<SourceGroup> groups;
    CompileSettings compile;
    std::optional<CommandSettings> command;

    std::string dest;
    std::string library;  // Within dest. A command core may leave it empty.
    std::optional<int> abi;
    std::string sidecar = sidecar_name;  // Within dest. Empty to leave it out of the wheel.
    Json sidecar_entries = Json::object();
    Strings external;
    Strings vendor;
    Strings requirements;
    std::string variant;
    int priority = 0;

    Promise promise;
    bool required = true;

    [[nodiscard]] const ArchList& archs() const { return groups.at(0).archs; }
    [[nodiscard]] bool makes_wheel() const;  // Whether its command does.

    // The cubins and PTX that a list gives, once device linking has turned LTO into cubins.
    [[nodiscard]] static std::vector<Target> shipped_targets(const ArchList& archs);
};

struct CoreVariant {
    std::string id;
    std::string python;
    std::string machine;
    bool find_sources = true;
    std::optional<std::string> archs;  // From --archs.
};

CorePlan resolve_core(const Recipe& recipe, const CoreRecipe& core, const CoreVariant& variant,
                      Reader& reader);

// Why the built-in builder cannot build a core that has no `image`, if that is so.
std::optional<std::string> builder_lack(const CorePlan& core);

// Whether relctl can compile a file of this name.
bool is_source_file(const std::string& path);

// Its kernels, as its arch list predicts them.
Subject predicted_subject(const CorePlan& core);

}  // namespace relctl
