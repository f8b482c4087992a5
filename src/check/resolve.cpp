#include "check/resolve.hpp"

#include <fmt/format.h>

#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "dependencies/declared.hpp"
#include "toolchain/installer.hpp"

namespace relctl {

std::vector<Supply> resolve_supplies(const ArtifactFacts& wheel, const Strings& find_links) {
    const MarkerEnvironment environment = environment_of(wheel.wheel_name.value());
    Resolution resolution{
        .python = environment.python, .machine = environment.machine, .find_links = find_links};
    Strings names;
    for (const DeclaredRequirement& each : declared_requirements(wheel)) {
        if (each.is_optional || !each.url.empty()) continue;
        // The marker has been judged already, and a URL is not for relctl to follow.
        resolution.requirements.push_back(
            fmt::format("{}[{}]{}", each.name, join(each.extras, ","), each.specifiers));
        names.push_back(each.key);
    }
    if (names.empty()) return {{.title = "no dependencies"}};
    const FileLock using_cache = use_cache();
    std::vector<Supply> supplies;
    for (const bool lowest : {false, true}) {
        Supply& supply =
            supplies.emplace_back(Supply{.title = lowest ? "the lowest versions" : "the highest versions"});
        show_status(fmt::format("{}: fetching {} of its dependencies", wheel.file_name, supply.title));
        const WorkFolder work("dependencies");
        const fs::path folder = work.path() / "site";
        resolution.lowest = lowest;
        if (const std::optional<std::string> reason = install_resolution(resolution, folder)) {
            supply.missing = names;
            // An installer that may build an sdist could still succeed.
            if (!reason->contains("usable wheels") && !reason->contains("no wheels"))
                supply.conflict = reason;
            break;
        }
        Offers offers;
        offer_installed(folder, offers);
        take_needed_libraries(wheel, offers, supply);
    }
    return supplies;
}

}  // namespace relctl
