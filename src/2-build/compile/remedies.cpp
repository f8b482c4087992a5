#include <fmt/format.h>
#include <ranges>

#include "compile/failure.hpp"
#include "dependencies/toolkit_parts.hpp"

namespace relctl {

std::optional<std::string> likely_remedy(const BuildSpec& core, const std::string& output) {
    const Strings lines = split_lines(last_lines(output, 400));
    const bool has_builder = !core.environment.image;
    if (has_builder && output.contains("\"__is_nothrow_new_constructible\" is not a function"))
        return "nvcc 12 cannot compile GCC 14's headers as C++11: set `packages: [gxx=13]`, or compile as "
               "C++14 or later";
    for (const std::string& line : std::views::reverse(lines)) {
        if (line.contains("Unsupported gpu architecture") && !core.own_build()->forces_archs)
            return "the build names targets of its own: set `force_archs: true`";
        if (line.starts_with("ModuleNotFoundError: No module named '") && core.backend() != nullptr) {
            const std::string name = split(line, "'.").at(1);
            return name == "torch"
                       ? "name the releases of torch to build for, under `torch` in `matrix`"
                       : fmt::format("pyproject.toml does not ask for what provides {}: list it in `pip`",
                                     name);
        }
        if (line.starts_with("the sdist has the last commit's") ||
            line.contains("Dist currently only works with Git"))
            return "Meson makes an sdist from git's last commit: commit all, or remove `wheel.sdist`";
        if (line.contains("Multiple top-level packages"))
            return R"(name your packages in pyproject.toml: [tool.setuptools.packages.find] include = ["demo*"])";
        if (!matches_glob("*fatal error: *: No such file or directory", line)) continue;
        const std::string header = split_once(split_once(line, "fatal error: ").second, ":").first;
        if (const std::optional<std::string> part = toolkit_part_with(header);
            part && has_builder && core.cuda)
            return fmt::format("list `{}` in `toolkit`, with the other parts of CUDA that it uses", *part);
        if (!core.cuda && header.starts_with("cuda")) return "it needs CUDA: add `cuda` to the recipe";
    }
    if (output.contains("building the wheel from the sdist")) {
        return "it was built from the sdist, as `wheel.sdist` is set: see whether that lacks a file, and "
               "list it in MANIFEST.in or the backend's settings";
    }
    return std::nullopt;
}

}  // namespace relctl
