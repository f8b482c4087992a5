#include "rules/registry.hpp"

#include "base/lists.hpp"

namespace relctl {
namespace {

std::vector<const Rule*>& registry() {
    static std::vector<const Rule*> rules;
    return rules;
}

}  // namespace

Rule::Rule(const RuleText& text) noexcept : RuleText(text) {
    const auto order = [](const Rule* rule) { return std::pair(rule->topic, rule->name); };
    registry().insert(std::ranges::upper_bound(registry(), order(this), {}, order), this);
}

const std::vector<const Rule*>& all_rules() { return registry(); }

Strings rule_names() {
    return map_each(all_rules(), [](const Rule* rule) { return std::string(rule->name); });
}

const Rule* find_rule(std::string_view name) {
    const auto found = std::ranges::find(all_rules(), name, &Rule::name);
    return found != all_rules().end() ? *found : nullptr;
}

}  // namespace relctl
