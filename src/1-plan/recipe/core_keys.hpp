#pragma once

#include <variant>

#include "artifact/sidecar.hpp"
#include "dependencies/torch_builds.hpp"
#include "gpu/arch_list.hpp"
#include "gpu/promise.hpp"
#include "recipe/core_template.hpp"
#include "recipe/downloads_key.hpp"
#include "recipe/recipe.hpp"

namespace relctl {

// What a core's keys say in one cell, with every default and placeholder resolved.

struct Cuda {
    Version version;
    Toolkit toolkit;
    bool has_trial_archs = false;  // From --archs.
    bool has_own_archs = false;    // Otherwise they are the recommended ones.
};

// The cell's torch, and where it comes from.
struct Torch {
    Version version;
    TorchBuild build;
};

// Where the build runs, and what it is given.
struct BuildEnvironment {
    std::optional<std::string> image;  // Nothing for the built-in builder.
    Strings packages;
    std::optional<Strings> toolkit_parts = Strings();  // Nothing for those that the sources mention.
    std::optional<std::string> python;
    Strings pip;
    std::optional<Torch> torch;
    std::optional<std::string> torch_index;
    Environment env;
    PassedVariables passed;
    bool network = false;
    std::optional<int> timeout_seconds;
    std::optional<std::uint64_t> memory;  // That one stage may take.
    std::optional<int> compile_seconds;   // Of one cell, on one processor.
    std::optional<std::string> docker_host;
    bool uses_sccache = false;
    bool compress = false;
    std::optional<std::string> line_info;
    std::optional<std::string> share_kernels;
    std::optional<std::string> debug;

    [[nodiscard]] bool splits_debug_info() const { return debug.value_or("split") == "split"; }
};

// Sources that share their flags and targets. Of a command's groups, only the targets are known.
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
    Strings library_dirs;
    Strings link_flags;
    Strings libraries;
    bool rdc = false;
    bool lto = false;
    bool clang = false;
};

// For a core that the project's own build compiles.
struct OwnBuild {
    Strings setup;
    Strings inputs;
    std::optional<Version> torch;  // The oldest release that it may be built against.
    bool forces_archs = false;
    bool pretends_gpu = false;
    std::vector<Download> downloads;
};

struct CommandSettings : OwnBuild {
    Strings command;
    Strings outputs;
    bool cross = false;
};

struct BackendSettings : OwnBuild {
    std::string project;  // The folder with pyproject.toml.
    bool is_from_sdist = false;
    Environment config_settings;
};

// Where the core goes in the wheel, and what goes with it.
struct Placement {
    std::string dest;
    std::optional<std::string> library;  // Within dest. A command may be left to decide.
    std::optional<int> abi;
    std::optional<std::string> sidecar = sidecar_name;  // Within dest. Nothing to leave it out.
    Json sidecar_entries = Json::object();
    Strings external;
    Strings vendor;
    Strings requirements;
    bool derives_requirements = false;
    std::optional<std::string> variant;  // Nothing for the project's plain name.
    int priority = 0;

    // In the wheel.
    [[nodiscard]] std::optional<std::string> library_path() const;
    [[nodiscard]] std::optional<std::string> sidecar_path() const;
};

struct CoreSettings {
    std::optional<Cuda> cuda;
    BuildEnvironment environment;
    std::variant<CompileSettings, CommandSettings, BackendSettings> method;
    std::vector<SourceGroup> groups{1};  // The first holds the core's own `sources` and `archs`.
    Placement placement;
    Promise promise;

    // Null where it is built another way.
    [[nodiscard]] const CompileSettings* compiled() const { return std::get_if<CompileSettings>(&method); }
    [[nodiscard]] const CommandSettings* command() const { return std::get_if<CommandSettings>(&method); }

    [[nodiscard]] const BackendSettings* backend() const { return std::get_if<BackendSettings>(&method); }
    [[nodiscard]] const OwnBuild* own_build() const {
        return command() != nullptr ? static_cast<const OwnBuild*>(command()) : backend();
    }
    [[nodiscard]] const ArchList& archs() const { return groups.at(0).archs; }
};

struct CoreOptions {
    Placeholders axes;
    std::optional<Torch> torch;
    std::optional<std::string> variant;  // Of a core that names none, where `wheel.label` does not.
    bool find_sources = true;
    std::optional<std::string> trial_archs;
};

struct CoreContext : KeyContext {
    const CoreTemplate& core;
    const CoreOptions& options;
    bool has_cuda = false;  // Even if its value was wrong, which should cause no further complaints.
    const Placeholders& placeholders;
};

using CoreKey = Key<CoreSettings, CoreContext>;

const std::vector<CoreKey>& core_keys();

Json core_schema();

// The values of the keys down to that level. Those at their default are left out, so that a key added
// by a later relctl does not make stored cores look stale.
Json stored_values(const CoreSettings& core, Affects level);

bool applies_to(const CoreKey& key, const CoreSettings& core);

// Reads a core for one cell. Problems go to the reader.
CoreSettings read_core(const KeyContext& context, CoreTemplate written, const CoreOptions& options);

}  // namespace relctl
