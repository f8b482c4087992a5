#include "plan/pythons.hpp"

#include "packaging/pythons.hpp"

namespace relctl {

std::optional<std::string> abi3_floor(const Recipe& recipe, const Pyproject& project,
                                      const std::string& python) {
    std::optional<std::string> floor = recipe.wheel.abi3;
    if (!floor && project.python_api == "cp") floor = python;
    if (!floor && project.python_api && project.python_api->starts_with("cp3"))
        floor = "3." + project.python_api->substr(3);
    // Backends make a wheel for that Python alone where it cannot load an abi3 one.
    const bool fits = floor && !is_free_threaded(python) && python_release(*floor) <= python_release(python);
    return fits ? floor : std::nullopt;
}

bool also_serves(const Recipe& recipe, const Pyproject& project, const std::string& built,
                 const std::string& python) {
    if (project.python_api == "py3" && !recipe.wheel.abi3) return true;
    return abi3_floor(recipe, project, built) && abi3_floor(recipe, project, python);
}

}  // namespace relctl
