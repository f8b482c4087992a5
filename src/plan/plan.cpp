#include "plan/plan.hpp"

#include <fmt/format.h>

namespace relctl {

const BuildSpec& Plan::core(const std::string& id) const {
    return cores.at(static_cast<std::size_t>(std::ranges::find(cores, id, &BuildSpec::id) - cores.begin()));
}

std::vector<const BuildSpec*> Plan::select(const Strings& names) const {
    const Strings known = core_names();
    for (const std::string& name : names) {
        if (!std::ranges::contains(known, name)) {
            throw Error(Exit::usage, fmt::format("the recipe has no core `{}`", name),
                        "its cores are " + join(known));
        }
    }
    std::vector<const BuildSpec*> chosen;
    for (const BuildSpec& each : cores) {
        if (names.empty() || std::ranges::contains(names, each.id) || std::ranges::contains(names, each.tag))
            chosen.push_back(&each);
    }
    return chosen;
}

Strings Plan::core_names() const {
    Strings names;
    for (const BuildSpec& each : cores) append(names, {each.tag, each.id});
    sort_unique(names);
    return names;
}

Secrets secrets_of(const Plan& plan) {
    auto [names, declared] = plan.recipe.wheel.passed;
    for (const BuildSpec& core : plan.cores) {
        append(names, core.environment.passed.names);
        for (const auto& [name, is_secret] : core.environment.passed.is_secret)
            declared[name] = declared[name] || is_secret;
    }
    sort_unique(names);
    Secrets secrets;
    secrets.add(names, declared);
    return secrets;
}

}  // namespace relctl
