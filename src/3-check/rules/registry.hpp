#pragma once

#include <boost/core/noncopyable.hpp>

#include "base/text.hpp"

namespace relctl {

// Every rule is a constant in the namespace `rule`, defined beside the code that checks it. Defining it
// registers it, and waivers, `relctl explain` and docs/rules.md all read the registry.

enum class Topic : std::uint8_t { native_code, archive, gpu_code, release };

// The texts are Markdown, and whole sentences.
struct RuleText {
    std::string_view name;  // Scripts and waivers rely on it, so it never changes.
    Topic topic;
    bool is_waivable = true;
    std::string_view finds;
    std::string_view why;
    std::string_view remedy;
};

class Rule : public RuleText, boost::noncopyable {
public:
    explicit Rule(const RuleText& text) noexcept;
};

// By topic, and then by name.
const std::vector<const Rule*>& all_rules();

Strings rule_names();

// Null if there is none of that name.
const Rule* find_rule(std::string_view name);

}  // namespace relctl
