#pragma once

#include "plan/build_spec.hpp"
#include "toolchain/toolchain.hpp"

namespace relctl {

// The compiler and linker commands of a core that relctl compiles. They run in the source folder, and name
// their results by `scratch`, which is the scratch folder as the job sees it.

struct TranslationUnit {
    std::string source;
    std::string name;  // Safe in a shell, and the same whatever else the core holds.
    const SourceGroup* group = nullptr;

    [[nodiscard]] bool is_cuda() const { return source.ends_with(".cu"); }
    [[nodiscard]] std::string object() const { return "objects/" + name + ".o"; }
};

std::vector<TranslationUnit> units_of(const BuildSpec& core);

Strings compile_command(const BuildSpec& core, const Toolchain& tools, const TranslationUnit& unit,
                        const std::string& scratch);

// nvcc hands file names to a shell, so a source with an awkward one is included from a plain one.
bool needs_stand_in(const TranslationUnit& unit);
std::string stand_in_for(const TranslationUnit& unit);

// The device link, if there is one, and then the link.
std::vector<Strings> link_commands(const BuildSpec& core, const Toolchain& tools,
                                   const std::vector<TranslationUnit>& units, const std::string& scratch);

// For compiling any kind of source with whichever nvcc a user has, and for any target.
Strings portable_nvcc_flags(const BuildSpec& core, const TranslationUnit& unit);

// "cublas" is searched for; a path, or a flag, is passed as it is.
std::string library_flag(const std::string& library);

// The flags that decide how GPU code is stored.
Strings compression_flags(const BuildSpec& core);

constexpr const char* linked_library = "library.so";

// Of a link's words, as "libm" for -lm and "libm.a" for that archive. "-static" stands for any flag that
// prefers those.
Strings libraries_named_in(const Strings& words);

}  // namespace relctl
