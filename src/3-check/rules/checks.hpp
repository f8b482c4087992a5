#pragma once

#include "gpu/reach.hpp"
#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace relctl {

// The checks that judge.cpp runs, and those of their rules that other files name.

namespace rule {
extern const Rule zip_structure;
extern const Rule size_limit;
extern const Rule elf_damaged;
extern const Rule isa_level;
extern const Rule core_missing;
extern const Rule core_altered;
extern const Rule dependency;
extern const Rule driver_library;
extern const Rule opened_library;
extern const Rule rpath;
extern const Rule undefined_symbol;
extern const Rule filename;
extern const Rule gpu_coverage;
extern const Rule unknown_gpu_code;
extern const Rule external_library;
extern const Rule symbol_version;
extern const Rule platform_tag;
extern const Rule python_abi;
}  // namespace rule

// Whether the ZIP or tar is sound, and small enough.
void check_archive(const CheckContext& context, Findings& findings);

// What can be wrong with one ELF file, whatever else is beside it.
void check_binaries(const CheckContext& context, Findings& findings);

// Whether Windows will find each DLL that a binary imports, and each function in it.
void check_windows_code(const CheckContext& context, Findings& findings);

// Whether the cores are those that the recipe describes.
void check_cores(const CheckContext& context, Findings& findings);
void check_sdist_has_no_core(const CheckContext& context, Findings& findings);

// The full compiler version, which a cubin may lack and a core's sidecar has.
Version compiler_of_member(const CheckContext& context, const MemberFacts& member);

// Holds the libraries of NVIDIA and torch that a wheel needs against its Requires-Dist.
void check_dependencies(const CheckContext& context, Findings& findings);

// Whether a wheel or an sdist holds the files that it must, under names that agree.
void check_wheel_metadata(const CheckContext& context, Findings& findings);
void check_sdist_metadata(const CheckContext& context, Findings& findings);

// Holds the binaries that use the native interface of NumPy, JAX or pybind11 against the wheel's
// dependencies.
void check_framework_abi(const CheckContext& context, Findings& findings);

// Whether the kernels serve the promised GPUs, and come from a compiler that can be trusted.
void check_gpu_code(const CheckContext& context, Findings& findings);

// Whether it has any kernel for the promised GPUs. `binaries` are those of its own that have some.
void check_kernels_exist(const CheckContext& context, const std::vector<GpuBinary>& binaries,
                         Findings& findings);

// Whether every needed library will be found on a user's system.
void check_libraries(const CheckContext& context, Findings& findings);

// Whether a merged wheel has the builds that it lists, and one for each Python and torch that it allows.
void check_merged_builds(const CheckContext& context, Findings& findings);

// Files that are meant to be modules and that `import` cannot use, and tags that no Python takes.
void check_module_files(const CheckContext& context, Findings& findings);

// Whether the binaries keep the promise of their tags: machine and symbol versions.
void check_platform(const CheckContext& context, Findings& findings);

// The oldest tag that the symbol versions allow.
std::string computed_platform(const CheckContext& context);

// What a binary does to the process that loads it, and asks of the computer.
void check_process(const CheckContext& context, Findings& findings);

// Whether each Python that the wheel's tags allow can import its modules.
void check_python_abi(const CheckContext& context, Findings& findings);

// Whether RECORD describes the members as they are.
void check_record(const CheckContext& context, Findings& findings);

// Binds each symbol that a library imports, as the dynamic loader would.
void check_symbols(const CheckContext& context, Findings& findings);

// What a wheel puts at the top of site-packages.
void check_top_level(const CheckContext& context, Findings& findings);

// Whether each torch that the wheel allows has what its binaries were built against.
void check_torch_abi(const CheckContext& context, Findings& findings);

// The minor releases that the requirement allows, of those that exist for the wheel's Python and the next
// one.
std::vector<Version> allowed_torches(const DeclaredRequirement& torch, const WheelName& wheel);

namespace rule {
extern const Rule wheel_variant;
}

// Of each member that has kernels, but for those that the recipe says are picked by GPU.
std::vector<std::vector<CodeGroup>> general_code(const std::vector<const MemberFacts*>& members,
                                                 const Expectations& expected);

void check_wheel_variant(const CheckContext& context, Findings& findings);

}  // namespace relctl
