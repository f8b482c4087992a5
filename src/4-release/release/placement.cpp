#include "release/placement.hpp"

#include <fmt/format.h>

#include "artifact/sidecar.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "release/loader.hpp"

namespace relctl {
namespace {

fs::path packages_folder(const Plan& plan, const BuildSpec& core) {
    const WheelSettings& settings = plan.recipe.wheel;
    if (settings.cores_in) return plan.recipe.source / *settings.cores_in;
    const std::string package = split_once(core.placement.dest, "/").first;
    for (const char* layout : {"src", "", "python"}) {
        fs::path folder = plan.recipe.source / settings.project / layout;
        if (fs::is_directory(folder / package)) return folder;
    }
    throw Error(Exit::usage, fmt::format("the package {} was not found in the sources", package),
                "name the folder that holds it in `wheel.cores_in`");
}

void require_own_places(const GatedCore& core, const fs::path& dest) {
    const Strings placed = placed_in(dest);
    for (const MemberFacts& member : core.members) {
        const std::string name = path_from(core.spec->placement.dest, member.name);
        if (!fs::exists(fs::symlink_status(dest / name)) || std::ranges::binary_search(placed, name) ||
            hash_of_source(dest / name) == member.sha256) {
            continue;
        }
        throw Error(Exit::usage, (dest / name).string() + " is in the way, and relctl did not put it there",
                    "move it away, or give the core another `dest`");
    }
}

void require_inside(const fs::path& dest, const fs::path& packages) {
    if (is_within(dest, packages)) return;
    throw Error(Exit::usage, dest.string() + " is a link that leads out of the sources", "remove the link");
}

void place_loader(const Plan& plan, const std::vector<const GatedCore*>& cores, const fs::path& packages) {
    const fs::path file = packages / plan.recipe.wheel.loader.value().path;
    if (!is_within(file, packages) || (fs::exists(file) && !is_generated_loader(read_text(file)))) {
        say(file.string() + " is not relctl's, so it was left as it is");
        return;
    }
    write_file(file, in_place_loader(plan, cores));
    mark_as_placed(file.parent_path(), {file.filename().string()});
}

}  // namespace

void place_cores(const std::vector<const GatedCore*>& cores, const fs::path& packages) {
    for (const GatedCore* core : cores) {
        const fs::path dest = packages / core->spec->placement.dest;
        require_inside(dest, packages);
        for (const std::string& name : core->info.shipped()) {
            write_file(dest / name, MappedFile(core->folder / name).bytes(),
                       core->info.executables.contains(name));
        }
        if (const auto& sidecar = core->spec->placement.sidecar)
            copy_contents(core->folder / sidecar_name, dest / *sidecar);
    }
}

void place_in_sources(const Plan& plan, const GatedCores& gated) {
    const auto cores = map_each(gated.all(), [](const GatedCore& core) { return &core; });
    for (const GatedCore* core : cores)
        require_own_places(*core, packages_folder(plan, *core->spec) / core->spec->placement.dest);
    for (const GatedCore* core : cores) {
        const fs::path packages = packages_folder(plan, *core->spec);
        const std::string& dest = core->spec->placement.dest;
        // A file of the user's that the build only passed through stays theirs.
        Strings names;
        for (const MemberFacts& member : core->members) {
            if (hash_of_source(packages / member.name) != member.sha256)
                names.push_back(path_from(dest, member.name));
        }
        require_inside(packages / dest, packages);
        mark_as_placed(packages / dest, names);
        place_cores({core}, packages);
        say(core->spec->id + ": copied to " + (packages / dest).string());
    }
    if (plan.recipe.wheel.loader && !cores.empty()) {
        place_loader(plan, cores, packages_folder(plan, *cores[0]->spec));
    }
}

}  // namespace relctl
