#include "recipe/core_template.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"

namespace relctl {

namespace {

YamlNode& entry_of(YamlNode& mapping, const YamlNode& key) {
    const auto found = std::ranges::find(mapping.keys, key.text, &YamlNode::text);
    if (found != mapping.keys.end()) {
        *found = key;
        return mapping.items.at(static_cast<std::size_t>(found - mapping.keys.begin()));
    }
    mapping.keys.push_back(key);
    return mapping.items.emplace_back();
}

}  // namespace

CoreTemplate::CoreTemplate(YamlNode name, const YamlNode& own, const YamlNode* defaults)
    : name_(std::move(name)),
      tag_(name_.text),
      keys_(own),
      own_(map_each(own.keys, std::mem_fn(&YamlNode::text))) {
    for (std::size_t i = 0; defaults != nullptr && i < defaults->keys.size(); ++i) {
        defaults_.push_back(defaults->keys[i].text);
        if (is_own(defaults_.back())) continue;
        keys_.keys.push_back(defaults->keys[i]);
        keys_.items.push_back(defaults->items[i]);
    }
}

const YamlNode* CoreTemplate::find(std::string_view key) const {
    const YamlNode* node = keys_.find(key);
    const bool undoes_default =
        node != nullptr && node->kind == YamlNode::Kind::null && is_own(key) && is_default(key);
    return undoes_default ? nullptr : node;
}

bool CoreTemplate::is_own(std::string_view key) const { return std::ranges::contains(own_, key); }

bool CoreTemplate::is_default(std::string_view key) const { return std::ranges::contains(defaults_, key); }

const YamlNode& CoreTemplate::place_of(std::string_view key) const {
    return is_own(key) ? *keys_.find(key) : name_;
}

void CoreTemplate::set(const YamlNode& key, const YamlNode& value) {
    YamlNode& entry = entry_of(keys_, key);
    own_.push_back(key.text);
    if (value.kind == YamlNode::Kind::null) defaults_.push_back(key.text);
    const bool adds = (key.text == "env" || key.text == "config_settings") &&
                      entry.kind == YamlNode::Kind::map && value.kind == YamlNode::Kind::map;
    if (!adds) {
        entry = value;
        return;
    }
    for (std::size_t i = 0; i < value.keys.size(); ++i) entry_of(entry, value.keys[i]) = value.items[i];
}

void CoreTemplate::drop(const Strings& keys, std::string_view reason, const std::string& hint,
                        Reader& reader) {
    for (const std::string& key : keys) {
        const auto written = std::ranges::find(keys_.keys, key, &YamlNode::text);
        if (written == keys_.keys.end()) continue;
        if (is_own(key) && find(key) != nullptr) {
            reader.complain(*written, fmt::format("`{}` has no effect in {}, {}", key, tag(), reason), hint);
        }
        keys_.items.erase(keys_.items.begin() + (written - keys_.keys.begin()));
        keys_.keys.erase(written);
    }
}

void CoreTemplate::forget(const Strings& keys) {
    Reader ignored;
    drop(keys, "", "", ignored);
}

void CoreTemplate::fill(const Placeholders& values, Reader& reader) {
    for (std::size_t i = 0; i < keys_.keys.size(); ++i) {
        if (!std::ranges::contains(Strings{"command", "setup"}, keys_.keys[i].text))
            substitute(keys_.items[i], values, reader);
    }
}

}  // namespace relctl
