#include "plan/pythons.hpp"

#include "base/lists.hpp"
#include "packaging/pythons.hpp"
#include "platform/symbols.hpp"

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

std::string oldest_python_from(const std::string& floor, const std::string& python, const Pyproject& project,
                               const TorchRelease* torch) {
    const std::string* oldest = find_first(known_pythons(), [&](const std::string& each) {
        return !is_free_threaded(each) && python_release(each) >= python_release(floor) &&
               allows_python(project.requires_python.value_or(""), each) &&
               (torch == nullptr || std::ranges::contains(torch->pythons, each));
    });
    return oldest != nullptr && python_release(*oldest) < python_release(python) ? *oldest : python;
}

bool also_serves(const Recipe& recipe, const Pyproject& project, const std::string& built,
                 const std::string& python) {
    if (project.serves_any_python() && !recipe.wheel.abi3) return true;
    return abi3_floor(recipe, project, built) && abi3_floor(recipe, project, python);
}

}  // namespace relctl
