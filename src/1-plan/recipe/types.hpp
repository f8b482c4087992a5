#pragma once

#include "base/process.hpp"
#include "gpu/tables.hpp"
#include "recipe/key.hpp"

namespace relctl {

struct PassedVariables {
    Strings names;
    std::map<std::string, bool> is_secret;  // For those of which the recipe says so.
};

struct Support {
    std::optional<std::vector<Gpu>> gpus;
    std::optional<int> driver;
    std::optional<std::string> cpu;
};

const Strings& cpu_levels();                           // Oldest first.
int cpu_level(const std::optional<std::string>& cpu);  // 3 for x86-64-v3.

// The types of value that keys take. A lone value stands for a list of one.
namespace types {

Type<bool> boolean();
Type<std::optional<int>> whole_number();
Type<std::optional<std::string>> text();
Type<Strings> texts();
Type<std::optional<std::string>> choice(const Strings& choices);
Type<std::optional<std::uint64_t>> size();
Type<std::optional<int>> seconds();

// Paths in normal form, which stay inside the folder that `top` names.
Type<std::optional<std::string>> path(const std::string& top);
Type<Strings> paths(const std::string& top);

// A string for sh, or an argument list.
Type<Strings> command();

Type<Environment> settings();
Type<Environment> variables();

// A list of names, or a mapping of each to `secret`, `public` or `auto`.
Type<PassedVariables> passed_variables();

Type<Strings> pythons();
Type<Strings> conda_packages();
Type<Strings> requirements();
Type<Support> support();

// Text that a parser understands. The parser throws Malformed.
template <typename Value>
Type<std::optional<Value>> parsed(Value (*parser)(const std::string&)) {
    return {.schema = {{"type", {"string", "number"}}},
            .read = [=](const KeyContext& context, const YamlNode& node) {
                return context.reader.parsed(&node, parser);
            }};
}

// For a field that has no "none": a value that is wrong reads as `fallback`.
template <typename Value>
Type<Value> or_else(const Type<std::optional<Value>>& type, const std::type_identity_t<Value>& fallback) {
    return {.schema = type.schema, .read = [=](const KeyContext& context, const YamlNode& node) {
                return type.read(context, node).value_or(fallback);
            }};
}

}  // namespace types

// A command as it was written: the string, or the list quoted for sh.
std::string script_of(const Strings& command);

}  // namespace relctl
