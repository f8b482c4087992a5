#include "plan/conflicts.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "plan/expectations.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

void report_local_version(const Plan& plan, const RecipeFile& file, Reader& reader) {
    if (plan.recipe.index != Index::pypi) return;
    constexpr const char* hint =
        "if the wheels are not for PyPI, set `index: other`; if they are, give each a name of its own with "
        "`split: suffix`";
    if (plan.recipe.wheel.split == Split::local) {
        reader.complain(*file.root.find("wheel")->find("split"),
                        "PyPI refuses local versions, such as 1.0+cu12", hint);
    }
    if (plan.recipe.wheel.split == Split::variant)
        reader.complain(*file.root.find("wheel")->find("split"), "PyPI does not take wheel variants", hint);
    if (const std::optional<std::string>& version = plan.project.version; version && version->contains('+')) {
        const YamlNode* index = file.root.find("index");
        reader.complain(index != nullptr ? index->location() : Location{},
                        fmt::format("pyproject.toml has the local version {}, which PyPI refuses", *version),
                        hint);
    }
}

// File names spell `cu12.9`, `cu12_9` and `CU12-9` alike.
void report_shared_names(const Plan& plan, const RecipeFile& file, Reader& reader) {
    std::map<std::string, std::string> variants;
    for (const WheelSpec& wheel : plan.wheels) {
        const std::string variant = wheel.variant.value_or("");
        const auto [first, is_new] =
            variants.emplace(join({wheel.name.project, wheel.name.version, wheel.name.variant}), variant);
        const BuildSpec* core = find_first(
            plan.cores, [&](const BuildSpec& each) { return each.placement.variant == wheel.variant; });
        if (wheel.cores.empty() || core == nullptr) continue;
        const YamlNode& place = file.core(core->name).place_of("variant");
        if (!is_new && first->second != variant) {
            reader.complain(place,
                            fmt::format("the variants `{}` and `{}` both give the wheel {}", first->second,
                                        variant, wheel.name.file_name()),
                            "give one of them a `variant` that differs in more than case and punctuation");
        } else if (trim(variant, "._-") != variant) {
            reader.complain(place, fmt::format("`{}` cannot be part of a wheel's name", variant),
                            "give the core a `variant` that starts and ends with a letter or a digit");
        }
    }
}

// A backend makes a whole wheel, so two of its builds cannot go into one.
void report_shared_wheels(const Plan& plan, const RecipeFile& file, Reader& reader) {
    for (const WheelSpec& wheel : plan.wheels) {
        Strings backends = wheel.cores;
        std::erase_if(backends, [&](const std::string& id) { return plan.core(id).backend() == nullptr; });
        if (backends.size() < 2) continue;
        const BuildSpec& core = plan.core(backends[1]);
        Strings axes;
        for (const auto& [axis, value] : core.cell) {
            if (!shared_values(core.cell, plan.core(backends[0]).cell).contains(axis))
                axes.push_back("{" + axis + "}");
        }
        const WheelSettings& settings = plan.recipe.wheel;
        const bool is_unsplit = settings.split == Split::none;
        reader.complain(
            is_unsplit ? *file.root.find("wheel")->find("split")
                       : settings.label.value_or(file.core(core.name).place_of("variant")),
            fmt::format("{} and {} would both be {}", backends[0], core.id, wheel.name.file_name()),
            is_unsplit ? "remove `split`, so that each gets a name of its own"
                       : fmt::format("put {} in `{}`", axes.empty() ? "{tag}" : join(axes, " or "),
                                     settings.label ? "wheel.label" : "variant"));
        return;
    }
}

// The files in a core's folder whose names the recipe spells out.
Strings known_files(const BuildSpec& core) {
    Strings names;
    for (const std::optional<std::string>& name : {core.placement.library, core.placement.sidecar}) {
        if (name) names.push_back(*name);
    }
    for (const std::string& output : core.command() != nullptr ? core.command()->outputs : Strings()) {
        const std::string name = base_name(output);
        if (matches_any({"*.so", "*.so.*"}, output) && escape_glob(name) == name &&
            name != core.placement.library)
            names.push_back(name);
    }
    return names;
}

