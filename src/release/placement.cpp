#include "release/placement.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {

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

void ignore_placed(const GatedCore& core, const fs::path& packages) {
    const fs::path file = packages / core.plan->dest / ".gitignore";
    Strings lines = fs::exists(file) ? split_lines(read_text(file)) : Strings{"/.gitignore"};
    for (const MemberFacts& member : core.members) {
        const std::string line = "/" + escape_glob(path_from(core.plan->dest, member.name));
        if (!has(lines, line)) lines.push_back(line);
    }
    write_file(file, join(lines, "\n") + "\n");
}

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

}  // namespace relctl
