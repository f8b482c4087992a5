#include "trial/extras.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "rules/checks.hpp"
#include "toolchain/sdists.hpp"
#include "toolchain/system.hpp"
#include "trial/pins.hpp"

namespace relctl {

Extras::Extras(const ArtifactFacts& wheel, Resolver resolver, Engine& engine)
    : wheel_(wheel), resolver_(std::move(resolver)), engine_(engine) {
    resolver_.glibc = system_glibcs().back();
}

Strings Extras::requirement_of(const Strings& extras) const {
    return {requirement_of_file(fmt::format("{}[{}]", wheel_.wheel_name.value().project, join(extras, ",")),
                                wheel_.path)};
}

// Installers only warn of such an extra, and install nothing for it.
void Extras::check_own_names(Findings& findings) const {
    const Strings known = map_each(names_, escaped_name);
    for (const DeclaredRequirement& each : requirements_under(wheel_, resolver_)) {
        if (each.key != escaped_name(wheel_.wheel_name.value().project)) continue;
        for (const std::string& extra : each.extras) {
            if (std::ranges::contains(known, escaped_name(extra))) continue;
            findings.error(rule::dependency, "[" + extra + "]",
                           fmt::format("it requires its own extra [{}], which it does not have", extra),
                           "name one of " + join(names_));
        }
    }
}

void Extras::check(Findings& findings) const {
    check_own_names(findings);
    if (std::ranges::none_of(requirements_under(wheel_, resolver_), &DeclaredRequirement::is_optional) ||
        pins_from_wheels(wheel_, resolver_, requirement_of(names_)))
        return;
    for (const std::string& extra : names_) {
        try {
            if (!pins_from_wheels(wheel_, resolver_, requirement_of({extra})))
                std::ignore = SdistBuilder(engine_, resolver_).resolve(requirement_of({extra}));
        } catch (const NoSolution& error) {
            findings.error(rule::dependency, "[" + extra + "]",
                           fmt::format("its extra [{}] cannot be installed under Python {}: {}", extra,
                                       resolver_.python, error.what()),
                           "correct its requirements; for a wheel of yours that is not on the index yet, "
                           "pass --find-links");
        } catch (const FailedBuild& error) {
            // Whoever asks for the extra may have what that build needs.
            findings.unproven.push_back(
                {fmt::format("that its extra [{}] can be installed", extra), error.what()});
        }
    }
}

bool Extras::bring(const std::string& module) {
    const std::string top = split_once(module, ".").first;
    const auto has_its_name = [&](const DeclaredRequirement& each) {
        return each.is_optional &&
               matches_any({lower(top), "*_" + lower(top), lower(top) + "_*", "py" + lower(top)}, each.key);
    };
    return std::ranges::any_of(requirements_under(wheel_, resolver_), has_its_name) || unpacks_to(top);
}

bool Extras::unpacks_to(const std::string& module) {
    while (!std::ranges::contains(unpacked_modules_, module) && !not_unpacked_.empty()) {
        const Strings pins =
            pins_from_wheels(wheel_, resolver_, requirement_of({not_unpacked_.front()})).value_or(Strings());
        not_unpacked_.erase(not_unpacked_.begin());
        const WorkFolder work("extra");
        resolver_.install(pins, "--target", work.path() / "site");
        for (const std::string& name : names_in(work.path() / "site"))
            unpacked_modules_.push_back(split_once(name, ".").first);
    }
    return std::ranges::contains(unpacked_modules_, module);
}

}  // namespace relctl
