#pragma once

#include "artifact/facts.hpp"

namespace relctl {

// A binary whose file is named as an extension module's.
struct ModuleFile {
    std::string name;    // "_core"
    std::string suffix;  // "cpython-312-x86_64-linux-gnu", "cp312-win_amd64", "abi3", or empty.

    // The Python that alone looks for such a file: "3.12".
    [[nodiscard]] std::optional<std::string> python() const;
};

std::optional<ModuleFile> module_file(const std::string& member);  // On Linux.
std::optional<ModuleFile> windows_module_file(const std::string& member);
std::optional<ModuleFile> module_file(const MemberFacts& binary);  // On its own system.

// Whether `import` would find its init function in it.
bool is_module(const MemberFacts& binary);

}  // namespace relctl
