#include "release/placement.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "release/loader.hpp"

namespace relctl {
namespace {

fs::path packages_folder(const Plan& plan, const CorePlan& core) {
    const WheelSettings& settings = plan.recipe.wheel;
    if (settings.cores_in) return plan.recipe.source / *settings.cores_in;
    const std::string package = cut(core.dest, "/").first;
    for (const char* layout : {"src", "", "python"}) {
        fs::path folder = plan.recipe.source / settings.project / layout;
        if (fs::is_directory(folder / package)) return folder;
    }
    throw Error(Exit::usage, fmt::format("the package {} was not found in the sources", package),
                "name the folder that holds it in `wheel.cores_in`");
}

void have_git_ignore(const fs::path& folder, const Strings& names) {
    const fs::path file = folder / ".gitignore";
    Strings lines = fs::exists(file) ? split_lines(read_text(file)) : Strings{"/.gitignore"};
    for (const std::string& name : names) {
        const std::string line = "/" + escape_glob(name);
        if (!has(lines, line)) lines.push_back(line);
    }
    write_file(file, join(lines, "\n") + "\n");
}

void place_loader(const Plan& plan, const std::vector<const GatedCore*>& cores, const fs::path& packages) {
    const fs::path file = packages / plan.recipe.wheel.loader.path;
    if (!is_within(file, packages) ||
        (fs::exists(file) && !contains(read_text(file), "relctl generates this module"))) {
        say(file.string() + " is not relctl's, so it was left as it is");
        return;
    }
    write_file(file, in_place_loader(plan, cores));
    have_git_ignore(file.parent_path(), {file.filename().string()});
}

}  // namespace

void place_cores(const std::vector<const GatedCore*>& cores, const fs::path& packages) {
    for (const GatedCore* core : cores) {
        const fs::path dest = packages / core->plan->dest;
        if (!is_within(dest, packages)) {
            throw Error(Exit::usage, dest.string() + " is a link that leads out of the sources",
                        "remove the link");
        }
        for (const std::string& name : core->record.shipped()) {
            write_file(dest / name, MappedFile(core->folder / name).bytes(),
                       has(core->record.executables, name));
        }
        if (!core->plan->sidecar.empty()) {
            copy_contents(core->folder / sidecar_name, dest / core->plan->sidecar);
        }
    }
}

void place_in_sources(const Plan& plan, const GatedCores& gated) {
    const auto cores = map_each(gated.all(), [](const GatedCore& core) { return &core; });
    for (const GatedCore* core : cores) {
        const fs::path packages = packages_folder(plan, *core->plan);
        const std::string& dest = core->plan->dest;
        place_cores({core}, packages);
        have_git_ignore(packages / dest, map_each(core->members, [&](const MemberFacts& member) {
                            return path_from(dest, member.name);
                        }));
        say(core->plan->id + ": copied to " + (packages / dest).string());
    }
    if (!plan.recipe.wheel.loader.path.empty() && !cores.empty()) {
        place_loader(plan, cores, packages_folder(plan, *cores[0]->plan));
    }
}

}  // namespace relctl
