#include "trial/system_libraries.hpp"

#include <fmt/format.h>

#include "artifact/linkage.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "dependencies/nvidia_wheels.hpp"
#include "dependencies/supply.hpp"
#include "helpers/programs.hpp"
#include "toolchain/system.hpp"

namespace relctl {
namespace {

// Some libraries keep their name from one CUDA major to the next.
int likeliest_cuda_major(const std::set<std::string>& libraries) {
    return std::ranges::max(cuda_majors_with_wheels, {}, [&](int major) {
        return std::ranges::count_if(
            libraries, [&](const std::string& each) { return nvidia_wheel_with(each, major) != nullptr; });
    });
}

}  // namespace

bool SystemLibraries::includes(const std::string& library) const {
    const Supplier supplier = supplier_of(library);
    // A wheel that installs some of NVIDIA's has not chosen to rely on a system's toolkit.
    return supplier == Supplier::driver || matches_any(candidate_.left_to_system, library) ||
           package_with(library) ||
           (supplier == Supplier::toolkit && !fs::exists(installation_.site_packages() / "nvidia"));
}

void SystemLibraries::bring_linked() {
    Offers installed;
    offer_installed(installation_.site_packages(), installed);
    Strings libraries;
    for (const auto& [binary, dependencies] : resolve_dependencies(candidate_.facts())) {
        for (const Dependency& each : dependencies) {
            if (!installed.contains(each.name)) libraries.push_back(each.name);
        }
    }
    bring(libraries);
}

bool SystemLibraries::bring(const Strings& libraries) {
    Strings wanted;
    for (const std::string& library : libraries) {
        if (!library.empty() && includes(library) && asked_.insert(library).second) wanted.push_back(library);
    }
    if (wanted.empty() || !may_fetch_) return false;
    const bool needs_driver =
        std::ranges::contains(wanted, Supplier::driver, supplier_of) && !installation_.place().foreign;
    if (needs_driver) installation_.add_driver_stubs();
    const bool has_toolkit = bring_toolkit(wanted);
    return bring_packages(wanted) || has_toolkit || needs_driver;
}

bool SystemLibraries::bring_toolkit(const Strings& libraries) {
    Strings requirements;
    for (const std::string& library : libraries) {
        const NvidiaWheel* wheel = nvidia_wheel_with(library, likeliest_cuda_major(asked_));
        for (const int major : cuda_majors_with_wheels)
            wheel = wheel != nullptr ? wheel : nvidia_wheel_with(library, major);
        if (wheel != nullptr)
            requirements.push_back(fmt::format("{}=={}.*", wheel->name, wheel->releases.at(0).part(0)));
    }
    if (requirements.empty()) return false;
    const fs::path folder = installation_.scratch() / fmt::format("toolkit-{}", asked_.size());
    try {
        installation_.resolver().install(installation_.resolver().resolve(requirements), "--target", folder);
    } catch (const NoSolution&) {
        return false;  // Whatever needs them is then reported.
    }
    installation_.add_libraries(folder, expand_glob(folder, "nvidia/*/lib"));
    return true;
}

bool SystemLibraries::bring_packages(const Strings& libraries) {
    Strings packages;
    for (const std::string& library : libraries) {
        if (const std::optional<std::string> package = package_with(library)) {
            packages.push_back(*package);
        } else if (supplier_of(library) == Supplier::unknown) {
            append(packages, candidate_.system_packages);
        }
    }
    sort_unique(packages);
    const Place& place = installation_.place();
    if (packages.empty() || place.foreign || !place.engine->is_isolated()) return false;
    installation_.add_libraries(package_prefix(packages), {"lib"});
    return true;
}

}  // namespace relctl
