#include <fmt/format.h>

#include "recipe/core_values.hpp"

namespace relctl {
namespace {

// A scalar keeps the type that it looks like, unless it was quoted.
Json json_of(const YamlNode& node) {
    if (node.kind == YamlNode::Kind::list) return map_each(node.items, json_of);
    if (node.kind == YamlNode::Kind::null) return nullptr;
    if (node.kind == YamlNode::Kind::scalar) {
        const Json typed = Json::parse(node.text, nullptr, false);
        return !node.quoted && (typed.is_number_integer() || typed.is_boolean()) ? typed : Json(node.text);
    }
    Json object = Json::object();
    for (std::size_t i = 0; i < node.keys.size(); ++i) object[node.keys[i].text] = json_of(node.items[i]);
    return object;
}

void read_name(const KeyContext& context, const YamlNode* node, Placement& placement) {
    if (node == nullptr || lower(node->text) == "true") return;
    placement.sidecar.reset();
    if (std::ranges::contains(Strings{"false", "none", "no"}, lower(node->text))) return;
    const std::string name = types::path("the core's folder").read(context, *node).value_or("");
    if (name.empty()) return;
    if (!name.ends_with(".json")) context.reader.complain(*node, "a sidecar's name must end in .json");
    placement.sidecar = name;
}

void read_entries(const KeyContext& context, const YamlNode* node, Placement& placement) {
    if (node == nullptr) return;
    if (node->kind != YamlNode::Kind::map) context.reader.complain(*node, "`entries` must be a mapping");
    for (std::size_t i = 0; i < node->keys.size(); ++i) {
        const YamlNode& entry = node->keys[i];
        if (std::ranges::contains(Strings{"format", "abi", "archs", "cuda", "ptx", "sha256", "flags"},
                                  entry.text)) {
            context.reader.complain(entry, fmt::format("relctl writes `{}` itself", entry.text),
                                    "choose another name for the entry");
        }
        placement.sidecar_entries[entry.text] = json_of(node->items[i]);
    }
}

}  // namespace

Binding<CoreSettings, CoreContext> sidecar_binding() {
    const Json name{{"type", {"string", "boolean"}}};
    const KeyTable<Placement> long_form{
        {.name = "name", .value = {.schema = name, .read = read_name}},
        {.name = "entries", .value = {.schema = {{"type", "object"}}, .read = read_entries}},
    };
    return {.schema = {{"anyOf", {name, schema_of(long_form)}}},
            .read =
                [=](const CoreContext& context, const YamlNode* node, CoreSettings& core) {
                    // One file cannot describe all the builds of a merged wheel.
                    if (node == nullptr && (core.backend() != nullptr || !context.recipe.wheel.merge.empty()))
                        core.placement.sidecar.reset();
                    if (node != nullptr && node->kind == YamlNode::Kind::map) {
                        read_keys(long_form, context, *node, "`sidecar`", core.placement);
                    } else {
                        read_name(context, node, core.placement);
                    }
                },
            // The file gets its name only as it goes into the wheel.
            .stored = [](const CoreSettings& core) { return core.placement.sidecar_entries; }};
}

}  // namespace relctl
