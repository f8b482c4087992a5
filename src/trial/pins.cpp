#include "trial/pins.hpp"

#include <set>

#include "base/lists.hpp"
#include "dependencies/declared.hpp"
#include "dependencies/supply.hpp"
#include "packaging/pythons.hpp"
#include "platform/symbols.hpp"

namespace relctl {
namespace {

DeclaredRequirements needed_by(const ArtifactFacts& wheel, const Resolver& resolver) {
    DeclaredRequirements needed = declared_requirements(
        wheel.metadata().value(), {.python = python_release(resolver.python).text(),
                                   .machine = resolver.machine,
                                   .variant = wheel.wheel_name.value().variant,
                                   .properties = wheel.variant_properties().value_or(VariantProperties())});
    std::erase_if(needed, std::mem_fn(&DeclaredRequirement::is_optional));
    return needed;
}

Strings pins_beside(const ArtifactFacts& wheel, const Resolver& resolver, const Strings& more,
                    const Strings& at_lowest) {
    const std::string& project = wheel.wheel_name.value().project;
    Strings pins = resolver.resolve(joined({requirement_of_file(project, wheel.path)}, more), at_lowest);
    std::erase_if(pins, [&](const std::string& pin) {
        return escaped_name(pin.substr(0, pin.find_first_of(" ="))) == escaped_name(project);
    });
    return pins;
}

}  // namespace

Strings pythons_to_try(const ArtifactFacts& wheel) {
    const WheelName& name = wheel.wheel_name.value();
    const std::optional<std::string> oldest = oldest_python_of(name);
    if (name.abis[0].starts_with("cp")) {
        return oldest && python_release(*oldest) >= python_release(known_pythons()[0]) ? Strings{*oldest}
                                                                                       : Strings();
    }
    const bool is_abi3 = name.abis[0] == "abi3";
    if (!is_abi3 && name.abis[0] != "none") return {};
    const std::string specifiers = wheel.metadata().value().first("Requires-Python").value_or("");
    Strings allowed = known_pythons();
    std::erase_if(allowed, [&](const std::string& python) {
        return is_free_threaded(python) || !installs_under(name, specifiers, python);
    });
    if (allowed.size() < 2) return allowed;
    if (is_abi3) return {allowed.front(), allowed.back()};
    return {std::ranges::min(allowed, {}, [](const std::string& python) {
        return std::abs(python_release(python).part(1) - python_release(default_python).part(1));
    })};
}

Strings highest_pins(const ArtifactFacts& wheel, const Resolver& resolver, const Strings& more) {
    return more.empty() && needed_by(wheel, resolver).empty() ? Strings()
                                                              : pins_beside(wheel, resolver, more, {});
}

std::optional<Strings> lowest_pins(const ArtifactFacts& wheel, const Resolver& resolver,
                                   const fs::path& highest) {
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
    return floors.empty() ? std::nullopt : std::optional(pins_beside(wheel, resolver, {}, floors));
}

}  // namespace relctl
