#include "release/wheel_shape.hpp"

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// What `--in-place` left in the sources may have come through the backend. Only gated cores ship.
void remove_stray_cores(WheelDraft& draft, const Plan& plan) {
    for (const CorePlan& core : plan.cores) {
        for (const std::string& name : {core.library, core.sidecar}) {
            if (!name.empty()) draft.remove(join_path(core.dest, name));
        }
    }
}

void add_core(WheelDraft& draft, const GatedCore& core) {
    const auto add = [&](const std::string& name, const std::string& shipped) {
        draft.put_file(join_path(core.plan->dest, shipped), core.folder / name,
                       has(core.record.executables, name), core.record.outputs.at(name));
    };
    for (const std::string& name : core.record.shipped()) add(name, name);
    if (!core.plan->sidecar.empty()) add(sidecar_name, core.plan->sidecar);
}

void retag(WheelName& name, bool has_own_modules, const Plan& plan, const WheelPlan& wheel,
           const std::vector<const GatedCore*>& cores) {
    if (wheel.machine == "any" || (cores.empty() && name.platforms == Strings{"any"})) return;
    name.platforms = {plan.recipe.policy.policy() + "_" + wheel.machine};
    if (!plan.recipe.wheel.abi3.empty()) {
        name.pythons = {python_tag(plan.recipe.wheel.abi3)};
        name.abis = {"abi3"};
    } else if (name.abis != Strings{"abi3"} && std::ranges::any_of(cores, [](const GatedCore* core) {
                   return !core->plan->python.empty();
               })) {
        name.pythons = name.abis = {python_tag(wheel.python)};
    } else if (!has_own_modules && wheel.python.empty()) {
        // Projects claim an extension module just to get a platform tag. That would tie the wheel to one
        // Python.
        name.pythons = {"py3"};
        name.abis = {"none"};
    }
}

Strings requirements_of(const Headers& metadata, const std::string& new_name, const Plan& plan,
                        const std::vector<const GatedCore*>& cores) {
    const Strings dropped =
        map_each(plan.recipe.wheel.drop_requires, [](const std::string& glob) { return escaped_name(glob); });
    Strings requirements;
    for (const std::string& text : metadata.all("Requires-Dist")) {
        const std::string name = text.substr(0, text.find_first_of(" \t[(<>=!~;@"));
        // An extra may depend on the project's other extras, by the project's own name.
        const bool is_self = escaped_name(name) == escaped_name(metadata.first("Name").value_or(""));
        if (!matches_any(dropped, escaped_name(name))) {
            requirements.push_back(is_self ? new_name + text.substr(name.size()) : text);
        }
    }
    for (const GatedCore* core : cores) {
        for (const std::string& text : core->plan->requirements) {
            if (!has(requirements, text)) requirements.push_back(text);
        }
    }
    return requirements;
}

}  // namespace

void shape_wheel(WheelDraft& draft, const Plan& plan, const WheelPlan& wheel,
                 const std::vector<const GatedCore*>& cores) {
    remove_stray_cores(draft, plan);
    const bool has_own_modules = std::ranges::any_of(
        draft.member_names(), [](const std::string& member) { return member.ends_with(".so"); });
    std::vector<VendoredLibrary> vendored;
    for (const GatedCore* core : cores) {
        add_core(draft, *core);
        append(vendored, core->record.vendored);
    }

    Headers metadata = draft.metadata();
    std::string project = metadata.first("Name").value_or("");
    std::string version = metadata.first("Version").value_or("");
    if (!wheel.variant.empty() && plan.recipe.wheel.split == Split::suffix) project += "-" + wheel.variant;
    if (!wheel.variant.empty() && plan.recipe.wheel.split == Split::local) {
        version += (contains(version, "+") ? "." : "+") + wheel.variant;
    }
    WheelName name = draft.name();
    name.project = escaped_name(project);
    name.version = normal_version(version).value_or(name.version);
    metadata.set("Requires-Dist", requirements_of(metadata, project, plan, cores));
    metadata.set("Name", {project});
    metadata.set("Version", {name.version});
    retag(name, has_own_modules, plan, wheel, cores);
    draft.set_metadata(metadata);
    draft.rename(name);
    if (!vendored.empty()) {
        draft.put(name.dist_info() + "/" + sbom_path, to_text(vendored_sbom(name, vendored)));
    }
}

}  // namespace relctl
