#include "plan/locked_names.hpp"

#include <fmt/format.h>
#include <set>

namespace relctl {
namespace {

LockedName locked_name_of(const BuildSpec& core, const Plan& plan) {
    constexpr std::array splits{"", "suffix", "local", "variant"};
    LockedName name{.core = core.name, .cell = core.cell};
    for (const char* axis : {"python", "machine"}) name.cell.erase(axis);
    if (plan.split != Split::none) name.label = core.placement.variant.value_or("");
    if (!name.label.empty()) name.split = splits.at(std::to_underlying(plan.split));
    return name;
}

// An axis may have been added or removed since.
bool is_same_cell(const LockedName& then, const LockedName& now) {
    return then.core == now.core && std::ranges::all_of(then.cell, [&](const auto& axis) {
               return !now.cell.contains(axis.first) || now.cell.at(axis.first) == axis.second;
           });
}

// "cu{cuda_major}torch{torch}" for cu13torch2.11.
std::string pattern_of(const LockedName& name) {
    std::string label = name.label;
    for (const auto& [axis, value] : name.cell) {
        const std::string start = axis == "cuda" ? "cu" : (axis == "torch" ? axis : axis + "_");
        label = replace_all(label, start + value, fmt::format("{}{{{}}}", start, axis));
        if (axis != "cuda") continue;
        label = replace_all(label, "cu" + replace_all(value, ".", ""), "cu{cuda_nodot}");
        label = replace_all(label, "cu" + split_once(value, ".").first, "cu{cuda_major}");
    }
    return label;
}

// Whether the pattern gives every cell a label, and another one wherever they have different labels now.
bool tells_apart(const std::string& pattern, const std::vector<LockedName>& names) {
    std::map<std::string, std::string> labels;
    return std::ranges::all_of(names, [&](const LockedName& name) {
        std::string label = pattern;
        for (const auto& [axis, value] : name.cell) {
            if (value == "none") continue;
            label = replace_all(label, "{" + axis + "}", value);
            label = replace_all(label, "{" + axis + "_nodot}", replace_all(value, ".", ""));
            label = replace_all(label, "{" + axis + "_major}", split_once(value, ".").first);
        }
        return !label.contains('{') && labels.emplace(label, name.label).first->second == name.label;
    });
}

std::string override_for(const LockedName& then, const LockedName& now) {
    const Strings values = map_each(
        now.cell, [](const auto& axis) { return fmt::format(R"({}: "{}")", axis.first, axis.second); });
    return values.empty() ? fmt::format(R"(in the core {}: variant: "{}")", now.core, then.label)
                          : fmt::format(R"(under `override`: - {{when: {{{}}}, variant: "{}"}})",
                                        join(values), then.label);
}

std::string label_text(const LockedName& name) {
    if (name.label.empty()) return "the plain name";
    return (name.split == "suffix" ? "NAME-" : (name.split == "local" ? "+" : "the variant ")) + name.label;
}

}  // namespace

fs::path lock_path(const fs::path& recipe) { return fs::path(recipe).replace_extension(".lock"); }

Lock read_lock(const fs::path& file) try {
    const std::string text = read_text(file);
    if (text.contains("\n<<<<<<< ")) throw Malformed("it has the marks of a merge conflict");
    const Json document = parse_json_object(text);
    if (document.contains("recipe") && !document.contains("lock"))
        throw Malformed("it is the manifest of a relctl that had no locks");
    Lock lock = parse_lock(document.value("lock", document));
    lock.file = file.filename().string();
    return lock;
} catch (const Malformed& error) {
    throw Error(Exit::usage, fmt::format("{} cannot be read: {}", file.string(), error.what()),
                "restore it, or remove it and run `relctl lock`");
}

std::vector<LockedName> wheel_names_of(const Plan& plan) {
    std::vector<LockedName> names = map_each(joined(plan.cores, plan.unsampled), [&](const BuildSpec& core) {
        return locked_name_of(core, plan);
    });
    sort_unique(names);
    return names;
}

void require_locked_names(const Plan& plan, const Lock& lock) {
    const std::vector<LockedName> names = wheel_names_of(plan);
    Problem problem{.exit = Exit::usage};
    std::set<std::string> patterns;
    std::string split;
    for (const LockedName& then : lock.names) {
        std::vector<LockedName> heirs = names;
        std::erase_if(heirs, [&](const LockedName& now) { return !is_same_cell(then, now); });
        if (heirs.empty()) continue;
        patterns.insert(pattern_of(then));
        const auto has_label = [&](const LockedName& now) { return now.label == then.label; };
        const LockedName* same = find_first(heirs, has_label);
        if (same != nullptr && same->split == then.split) continue;
        const LockedName& now = same != nullptr ? *same : heirs[0];
        if (problem.message.empty()) {
            problem.message = fmt::format("the wheels of {} would have {}, where {} has {}",
                                          then.cell.empty() ? then.core : cell_text(then.cell),
                                          label_text(now), lock.file, label_text(then));
        }
        if (now.split != then.split && !then.split.empty()) split = then.split;
        if (same == nullptr) problem.notes.push_back(override_for(then, now));
    }
    if (problem.message.empty()) return;
    const std::string& pattern = *patterns.begin();
    if (!problem.notes.empty() && patterns.size() == 1 && !pattern.empty() && tells_apart(pattern, names)) {
        problem.notes = {fmt::format(R"(under `wheel`: label: "{}")", pattern)};
        if (split == (plan.recipe.index == Index::pypi ? "suffix" : "local") && !plan.recipe.wheel.split)
            split.clear();
    }
    if (!split.empty()) problem.notes.push_back("under `wheel`: split: " + split);
    problem.hint =
        "users install it by the old name. Keep that with the settings above, or accept the new one with "
        "`relctl lock --rename`";
    throw Error(problem);
}

}  // namespace relctl
