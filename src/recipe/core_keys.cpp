#include "recipe/core_keys.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "recipe/placeholders.hpp"

namespace relctl {

const YamlNode* CoreKeys::find(std::string_view key) const {
    const YamlNode* node = keys_.find(key);
    const bool undoes_default =
        node != nullptr && node->kind == YamlNode::Kind::null && is_own(key) && is_default(key);
    return undoes_default ? nullptr : node;
}

bool CoreKeys::is_own(std::string_view key) const { return has(own_, key); }

bool CoreKeys::is_default(std::string_view key) const {
    const YamlNode* defaults = recipe.root.find("defaults");
    return defaults != nullptr && defaults->find(key) != nullptr;
}

void CoreKeys::drop(const Strings& keys, std::string_view reason, const std::string& hint) {
    for (const std::string& key : keys) {
        const auto written = std::ranges::find(keys_.keys, key, &YamlNode::text);
        if (written == keys_.keys.end()) continue;
        if (is_own(key) && find(key) != nullptr) {
            reader.complain(*written, fmt::format("`{}` has no effect in {}, {}", key, name.text, reason),
                            hint);
        }
        keys_.items.erase(keys_.items.begin() + (written - keys_.keys.begin()));
        keys_.keys.erase(written);
    }
}

void CoreKeys::fill_placeholders(const std::map<std::string, std::string>& values) {
    for (std::size_t i = 0; i < keys_.keys.size(); ++i) {
        if (!has(Strings{"command", "setup"}, keys_.keys[i].text)) substitute(keys_.items[i], values, reader);
    }
}

}  // namespace relctl
