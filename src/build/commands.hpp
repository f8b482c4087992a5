#pragma once

#include "build/workshop.hpp"

namespace relctl {

// The compiler and linker commands of a core. They run in the source folder, and name their
// results by `scratch`, which is the scratch folder as the job sees it.

struct Unit {
    std::string source;
    std::string name;  // Safe in a shell and in ninja, and the same whatever else the core holds.
    const SourceGroup* group = nullptr;

    [[nodiscard]] bool is_cuda() const { return source.ends_with(".cu"); }
    [[nodiscard]] std::string object() const { return "objects/" + name + ".o"; }
};

std::vector<Unit> units_of(const CorePlan& core);

Strings compile_command(const Workshop& workshop, const Unit& unit, const std::string& scratch);

// nvcc hands file names to a shell, so a source with an awkward one is included from a plain one.
bool needs_stand_in(const Unit& unit);
std::string stand_in_for(const Unit& unit);

// The device link, if there is one, and then the link.
std::vector<Strings> link_commands(const Workshop& workshop, const std::vector<Unit>& units,
                                   const std::string& scratch);

// For compiling any kind of source with whichever nvcc a user has, and for any target.
Strings portable_nvcc_flags(const CorePlan& core, const Unit& unit);

// "cublas" is searched for; a path, or a flag, is passed as it is.
std::string library_flag(const std::string& library);

// The flags that decide how GPU code is stored.
Strings compression_flags(const CorePlan& core);

constexpr const char* linked_library = "library.so";

}  // namespace relctl
