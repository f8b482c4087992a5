#include "plan/plan.hpp"

#include <fmt/format.h>

namespace relctl {

namespace {

// A version may be given by its first parts: cuda=12.
bool has_values(const Cell& cell, const std::string& text) {
    PartialCell partial;
    for (const std::string& entry : split(text, ", ")) {
        const auto [axis, glob] = split_once(entry, "=");
        partial.globs[axis].push_back(glob);
        if (Version::parse(glob)) partial.globs[axis].push_back(glob + ".*");
    }
    return partial.matches(cell);
}

}  // namespace

bool WheelSpec::merges(const std::string& axis) const {
    return !builds.empty() && builds[0].cell.contains(axis) && !cell.contains(axis);
}

const BuildSpec& Plan::core(const std::string& id) const {
    return cores.at(static_cast<std::size_t>(std::ranges::find(cores, id, &BuildSpec::id) - cores.begin()));
}

std::vector<const BuildSpec*> Plan::select(const Strings& names) const {
    for (const std::string& name : names) {
        if (std::ranges::any_of(cores, [&](const BuildSpec& core) { return selects(name, core); })) continue;
        const SkippedCell* cell = find_first(skipped, [&](const SkippedCell& each) {
            return name.contains('=') && has_values(each.cell, name);
        });
        if (cell != nullptr) {
            throw Error(Exit::usage, fmt::format("`{}` is not built: {}", name, cell->reason),
                        "`relctl plan` lists the cells that are");
        }
        throw Error(Exit::usage,
                    name.contains('=') ? fmt::format("no cell of the recipe has `{}`", name)
                                       : fmt::format("the recipe has no core `{}`", name),
                    name.contains('=') ? "its cells look like " + cell_text(cores.at(0).cell)
                                       : "its cores are " + join_some(core_names(), 24));
    }
    std::vector<const BuildSpec*> chosen;
    for (const BuildSpec& core : cores) {
        if (names.empty() ||
            std::ranges::any_of(names, [&](const auto& name) { return selects(name, core); }))
            chosen.push_back(&core);
    }
    return chosen;
}

bool selects(const std::string& name, const BuildSpec& core) {
    if (!name.contains('='))
        return matches_glob(name, core.id) || matches_glob(name, core.tag) || name == core.name;
    Cell cell = core.cell;
    if (core.cuda) cell.emplace("cuda", core.cuda->version.text());
    return has_values(cell, name);
}

WheelName Edition::applied_to(WheelName name) const {
    auto [version, local] = split_once(name.version, "+");
    if (!nightly.empty()) version = split_once(version, ".dev").first + ".dev" + nightly;
    if (revision > 0 && is_post_release) {
        const auto [release, dev] = split_once(version, ".dev");
        const auto [base, post] = split_once(release, ".post");
        version = fmt::format("{}.post{}{}{}", base, parse_unsigned(post).value_or(0) + revision,
                              dev.empty() ? "" : ".dev", dev);
    } else if (revision > 0) {
        name.build = std::to_string(revision);
    }
    name.version = version + (local.empty() ? "" : "+" + local);
    return name;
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
