#include "compile/command_variables.hpp"

#include <fmt/format.h>

#include "compile/compiler_commands.hpp"

namespace relctl {
namespace {

// A dialect cannot say everything. The nearest list is given then, and the gate compares.
ArchList nearest_list(const ArchList& archs, Dialect dialect) {
    ArchList plain;
    for (Target target : shipped_targets(archs)) {
        if (dialect == Dialect::torch && target.arch.suffix == ArchSuffix::family)
            target.arch.suffix = ArchSuffix::plain;
        plain.stages[target.arch].insert(target);
        if (dialect == Dialect::torch) plain.stages[target.arch].insert({.arch = target.arch});
    }
    return plain;
}

std::optional<std::string> spell_nearest(const ArchList& archs, Dialect dialect) {
    return format_archs(nearest_list(archs, dialect), dialect);
}

// The newest comes first, as a build that asks for one GPU takes it for the last that it must serve.
std::string capabilities_of(const ArchList& archs) {
    std::vector<int> numbers =
        map_each(archs.targets(), [](const Target& target) { return target.arch.number; });
    sort_unique(numbers);
    std::ranges::reverse(numbers);
    return join(map_each(numbers, capability_text), " ");
}

}  // namespace

Environment command_variables(const BuildSpec& core, const Toolchain& tools) {
    Environment variables{{"RELCTL_TAG", core.tag}, {"RELCTL_MACHINE", core.machine()}};
    if (tools.cc) variables["CC"] = tools.cc->path;
    if (tools.cxx) variables["CXX"] = tools.cxx->path;
    if (core.environment.python) variables["RELCTL_PYTHON"] = *core.environment.python;
    if (core.cuda && tools.nvcc) {
        variables.insert({{"CUDA_HOME", tools.nvcc->home},
                          {"CUDA_PATH", tools.nvcc->home},
                          {"CUDACXX", tools.nvcc->path()},
                          {"FORCE_CUDA", "1"},
                          {"RELCTL_CUDA", core.cuda->version.first(2).text()},
                          {"RELCTL_GENCODE", join(gencode_flags(core.archs()), " ")}});
        if (core.environment.python) variables["RELCTL_CAPABILITIES"] = capabilities_of(core.archs());
        if (core.own_build()->pretends_gpu) variables["RELCTL_PRETEND_GPU"] = "1";
        if (core.environment.compress) variables["NVCC_PREPEND_FLAGS"] = join(compression_flags(core), " ");
        if (tools.cxx) variables["CUDAHOSTCXX"] = tools.cxx->path;
        if (const auto list = spell_nearest(core.archs(), Dialect::cmake)) variables["CUDAARCHS"] = *list;
        if (const auto list = spell_nearest(core.archs(), Dialect::torch))
            variables["TORCH_CUDA_ARCH_LIST"] = *list;
    }
    if (core.backend() != nullptr && variables.contains("CUDAARCHS")) {
        // A CMakeLists.txt that sets a default before it enables CUDA never reads CUDAARCHS.
        variables["CMAKE_ARGS"] = "-DCMAKE_CUDA_ARCHITECTURES=" + variables["CUDAARCHS"];
        if (!core.backend()->forces_archs) variables["CUFLAGS"] = variables["RELCTL_GENCODE"];  // Meson's.
    }
    if (const std::optional<Torch>& torch = core.environment.torch)
        variables["RELCTL_TORCH"] = torch->version.text();
    if (core.environment.uses_sccache && tools.sccache) {
        for (const char* language : {"C", "CXX", "CUDA"})
            variables[fmt::format("CMAKE_{}_COMPILER_LAUNCHER", language)] = tools.sccache->path;
    }
    return variables;
}

std::optional<std::string> torch_list_warning(const BuildSpec& core) {
    const bool uses_torch = core.oldest_torch() || core.environment.torch;
    if (!uses_torch || core.own_build()->forces_archs ||
        nearest_list(core.archs(), Dialect::torch).targets() == shipped_targets(core.archs()))
        return std::nullopt;
    return fmt::format(
        "{}: torch cannot be asked for {}, so TORCH_CUDA_ARCH_LIST is {}; change `archs`, or pass "
        "$RELCTL_GENCODE to nvcc, as `force_archs` does",
        core.id, format_archs(core.archs()), spell_nearest(core.archs(), Dialect::torch).value_or(""));
}

std::optional<std::string> arch_warning(const BuildSpec& core, const std::string& file, Strings targets) {
    const auto is_asked = [&](const SourceGroup& group) {
        return std::ranges::is_permutation(targets, target_names(shipped_targets(group.archs)));
    };
    // What a device link makes of IR is not known yet.
    if (!core.cuda || targets.empty() || join(targets).contains("lto_") ||
        std::ranges::any_of(core.groups, is_asked))
        return std::nullopt;
    std::ranges::sort(targets, {}, Target::parse);
    return fmt::format(
        "{}: its build compiles {} for {}, but the recipe asks for {}; if that file is shipped, the release "
        "will "
        "stop: set `force_archs: true`, or change `archs`",
        core.id, file, join(targets, " "), join(target_names(shipped_targets(core.archs())), " "));
}

}  // namespace relctl