void report_shared_paths(const Plan& plan, const WheelSpec& wheel, const RecipeFile& file, Reader& reader) {
    std::map<std::string, std::string> writers;
    for (const std::string& id : wheel.cores) {
        const BuildSpec& core = plan.core(id);
        if (!reader.problems.empty() && core.placement.dest.empty()) continue;
        for (const std::string& name : known_files(core)) {
            const auto [first, is_new] = writers.emplace(join_path(core.placement.dest, name), id);
            if (is_new) continue;
            reader.complain(file.core(core.name).place_of("dest"),
                            fmt::format("{} and {} both write {}", first->second, id, first->first),
                            "put {tag} in `dest`, or in `library` and `sidecar`");
            break;
        }
    }
}

// Where a command decides the library's name, the gate has the last word.
bool may_match_library(const std::string& glob, const Placement& placement) {
    if (const std::optional<std::string> library = placement.library_path())
        return matches_glob(glob, *library);
    const std::string folder = placement.dest.empty() ? "" : placement.dest + "/";
    const std::string start = glob.substr(0, glob.find_first_of("*?["));
    return start.starts_with(folder) || (start != glob && folder.starts_with(start));
}

}  // namespace

void report_conflicts(const Plan& plan, const RecipeFile& file, Reader& reader) {
    report_local_version(plan, file, reader);
    report_shared_names(plan, file, reader);
    report_shared_wheels(plan, file, reader);
    for (const WheelSpec& wheel : plan.wheels) report_shared_paths(plan, wheel, file, reader);
}

void report_unused_values(const Plan& plan, Reader& reader) {
    if (!plan.recipe.matrix || !reader.problems.empty()) return;
    for (const Axis& axis : plan.recipe.matrix->axes) {
        for (const std::string& value : axis.values) {
            const auto has_it = [&](const Cell& cell) {
                return cell.contains(axis.name) && cell.at(axis.name) == value;
            };
            const auto skipped_as = [&](SkippedCell::Cause cause) {
                return find_first(plan.skipped, [&](const SkippedCell& each) {
                    return each.cause == cause && has_it(each.cell);
                });
            };
            const SkippedCell* impossible = skipped_as(SkippedCell::Cause::impossible);
            if (impossible == nullptr || skipped_as(SkippedCell::Cause::served) != nullptr ||
                std::ranges::any_of(plan.cores, has_it, &BuildSpec::cell))
                continue;
            reader.complain(
                axis.node_of(value),
                fmt::format("no wheel would have {} {}: {}", axis.name, value, impossible->reason),
                "remove it, or add what it lacks to the other axes");
        }
    }
}

void report_broken_promises(const Plan& plan, const std::string& machine, bool is_trial,
                            const RecipeFile& file, Reader& reader) {
    // An arch list that could not be read would seem to break them all.
    if (!reader.problems.empty() &&
        std::ranges::any_of(plan.cores, [](const BuildSpec& core) { return core.archs().stages.empty(); }))
        return;
    std::vector<GpuBinary> binaries;
    for (const BuildSpec& core : plan.cores) {
        if (core.cuda && core.machine() == machine) binaries.push_back(predicted_binary(core));
    }
    const auto promises = [&](Vendor vendor) {
        return std::ranges::contains(plan.cores, machine, &BuildSpec::machine) &&
               std::ranges::contains(plan.recipe.support.gpus.value_or(std::vector<Gpu>()), vendor,
                                     &Gpu::vendor);
    };
    if (binaries.empty() && promises(Vendor::nvidia)) {
        reader.complain(*file.root.find("support"), "GPUs are promised, but no core has `cuda`",
                        "add a CUDA core, or drop `support`");
    }
    if (promises(Vendor::amd) && std::ranges::none_of(plan.cores, may_compile_hip)) {
        reader.complain(*file.root.find("support"), "AMD's GPUs are promised, but no core could compile HIP",
                        "add a core with a `command`, an `image` that has ROCm, and no `cuda`");
    }
    if (is_trial) return;
    std::set<std::string> told;
    for (const BrokenPromise& broken : broken_promises(binaries, plan.recipe.tables)) {
        const BuildSpec& core = plan.core(broken.binary);
        if (plan.recipe.matrix && !told.insert(core.name + broken.message).second) continue;
        const auto waives_it = [&](const Waiver& waiver) {
            return waiver.rule == &rule::gpu_coverage && may_match_library(waiver.path, core.placement);
        };
        if (std::ranges::any_of(plan.recipe.waivers, waives_it)) continue;
        reader.complain(
            file.core(core.name).place_of("archs"),
            fmt::format("{} cannot keep the promise in `support`: it {}", core.tag, broken.message),
            broken.hint);
    }
}

}  // namespace relctl
