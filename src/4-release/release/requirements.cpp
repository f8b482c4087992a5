#include "release/requirements.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "packaging/pythons.hpp"
#include "packaging/requirement.hpp"

namespace relctl {
namespace {

void add_needs(Strings& list, const Strings& more) {
    for (const std::string& text : more) {
        if (!std::ranges::contains(list, text)) list.push_back(text);
    }
}

// NVIDIA's wheels for two CUDA majors can be installed together, but for those that keep the major in their
// name from CUDA 13 on. These have the same files.
void refuse_clashing_majors(const Strings& requirements) {
    const Strings names =
        map_each(requirements, [](const std::string& text) { return Requirement::parse(text).name; });
    for (const std::string& name : names) {
        const std::string twin = replace_all(name, "-cu13", "-cu12");
        if (twin == name || !std::ranges::contains(names, twin)) continue;
        throw Error(Exit::usage,
                    fmt::format("one wheel would require {} and {}, which overwrite each other", twin, name),
                    "do not merge `cuda`, or list them in `wheel.drop_requires`");
    }
}

// Of a merged wheel, under that Python if it has builds for it. Each torch pins NVIDIA's wheels itself, so
// what only some builds need of those would fight the other torches.
Strings derived_for(const WheelContents& wheel, const WheelSpec& part, const Plan& plan) {
    const auto is_for_part = [&](const WheelContents& build) {
        return !part.is_for_one_python || part.abi3 ||
               python_release(build.spec.python.value_or("")) == python_release(part.python.value_or(""));
    };
    const bool has_twin = std::ranges::any_of(wheel.builds, is_for_part);
    std::vector<const WheelContents*> builds;
    for (const WheelContents& build : wheel.builds) {
        if (!has_twin || is_for_part(build)) builds.push_back(&build);
    }
    const auto is_common = [&](const std::string& text) {
        return std::ranges::all_of(builds, [&](const WheelContents* build) {
            return std::ranges::any_of(build->cores, [&](const GatedCore* core) {
                return std::ranges::contains(derived_requirements(*core, plan), text);
            });
        });
    };
    Strings needs;
    for (const WheelContents* build : wheel.builds.empty() ? std::vector{&wheel} : builds) {
        for (const GatedCore* core : build->cores) {
            for (const std::string& text : derived_requirements(*core, plan)) {
                const std::string name = escaped_name(Requirement::parse(text).name);
                const bool is_left_to_torch =
                    name == "torch" ? wheel.spec.merges("torch")
                                    : name.starts_with("nvidia_") &&
                                          std::ranges::contains(brought_by_torch(*core), name) &&
                                          (wheel.spec.merges("cuda") || !is_common(text));
                if (!is_left_to_torch) add_needs(needs, {text});
            }
        }
    }
    if (wheel.spec.merges("cuda")) refuse_clashing_majors(needs);
    return needs;
}

// Another run builds that wheel's binaries. They are taken to need what this run's do.
void add_needs_of_siblings(WheelNeeds& needs, const std::vector<WheelContents>& written, const Plan& plan) {
    const auto is_twin = [&](const WheelContents& each) {
        return each.spec.variant == needs.wheel.variant &&
               std::ranges::contains(each.spec.parts(), needs.wheel.python, &WheelSpec::python);
    };
    const bool has_twin = std::ranges::any_of(written, is_twin);
    for (const WheelContents& each : written) {
        if (each.spec.variant == needs.wheel.variant && (!has_twin || is_twin(each)))
            add_needs(needs.requirements, derived_for(each, needs.wheel, plan));
    }
}

std::vector<WheelNeeds> needs_of_release(const Plan& plan, const std::vector<WheelContents>& written) {
    std::vector<WheelNeeds> all;
    for (const auto& [wheel, stated] : plan.whole_release) {
        WheelNeeds needs{.wheel = wheel};
        const WheelContents* here = find_first(written, [&](const WheelContents& each) {
            return each.spec.machine == wheel.machine && each.spec.variant == wheel.variant &&
                   (each.builds.empty() ? each.spec.python == wheel.python
                                        : std::ranges::contains(each.spec.parts(), wheel.parts()[0].cores,
                                                                &WheelSpec::cores));
        });
        if (here != nullptr && !here->builds.empty()) {
            add_needs(needs.requirements, joined(stated, derived_for(*here, wheel, plan)));
        } else if (here != nullptr) {
            for (const GatedCore* core : here->cores)
                add_needs(needs.requirements,
                          joined(core->spec->placement.requirements, derived_requirements(*core, plan)));
        } else if (std::ranges::contains(map_each(plan.wheels, std::mem_fn(&WheelSpec::machine)),
                                         wheel.machine)) {
            continue;
        } else {
            add_needs(needs.requirements, stated);
            add_needs_of_siblings(needs, written, plan);
        }
        all.push_back(std::move(needs));
    }
    return all;
}

// Holds where an installer would take one of these wheels.
std::string marker_for(const std::vector<const WheelSpec*>& wheels) {
    Strings places;
    for (const WheelSpec* wheel : wheels) {
        const bool names_python =
            wheel->is_for_one_python && !wheel->abi3 && wheel->name.abis != Strings{"*"};
        places.push_back(fmt::format(R"(platform_machine == "{}")", wheel->machine.value_or("any")) +
                         (names_python ? fmt::format(R"( and python_version == "{}")",
                                                     python_release(wheel->python.value_or("")).text())
                                       : ""));
    }
    sort_unique(places);
    return R"(sys_platform == "linux" and )" +
           (places.size() == 1 ? places[0] : "(" + join(places, " or ") + ")");
}

// Resolvers such as uv read one file of a version, and take its dependencies for those of all. So
// every file lists them all, with a marker on those that only some wheels need.
Strings shared_requirements(const std::vector<WheelNeeds>& release, const std::optional<std::string>& variant,
                            const Plan& plan) {
    std::size_t wheels = 0;
    Strings texts;
    std::map<std::string, std::vector<const WheelSpec*>> needed_by;
    for (const WheelNeeds& needs : release) {
        if (needs.wheel.variant != variant) continue;
        ++wheels;
        for (const std::string& text : needs.requirements) {
            if (!needed_by.contains(text)) texts.push_back(text);
            needed_by[text].push_back(&needs.wheel);
        }
    }
    const bool has_sdist = !variant && plan.recipe.wheel.sdist;
    return map_each(texts, [&](const std::string& text) {
        return needed_by[text].size() == wheels && !has_sdist
                   ? text
                   : with_marker(text, marker_for(needed_by[text]));
    });
}

}  // namespace

void add_requirements(std::vector<WheelContents>& wheels, const Plan& plan) {
    const std::vector<WheelNeeds> release = needs_of_release(plan, wheels);
    for (WheelContents& wheel : wheels) {
        wheel.requirements = shared_requirements(release, wheel.spec.variant, plan);
        for (WheelContents& build : wheel.builds) build.requirements = wheel.requirements;
    }
}

Strings brought_by_torch(const GatedCore& core) {
    const BuildEnvironment& environment = core.spec->environment;
    Strings names;
    for (const auto& [name, version] : environment.torch ? core.info.python_packages : Environment()) {
        const bool is_asked_for = std::ranges::any_of(environment.pip, [&](const std::string& text) {
            return escaped_name(text.substr(0, text.find_first_of(" \t[(<>=!~;@"))) == name;
        });
        if (name == "torch" || (matches_any({"nvidia_*", "cuda_*", "triton"}, name) && !is_asked_for))
            names.push_back(name);
    }
    return names;
}

Strings derived_requirements(const GatedCore& core, const Plan& plan) {
    const Strings dropped = map_each(plan.recipe.wheel.drop_requires, escaped_name);
    const Strings replaced = map_each(core.spec->placement.requirements, [](const std::string& text) {
        return escaped_name(Requirement::parse(text).name);
    });
    Strings texts;
    for (const DerivedRequirement& requirement : core.info.requirements) {
        const std::string name = escaped_name(requirement.name);
        if (!std::ranges::contains(replaced, name) &&
            (is_abi_pin(requirement) || !matches_any(dropped, name)))
            texts.push_back(requirement.text());
    }
    return texts;
}

}  // namespace relctl
