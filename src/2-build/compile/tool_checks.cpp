#include "compile/tool_checks.hpp"

#include <fmt/format.h>

namespace relctl {
namespace {

// The plan has checked them against the tables, but it may have known only the release of this nvcc.
void require_targets(const std::string& id, const std::vector<Target>& targets, const Nvcc& nvcc,
                     const Recipe& recipe) {
    for (const Target& target : targets) {
        if (nvcc.targets.empty() ||
            std::ranges::contains(nvcc.targets, fmt::format("sm_{}", target.arch.number)))
            continue;
        throw Error(Exit::usage,
                    fmt::format("{} cannot target {}: nvcc {} does not have it", id, target.text(),
                                nvcc.version.text()),
                    "it has " + join(nvcc.targets));
    }
    for (const Denial& denial : recipe.denials) {
        if (!std::ranges::contains(targets, denial.target) || denial.cuda.holds_for(nvcc.version) != true)
            continue;
        throw Error(Exit::usage,
                    fmt::format("{} would use nvcc {}, for which {}", id, nvcc.version.text(),
                                denial_message(denial, targets, recipe.tables)),
                    "remove the target from `archs`, or pin another compiler in `cuda`");
    }
}

}  // namespace

void require_tools(const BuildSpec& core, const Toolchain& tools, const Image& image) {
    const auto require = [&](bool holds, const std::string& what) {
        if (holds) return;
        throw Error(Exit::host, fmt::format("{} needs {}, which {} lacks", core.id, what, image.title),
                    "choose another image, or the built-in builder");
    };
    require(core.own_build() != nullptr || (tools.cc && tools.cxx),
            core.environment.env.contains("CC") || core.environment.env.contains("CXX")
                ? "the compilers that `env` names"
                : "gcc and g++ on PATH");
    require(!core.uses_clang() || tools.clang, "clang++");
    if (core.environment.python) require(tools.python.has_value(), "Python " + *core.environment.python);
    require(core.cross_compiles() || tools.machine == core.machine(), "an " + core.machine() + " processor");
}

bool has_toolkit(const Toolchain& tools, const Cuda& cuda) {
    return tools.nvcc && tools.nvcc->version.first(cuda.version.parts.size()) == cuda.version;
}

void require_toolkit(const BuildSpec& core, const Cuda& cuda, const Toolchain& tools, const Recipe& recipe,
                     const Image& image, const Strings& cuda_homes) {
    const bool is_host = image.identity.empty();
    const std::string remedy =
        is_host ? "name the toolkit with --cuda-home, or change `cuda`"
        : core.own_build() != nullptr
            ? "change `cuda` or `image` so that they agree, or install that CUDA in `setup`"
            : "change `cuda` or `image` so that they agree";
    if (!tools.nvcc || tools.nvcc->version.empty()) {
        throw Error(Exit::host,
                    fmt::format("{} needs CUDA {}, and no nvcc was found in {}", core.id, cuda.version.text(),
                                cuda_homes.empty() ? image.title : join(cuda_homes)),
                    remedy);
    }
    const Nvcc& nvcc = *tools.nvcc;
    if (!has_toolkit(tools, cuda)) {
        throw Error(Exit::host,
                    fmt::format("{} needs CUDA {}, but {} has {} in {}", core.id, cuda.version.text(),
                                image.title, nvcc.version.text(), nvcc.home),
                    remedy);
    }
    for (const SourceGroup& group : core.groups)
        require_targets(core.id, shipped_targets(group.archs), nvcc, recipe);
}

}  // namespace relctl
