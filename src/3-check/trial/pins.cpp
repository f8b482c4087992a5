#include "trial/pins.hpp"

#include <set>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "dependencies/supply.hpp"
#include "packaging/pythons.hpp"
#include "platform/symbols.hpp"
#include "toolchain/sdists.hpp"
#include "toolchain/system.hpp"
#include "trial/place.hpp"

namespace relctl {
namespace {

DeclaredRequirements needed_by(const ArtifactFacts& wheel, const Resolver& resolver) {
    DeclaredRequirements needed = requirements_under(wheel, resolver);
    std::erase_if(needed, std::mem_fn(&DeclaredRequirement::is_optional));
    return needed;
}

Strings with_wheel(const ArtifactFacts& wheel, const Strings& more) {
    return joined({requirement_of_file(wheel.wheel_name.value().project, wheel.path)}, more);
}

Strings without_wheel(const ArtifactFacts& wheel, Strings pins) {
    std::erase_if(pins, [&](const std::string& pin) {
        return project_of_pin(pin) == escaped_name(wheel.wheel_name.value().project);
    });
    return pins;
}

// Later resolutions find the built wheel as they would a published one.
void build_for(Resolver& resolver, const SdistBuilder& builder, const std::string& pin) {
    const fs::path wheel = builder.wheel_of(pin);
    if (!wheel.string().ends_with("-any.whl")) {
        if (resolver.machine != host_machine()) {
            throw Error(Exit::host,
                        pin + " has no wheel for " + resolver.machine + ", and its sdist compiles",
                        "give --find-links a folder with such a wheel, or try this one on such a machine");
        }
        resolver.glibc = std::max(resolver.glibc, usual_glibc());
    }
    resolver.sources.find_links.push_back(wheel.parent_path().string());
    if (pin.contains(" @ ")) resolver.overrides.push_back(requirement_of_file(project_of_pin(pin), wheel));
}

}  // namespace

DeclaredRequirements requirements_under(const ArtifactFacts& wheel, const Resolver& resolver) {
    return declared_requirements(wheel.metadata().value(),
                                 {.python = python_release(resolver.python).text(),
                                  .machine = resolver.machine,
                                  .variant = wheel.wheel_name.value().variant,
                                  .properties = wheel.variant_properties().value_or(VariantProperties())});
}

std::vector<Strings> pythons_to_try(const ArtifactFacts& wheel) {
    const WheelName& name = wheel.wheel_name.value();
    const std::optional<std::string> oldest = oldest_python_of(name);
    if (name.abis[0].starts_with("cp")) {
        if (!oldest || python_release(*oldest) < python_release(known_pythons()[0])) return {};
        return {Strings{*oldest}};
    }
    const bool is_abi3 = name.abis[0] == "abi3";
    const std::string specifiers = wheel.metadata().value().first("Requires-Python").value_or("");
    Strings allowed = known_pythons();
    std::erase_if(allowed, [&](const std::string& python) {
        return is_free_threaded(python) || !installs_under(name, specifiers, python);
    });
    if (allowed.empty() || (!is_abi3 && name.abis[0] != "none")) return {};
    const auto usual = std::ranges::min_element(allowed, {}, [](const std::string& python) {
        return std::abs(python_release(python).part(1) - python_release(default_python).part(1));
    });
    if (!is_abi3 || allowed.size() == 1) return {Strings{*usual}};
    return {Strings(allowed.begin(), usual + 1),
            Strings(allowed.rbegin(), std::make_reverse_iterator(usual))};
}

std::optional<Strings> pins_from_wheels(const ArtifactFacts& wheel, const Resolver& resolver,
                                        const Strings& more) {
    try {
        return without_wheel(wheel, resolver.resolve(with_wheel(wheel, more)));
    } catch (const NoSolution&) {
        return std::nullopt;
    }
}

bool has_wheels_for_all(const ArtifactFacts& wheel, const Resolver& resolver) {
    return needed_by(wheel, resolver).empty() || pins_from_wheels(wheel, resolver, {});
}

std::vector<Solution> highest_solutions(const ArtifactFacts& wheel, Resolver resolver, Engine& engine,
                                        const Strings& more) {
    if (more.empty() && needed_by(wheel, resolver).empty()) return {{.resolver = resolver}};
    std::optional<Strings> oldest = pins_from_wheels(wheel, resolver, more);
    Resolver today = resolver;
    today.glibc = system_glibcs().back();
    const SdistBuilder builder(engine, today);
    const Strings wanted = without_wheel(wheel, builder.resolve(with_wheel(wheel, more)));
    if (oldest == wanted) return {{.resolver = resolver, .pins = wanted}};

    bool has_built = false;
    for (const std::string& pin : wanted) {
        if (std::ranges::contains(oldest.value_or(Strings()), pin) || today.has_wheel(pin)) continue;
        build_for(resolver, builder, pin);
        has_built = true;
    }
    std::vector<Solution> solutions;
    for (const Version& glibc : system_glibcs()) {
        if (glibc < resolver.glibc) continue;
        const bool is_known = !has_built && glibc == resolver.glibc;
        Solution solution{.resolver = resolver};
        solution.resolver.glibc = glibc;
        const std::optional<Strings> pins =
            is_known ? oldest : pins_from_wheels(wheel, solution.resolver, more);
        if (!pins || (!solutions.empty() && solutions.back().pins == *pins)) continue;
        solution.pins = *pins;
        if (solutions.size() == 2) solutions.pop_back();
        solutions.push_back(solution);
        if (*pins == wanted) break;
    }
    if (!solutions.empty()) return solutions;
    // This says why the built wheels do not fit.
    return {{.resolver = resolver, .pins = without_wheel(wheel, resolver.resolve(with_wheel(wheel, more)))}};
}

std::optional<Strings> lowest_pins(const ArtifactFacts& wheel, const Resolver& resolver,
                                   const fs::path& highest, const Strings& more) {
    Offers offers;
    offer_installed(highest, offers);
    std::set<std::string> suppliers;
    for (const MemberFacts* binary : wheel.binaries()) {
        for (const std::string& library : binary->elf->needed) {
            if (const auto offer = offers.find(library); offer != offers.end())
                suppliers.insert(escaped_name(split_once(offer->second.distribution, " ").first));
        }
    }
    Strings floors;
    for (const DeclaredRequirement& each : needed_by(wheel, resolver)) {
        const bool has_floor = matches_any({"*>*", "*~=*", "*==*"}, each.specifiers);
        if (each.url.empty() && (has_floor || suppliers.contains(each.key)))
            floors.push_back(each.without_marker());
    }
    if (floors.empty()) return std::nullopt;
    return without_wheel(wheel, resolver.resolve(with_wheel(wheel, more), floors));
}

}  // namespace relctl
