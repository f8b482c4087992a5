#include "plan/second_home.hpp"

#include <fmt/format.h>

#include "plan/wheel_name.hpp"

namespace relctl {
namespace {

// pip would give the wheel PyPI's torch.
bool fits_torch_on_pypi(const BuildSpec& core, const Recipe& recipe) {
    const std::optional<Torch>& torch = core.environment.torch;
    if (!torch || !core.cuda || !recipe.torch_releases.contains(torch->version.first(2))) return true;
    const auto& builds = recipe.torch_releases.at(torch->version.first(2)).pypi;
    return builds.contains(core.machine()) &&
           std::ranges::any_of(builds.at(core.machine()), [&](const Version& cuda) {
               return cuda.part(0) == core.cuda->version.part(0);
           });
}

// Where CUDAs are merged, one of the wheel's is enough.
bool serves_torch_on_pypi(const BuildSpec& core, const Plan& plan) {
    if (fits_torch_on_pypi(core, plan.recipe)) return true;
    return std::ranges::contains(plan.recipe.wheel.merge, "cuda") &&
           std::ranges::any_of(plan.cores, [&](const BuildSpec& other) {
               Cell cell = other.cell;
               cell["cuda"] = core.cell.at("cuda");
               return cell == core.cell && other.cuda && fits_torch_on_pypi(other, plan.recipe);
           });
}

}  // namespace

void report_torches_not_on_pypi(const Plan& plan, const RecipeFile& file, Reader& reader) {
    if (plan.recipe.index != Index::pypi || !reader.problems.empty()) return;
    const BuildSpec* core =
        find_first(plan.cores, [&](const BuildSpec& each) { return !serves_torch_on_pypi(each, plan); });
    if (core == nullptr) return;
    reader.complain(
        *file.root.find("matrix"),
        fmt::format("{} cannot go to PyPI, whose torch {} is not for CUDA {} on {}", core->id,
                    core->cell.at("torch"), core->cuda_version().value_or(Version()).part(0),
                    core->machine()),
        "pip would install that torch beside it: `exclude` the cell, or set `index: other` and choose one "
        "for PyPI with `wheel.pypi`");
}

void add_wheels_for_pypi(Plan& plan, bool is_whole, const RecipeFile& file, Reader& reader) {
    const std::optional<std::string>& chosen = plan.recipe.wheel.pypi;
    if (!chosen || !reader.problems.empty()) return;
    const YamlNode& place = *file.root.find("wheel")->find("pypi");
    std::vector<WheelSpec> copies;
    Strings labels;
    for (WheelSpec& wheel : plan.wheels) {
        const auto is_chosen = [&](const std::string& id) { return selects(*chosen, plan.core(id)); };
        if (wheel.variant != chosen && std::ranges::none_of(wheel.cores, is_chosen)) continue;
        for (const std::string& id : wheel.cores) {
            if (serves_torch_on_pypi(plan.core(id), plan)) continue;
            reader.complain(place, fmt::format("{} cannot go to PyPI, whose torch is for another CUDA", id),
                            "choose a cell with the CUDA major of that torch on PyPI");
            return;
        }
        if (!wheel.variant) {
            wheel.index = Index::pypi;
        } else {
            WheelSpec& copy = copies.emplace_back(wheel);
            copy.copy_of = std::exchange(copy.variant, std::nullopt);
            copy.index = Index::pypi;
            copy.name = planned_name(plan, copy);
        }
        labels.push_back(wheel.variant.value_or(""));
    }
    sort_unique(labels);
    if (labels.size() > 1) {
        reader.complain(
            place,
            fmt::format("`{}` chooses {}, and only one can have the plain name", *chosen, join_some(labels)),
            "name one of them");
    } else if (labels.empty() && is_whole) {
        reader.complain(place, fmt::format("`{}` chooses no wheel", *chosen),
                        "name one of " + join_some(plan.core_names(), 12));
    }
    append(plan.wheels, copies);
}

}  // namespace relctl
