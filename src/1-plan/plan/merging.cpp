#include "plan/merging.hpp"

#include <fmt/format.h>
#include <set>

#include "packaging/pythons.hpp"
#include "packaging/requirement.hpp"

namespace relctl {
namespace {

bool is_merged_axis(const std::string& axis, const Recipe& recipe) {
    return std::ranges::contains(recipe.wheel.merge, axis);
}

// Tags multiply, so abi3 beside a Python's own ABI would claim Pythons that no build serves.
bool serves_many_pythons(const WheelSpec& wheel) { return wheel.abi3 || !wheel.is_for_one_python; }

Version release_in(const WheelSpec& build, const std::string& axis) {
    return build.cell.contains(axis) ? Version::parse(build.cell.at(axis)).value_or(Version()) : Version();
}

WheelSpec joined_wheel(std::vector<WheelSpec> builds) {
    // The picker takes the first of equals: the oldest CUDA, which the most drivers run.
    std::ranges::stable_sort(builds, {}, [](const WheelSpec& build) {
        return std::tuple(release_in(build, "cuda"), release_in(build, "torch"),
                          python_release(build.python.value_or("")));
    });
    WheelSpec wheel = *std::ranges::min_element(builds, {}, [](const WheelSpec& build) {
        return python_release(build.abi3.value_or(build.python.value_or("")));
    });
    if (builds.size() == 1) return wheel;
    std::vector<WheelName> names;
    wheel.cores.clear();
    for (const WheelSpec& build : builds) {
        wheel.cell = shared_values(wheel.cell, build.cell);
        std::ranges::copy_if(build.cores, std::back_inserter(wheel.cores),
                             [&](const std::string& id) { return !std::ranges::contains(wheel.cores, id); });
        if (build.index == Index::pypi) wheel.index = Index::pypi;
        if (build.python != wheel.python) wheel.python.reset();
        names.push_back(build.name);
    }
    wheel.is_for_one_python = wheel.is_for_one_python && wheel.python;
    wheel.name = with_tags_of_all(names);
    wheel.builds = std::move(builds);
    return wheel;
}

std::vector<WheelSpec> joined_by(const std::vector<WheelSpec>& wheels,
                                 const std::function<Json(const WheelSpec&)>& key_of) {
    std::map<Json, std::size_t> places;
    std::vector<std::vector<WheelSpec>> groups;
    for (const WheelSpec& wheel : wheels) {
        const auto [place, is_new] = places.emplace(key_of(wheel), groups.size());
        (is_new ? groups.emplace_back() : groups[place->second]).push_back(wheel);
    }
    return map_each(groups, joined_wheel);
}

// "torch>=2.11,<2.15,!=2.12.*"
std::string torch_range(const std::vector<WheelSpec>& builds) {
    std::set<Version> held;
    for (const WheelSpec& build : builds) held.insert(release_in(build, "torch").first(2));
    const Version& first = *held.begin();
    const Version& last = *held.rbegin();
    if (held.size() == 1) return fmt::format("torch=={}.*", first.text());
    std::string range = fmt::format("torch>={},<{}.{}", first.text(), last.part(0), last.part(1) + 1);
    for (Version each = first; each.part(0) == last.part(0) && each < last; ++each.parts[1]) {
        if (!held.contains(each)) range += fmt::format(",!={}.*", each.text());
    }
    return range;
}

Strings stated_by_cores(const Plan& plan, const WheelSpec& wheel) {
    Strings texts;
    for (const std::string& id : wheel.cores) append(texts, plan.core(id).placement.requirements);
    return texts;
}

// Those that some of the builds state, and others do not.
Strings stated_by_some(const Plan& plan, const WheelSpec& wheel) {
    Strings texts = stated_by_cores(plan, wheel);
    std::erase_if(texts, [&](const std::string& text) {
        return std::ranges::all_of(wheel.builds, [&](const WheelSpec& build) {
            return std::ranges::contains(stated_by_cores(plan, build), text);
        });
    });
    sort_unique(texts);
    return texts;
}

bool is_for_torch(const std::string& text) { return lower(Requirement::parse(text).name) == "torch"; }

// No marker tells a free-threaded Python from its twin.
std::vector<WheelSpec> by_python_release(const WheelSpec& wheel) {
    return joined_by(wheel.parts(), [](const WheelSpec& build) {
        return serves_many_pythons(build) ? "" : python_release(build.python.value_or("")).text();
    });
}

void report_unmergeable_axes(const Recipe& recipe, const YamlNode& place, Reader& reader) {
    const auto axis_named = [&](std::string_view name) {
        return recipe.matrix ? recipe.matrix->axis(name) : nullptr;
    };
    for (const std::string& name : recipe.wheel.merge) {
        if (axis_named(name) == nullptr) {
            reader.complain(place, fmt::format("`{}` is not an axis of the matrix", name),
                            "list its values under `matrix`, or do not merge it");
        } else if (recipe.wheel.label && recipe.wheel.label->text.contains("{" + name)) {
            reader.complain(
                *recipe.wheel.label,
                fmt::format("`label` uses `{}`, but `merge` puts every value of that into one wheel", name),
                "take it out of `label`, or out of `merge`");
        }
    }
    const Axis* torch = axis_named("torch");
    std::map<Version, std::string> releases;
    for (const std::string& value :
         torch != nullptr && is_merged_axis("torch", recipe) ? torch->values : Strings()) {
        const auto [first, is_new] =
            releases.emplace(Version::parse(value).value_or(Version()).first(2), value);
        if (!is_new) {
            reader.complain(torch->node_of(value),
                            fmt::format("one wheel cannot hold both torch {} and {}", first->second, value),
                            "list one of them: a build serves every patch of its release");
        }
    }
    const Axis* cuda = axis_named("cuda");
    if (cuda != nullptr && is_merged_axis("cuda", recipe) && torch == nullptr && cuda->values.size() > 1 &&
        std::ranges::contains(cuda->values, "none")) {
        reader.complain(cuda->node_of("none"),
                        "a merged wheel picks its CPU build only beside a torch for the CPU, and this recipe "
                        "has no torch",
                        "do not merge `cuda`, so that the CPU build gets a wheel of its own");
    }
}

}  // namespace

std::vector<Axis> unmerged_axes(std::vector<Axis> axes, const Recipe& recipe) {
    std::erase_if(axes, [&](const Axis& axis) { return is_merged_axis(axis.name, recipe); });
    return axes;
}

Cell merged_values(Cell cell, const Recipe& recipe) {
    std::erase_if(cell, [&](const auto& axis) {
        return axis.first == "python" || !is_merged_axis(axis.first, recipe);
    });
    return cell;
}

void report_unmergeable(const Plan& plan, const RecipeFile& file, Reader& reader) {
    const Recipe& recipe = plan.recipe;
    if (recipe.wheel.merge.empty()) return;
    const YamlNode& place = *file.root.find("wheel")->find("merge");
    report_unmergeable_axes(recipe, place, reader);
    if (recipe.wheel.loader) {
        reader.complain(place, "`merge` and `loader` would both pick a build",
                        "remove one: the loader is for cores that each have a `dest` of their own");
    }
    if (!reader.problems.empty()) return;
    for (const WheelSpec& wheel : merge_wheels(plan.wheels, recipe)) {
        for (const WheelSpec& part : by_python_release(wheel)) {
            Strings some = stated_by_some(plan, part);
            if (wheel.merges("torch")) std::erase_if(some, is_for_torch);
            if (some.empty()) continue;
            reader.complain(place, "only some builds of one wheel require " + join_some(some),
                            "a wheel has one list of requirements for all of those builds: give them the "
                            "same `requires`, or merge fewer axes");
            return;
        }
    }
}

std::vector<WheelSpec> merge_wheels(const std::vector<WheelSpec>& wheels, const Recipe& recipe) {
    if (recipe.wheel.merge.empty()) return wheels;
    return joined_by(wheels, [&](const WheelSpec& wheel) {
        const bool is_open = serves_many_pythons(wheel);
        return Json::array({wheel.machine, wheel.variant, wheel.copy_of, is_open,
                            is_open || is_merged_axis("python", recipe) ? std::nullopt : wheel.python});
    });
}

std::vector<WheelNeeds> stated_needs(const Plan& plan, const WheelSpec& wheel) {
    return map_each(by_python_release(wheel), [&](WheelSpec part) {
        Strings texts = stated_by_cores(plan, part);
        if (wheel.merges("torch")) {
            const Strings some = stated_by_some(plan, part);
            std::erase_if(texts, [&](const std::string& text) { return std::ranges::contains(some, text); });
            texts.push_back(torch_range(part.parts()));
        }
        if (!part.builds.empty() && !serves_many_pythons(part.builds[0])) {
            part.python = part.builds[0].python;
            part.is_for_one_python = true;
        }
        return WheelNeeds{.wheel = std::move(part), .requirements = std::move(texts)};
    });
}

}  // namespace relctl
