#include "toolchain/conda.hpp"

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "helpers/programs.hpp"

namespace relctl {
namespace {

Strings platform_flags(const PackageRequest& request) {
    return request.platform == conda_subdir() ? Strings()
                                              : Strings{"--platform", request.platform, "--no-pyc"};
}

Environment platform_variables(const PackageRequest& request) {
    return request.platform == conda_subdir() ? Environment() : Environment{{"CONDA_OVERRIDE_GLIBC", "2.28"}};
}

Pins solve(const PackageRequest& request, const Strings& asks) {
    Pins pins;
    for (const Json& package : solve_packages(asks, platform_flags(request), platform_variables(request))) {
        pins[join({package.value("name", ""), package.value("version", ""), package.value("build", "")},
                  "=")] = {package.value("sha256", "")};
    }
    return pins;
}

}  // namespace

PackageRequest conda_request(const std::string& machine, Strings asks) {
    sort_unique(asks);
    return {.kind = "conda", .platform = conda_subdir(machine), .asks = std::move(asks)};
}

Pins choose_conda_packages(const PackageRequest& request, const Lock* lock) {
    if (const Pins* locked = lock != nullptr ? lock->find(request) : nullptr) return *locked;
    Pins newest = solve(request, request.asks);
    if (lock == nullptr) return newest;
    lock->warn_of_lack(request);
    const std::map<std::string, std::string> preferred = lock->preferences_for(request);
    // Most first. Another CUDA or Python rules out its own packages, and a new package may need newer
    // libraries.
    for (const Strings& kept :
         {Strings{"*"}, Strings{"[!cp]*"}, Strings{"g[cx][cx]*", "binutils*", "sysroot*"}}) {
        Strings pins;
        for (const auto& [pin, hashes] : newest) {
            const auto old = preferred.find(name_of_pin(pin));
            if (old != preferred.end() && matches_any(kept, pin)) pins.push_back(old->second);
        }
        if (std::ranges::all_of(pins, [&](const std::string& pin) { return newest.contains(pin); })) break;
        try {
            return solve(request, joined(request.asks, pins));
        } catch (const Error&) {
            throw_if_interrupted();
        }
    }
    return newest;
}

void install_conda_packages(const fs::path& prefix, const PackageRequest& request, const Pins& pins,
                            bool are_locked, const Strings& flags) {
    const Strings exact = joined({"--no-deps"}, pin_texts(pins));
    for (const auto& [pin, offered] : are_locked ? solve(request, exact) : Pins()) {
        if (pins.contains(pin) && std::ranges::contains(pins.at(pin), offered.at(0))) continue;
        throw Error(Exit::host,
                    fmt::format("conda-forge offers {} with another hash than the locked one", pin),
                    "check the mirror that you use; to take what it has, run `relctl lock --upgrade`");
    }
    install_packages(prefix, exact, joined(platform_flags(request), flags), platform_variables(request));
}

}  // namespace relctl
