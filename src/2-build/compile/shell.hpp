#pragma once

#include "engine/engine.hpp"

namespace relctl {

// A prompt where a build runs. A failed build leaves a script for one in its work folder.

struct ShellOwner {
    fs::path sources;
    std::string id;
};

// Writes the script, for a prompt with the mounts and the variables of `job`, and returns it.
fs::path keep_shell(const fs::path& work_folder, const ShellOwner& owner, Job job, const Engine& engine);

struct KeptShell {
    std::string id;
    fs::path script;
};

// That of the latest failure of any of these cores.
std::optional<KeptShell> latest_kept_shell(const fs::path& sources, const Strings& ids);

}  // namespace relctl
