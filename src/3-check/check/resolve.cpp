#include "check/resolve.hpp"

#include <fmt/format.h>

#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "dependencies/declared.hpp"
#include "packaging/pythons.hpp"
#include "toolchain/resolver.hpp"
#include "toolchain/system.hpp"

namespace relctl {
namespace {

// An installer that may build an sdist could still succeed.
std::optional<std::string> conflict_in(const Strings& requirements, const Resolver& resolver) {
    try {
        std::ignore = resolver.resolve_with_sdists(requirements);
        return std::nullopt;
    } catch (const NoSolution& error) {
        return error.what();
    }
}

}  // namespace

std::vector<Supply> resolve_supplies(const ArtifactFacts& wheel, const Strings& find_links) {
    Strings requirements;
    Strings names;
    for (const DeclaredRequirement& each : declared_requirements(wheel)) {
        // A URL is not for `check` to follow.
        if (each.is_optional || !each.url.empty()) continue;
        requirements.push_back(each.without_marker());
        names.push_back(each.key);
    }
    if (names.empty()) return {{.title = "no dependencies"}};
    const FileLock using_cache = use_cache();
    const MarkerEnvironment environment = environment_of(wheel.wheel_name.value());
    const std::optional<fs::path> at_hand = find_program("python3");
    const std::map<std::string, std::string> uv_names{
        {"AMD64", "x86_64"}, {"ARM64", "aarch64"}, {"x86", "i686"}};
    const Resolver resolver{
        .program = at_hand ? *at_hand : obtain_system({{2, 28}}, default_python).root / system_python,
        .python = environment.python,
        .machine = environment.is_windows ? uv_names.at(environment.machine) : environment.machine,
        .glibc = {{2, 39}},
        .sources = {.find_links = find_links},
        .is_windows = environment.is_windows};
    std::vector<Supply> supplies;
    for (const bool lowest : {false, true}) {
        Supply& supply =
            supplies.emplace_back(Supply{.title = lowest ? "the lowest versions" : "the highest versions"});
        show_status(fmt::format("{}: fetching {} of its dependencies", wheel.file_name, supply.title));
        const WorkFolder work("dependencies");
        try {
            resolver.install(lowest ? resolver.resolve({}, requirements) : resolver.resolve(requirements),
                             "--target", work.path() / "site");
        } catch (const NoSolution&) {
            supply.missing = names;
            supply.conflict = conflict_in(requirements, resolver);
            break;
        }
        Offers offers;
        offer_installed(work.path() / "site", offers);
        take_needed_libraries(wheel, offers, supply);
    }
    return supplies;
}

}  // namespace relctl
