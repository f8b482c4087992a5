#include "compile/python_requirements.hpp"

#include <fmt/format.h>

namespace relctl {
namespace {

std::string name_in(const std::string& requirement) {
    return lower(requirement.substr(0, requirement.find_first_of(" \t[(<>=!~;@")));
}

}  // namespace

Strings python_requirements(const BuildSpec& core, const ProjectSources& sources) {
    const BuildEnvironment& environment = core.environment;
    Strings requirements = environment.pip;
    if (core.backend() != nullptr) append(requirements, sources.project.build_requires);
    const auto names = [](const Strings& list, const std::string& name) {
        return std::ranges::contains(list, name, name_in);
    };
    // An image may bring its own torch.
    if (environment.torch || (core.oldest_torch() && !names(requirements, "torch") && !environment.image))
        requirements.push_back(torch_requirement_of(core));
    // Projects count on it, as every manylinux image has one.
    if (core.backend() != nullptr && !environment.image && sources.needs().has_cmake_lists &&
        !names(joined(requirements, environment.packages), "cmake")) {
        requirements.emplace_back("cmake");
    }
    return requirements;
}

std::string torch_requirement_of(const BuildSpec& core) {
    if (const std::optional<Torch>& torch = core.environment.torch)
        return "torch==" + torch->version.text() + (torch->version.parts.size() == 2 ? ".*" : "");
    const std::string* stated =
        find_first(core.environment.pip, [](const std::string& text) { return name_in(text) == "torch"; });
    if (stated != nullptr) return *stated;
    return "torch" + (core.oldest_torch() ? ">=" + core.oldest_torch()->text() : "");
}

TorchSource torch_source(const BuildSpec& core) {
    const std::optional<Torch>& torch = core.environment.torch;
    Cell cell = core.cell;
    for (const char* axis : {"python", "torch", "machine"}) cell.erase(axis);
    return {.index = core.environment.torch_index,
            .cuda_on_own_index = torch && !torch->build.is_on_pypi ? torch->build.cuda : std::nullopt,
            .title = cell_text(cell)};
}

std::optional<InstalledTorch> installed_torch(const fs::path& packages) {
    if (!fs::exists(packages / "torch/version.py")) return std::nullopt;
    InstalledTorch torch;
    for (const std::string& line : split_lines(read_text(packages / "torch/version.py"))) {
        const std::string value(trim(split_once(line, "=").second, " '\""));
        if (matches_glob("cuda[ :]*=*", line)) torch.cuda = Version::parse(value);
        if (matches_glob("__version__[ :]*=*", line))
            torch.release = Version::parse(trim(value.substr(0, value.find_first_not_of("0123456789.")), "."))
                                .value_or(Version())
                                .first(2);
    }
    return torch;
}

void require_fitting_torch(const BuildSpec& core, const fs::path& packages) {
    const std::optional<InstalledTorch> torch = installed_torch(packages);
    if (!core.cuda || !torch) return;
    const std::optional<Version>& cuda = torch->cuda;
    if (cuda && cuda->part(0) == core.cuda->version.part(0)) return;
    throw Error(Exit::usage,
                fmt::format("{}: its torch was built for {}, but the toolkit is CUDA {}", core.id,
                            cuda ? "CUDA " + cuda->text() : "no CUDA", core.cuda->version.text()),
                core.environment.torch
                    ? "set `torch_index` to an index that has this torch for that CUDA major"
                    : "name the releases under `torch` in `matrix`, and relctl fetches builds that fit");
}

}  // namespace relctl
