#pragma once

#include "recipe/placeholders.hpp"

namespace relctl {

// A core as it was written: its own keys over the defaults, with the placeholders still in them. Each
// cell fills in a copy.
class CoreTemplate {
public:
    CoreTemplate(YamlNode name, const YamlNode& own, const YamlNode* defaults);

    [[nodiscard]] const YamlNode& name() const { return name_; }
    [[nodiscard]] const std::string& tag() const { return tag_; }

    // Null for a key that is absent, or that has no value and so undoes a default.
    [[nodiscard]] const YamlNode* find(std::string_view key) const;

    [[nodiscard]] bool is_own(std::string_view key) const;
    [[nodiscard]] bool is_default(std::string_view key) const;

    // What a message about the key points at: the core's own value if it has one, or else its name.
    [[nodiscard]] const YamlNode& place_of(std::string_view key) const;

    // The bytes that a copy takes.
    [[nodiscard]] std::size_t weight() const { return keys_.weight(); }

    // In a matrix, each cell's copy has a tag and some keys of its own.
    void set_tag(std::string tag) { tag_ = std::move(tag); }
    // A mapping of variables or settings adds to the one that is there. Any other value replaces it.
    void set(const YamlNode& key, const YamlNode& value);

    // Removes keys that do not fit this core. Its own among them are problems.
    void drop(const Strings& keys, std::string_view reason, const std::string& hint, Reader& reader);

    // Removes them with no complaint.
    void forget(const Strings& keys);

    // In all values but `command` and `setup`, where braces are the shell's.
    void fill(const Placeholders& values, Reader& reader);

private:
    YamlNode name_;
    std::string tag_;
    YamlNode keys_;
    Strings own_;
    Strings defaults_;
};

}  // namespace relctl
