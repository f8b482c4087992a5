#pragma once

#include "recipe/core.hpp"

namespace relctl {

// One core's keys, its own over the defaults, while they are being read.
class CoreKeys {
public:
    CoreKeys(const Recipe& whole, const CoreRecipe& written, Reader& problems)
        : recipe(whole), name(written.name), reader(problems), own_(written.own_keys), keys_(written.keys) {}

    // Null for a key that is absent, or that has no value and so undoes a default.
    [[nodiscard]] const YamlNode* find(std::string_view key) const;
    [[nodiscard]] bool is_own(std::string_view key) const;
    [[nodiscard]] bool is_default(std::string_view key) const;

    // Removes keys that do not fit this core. Its own among them are problems.
    void drop(const Strings& keys, std::string_view reason, const std::string& hint);
    // In all values but `command` and `setup`.
    void fill_placeholders(const std::map<std::string, std::string>& values);

    const Recipe& recipe;
    const YamlNode& name;
    Reader& reader;

private:
    const Strings& own_;
    YamlNode keys_;
};

// Reads what the core is built from: its groups of sources, and its compile or command settings.
void read_build(CoreKeys& keys, const CoreVariant& variant, CorePlan& core);

}  // namespace relctl
