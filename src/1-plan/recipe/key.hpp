#pragma once

#include <functional>

#include "base/json.hpp"
#include "base/lists.hpp"
#include "yaml/reader.hpp"

namespace relctl {

// A mapping of the recipe is a table of keys, and a key is one row. The reader, the JSON Schema, the
// reference in docs/recipe.md and the cache keys all come from those rows, so they cannot disagree.
//
// A row binds its key to a field of a struct: `field(&WheelSettings::env, types::variables())`. The
// field's initialiser is the default. A key whose meaning depends on others has a function of its own
// instead, and stands after them, since rows are read in order.

struct Recipe;

struct KeyContext {
    Reader& reader;
    const Recipe& recipe;  // As far as it has been read.
};

// How a value is written. `read` gets a node that is there, and complains of what is wrong with it.
template <typename Value>
struct Type {
    Json schema;
    std::function<Value(const KeyContext&, const YamlNode&)> read;
};

template <typename Settings, typename Context>
struct Binding {
    Json schema;
    std::function<void(const Context&, const YamlNode*, Settings&)> read;  // Gets null for an absent key.
    std::function<Json(const Settings&)> stored;  // The value in cache keys and build.json.
};

// A bit for each way to build a core.
enum class AppliesTo : std::uint8_t { compiled = 1, command = 2, backend = 4, own_build = 6, every_core = 7 };

// What must be done again when a core's key changes. Each level includes those after it, and the first
// is the default, so a key that does not say never gives a stale result.
enum class Affects : std::uint8_t {
    environment,  // Every step of the build.
    build,        // The steps whose commands it changes, or the project's own command.
    folder,       // Only the layout of the core's folder.
    nothing       // Of the core's folder, that is. It may change the wheel, or how long a build takes.
};

template <typename Settings, typename Context = KeyContext>
struct Key {
    std::string name;
    Binding<Settings, Context> value;
    bool is_required = false;
    // These four are for the keys of a core.
    AppliesTo applies_to = AppliesTo::every_core;
    Affects affects = Affects::environment;
    bool needs_cuda = false;
    bool is_in_groups = false;
    std::string doc;       // Markdown.
    std::string fallback;  // The default, in words.
};

template <typename Settings, typename Context = KeyContext>
using KeyTable = std::vector<Key<Settings, Context>>;

template <typename Settings, typename Field, typename Value>
Binding<Settings, KeyContext> field(Field Settings::* member, const Type<Value>& type) {
    return {.schema = type.schema,
            .read = [=](const KeyContext& context, const YamlNode* node, Settings& settings) {
                if (node != nullptr) settings.*member = type.read(context, *node);
            }};
}

template <typename Table, typename Predicate>
Strings key_names(const Table& table, Predicate is_wanted) {
    Strings names;
    for (const auto& key : table) {
        if (is_wanted(key)) names.push_back(key.name);
    }
    return names;
}

template <typename Table>
Strings key_names(const Table& table) {
    return map_each(table, [](const auto& key) { return key.name; });
}

// Fields that start with x- are for scripts/generate.py, and editors pass over them.
template <typename Table>
Json schema_of(const Table& table) {
    Json schema{{"type", "object"}, {"additionalProperties", false}, {"x-order", key_names(table)}};
    for (const auto& key : table) {
        Json& property = schema["properties"][key.name] = key.value.schema;
        if (!key.doc.empty()) property["description"] = key.doc;
        if (!key.fallback.empty()) property["x-default"] = key.fallback;
        if (key.is_required) schema["required"].push_back(key.name);
    }
    return schema;
}

// Returns whether the node is a mapping. `what` names it in messages, and keys in `ignored` are let be.
template <typename Settings>
bool read_keys(const KeyTable<Settings>& table, const KeyContext& context, const YamlNode& node,
               std::string_view what, Settings& settings, const Strings& ignored = {}) {
    Strings allowed = key_names(table);
    append(allowed, ignored);
    if (!context.reader.mapping(&node, what, allowed,
                                key_names(table, std::mem_fn(&Key<Settings>::is_required))))
        return false;
    for (const Key<Settings>& key : table) key.value.read(context, node.find(key.name), settings);
    return true;
}

// The type of a value that is itself a mapping.
template <typename Settings>
Type<Settings> mapping_of(const std::string& what, const KeyTable<Settings>& table) {
    return {.schema = schema_of(table), .read = [=](const KeyContext& context, const YamlNode& node) {
                Settings settings;
                read_keys(table, context, node, what, settings);
                return settings;
            }};
}

}  // namespace relctl
