#include "recipe/recipe_file.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/quantity.hpp"
#include "recipe/core_keys.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_cores = 256;
constexpr std::size_t most_resolved_bytes = 64 * mebibyte;

// Checked first: a recipe for a later relctl would otherwise drown in unknown keys.
void require_version(const YamlNode& root) {
    const YamlNode* node = root.find("version");
    const auto fail = [&](std::string message, std::string hint) {
        throw Error(Problem{.message = std::move(message),
                            .hint = std::move(hint),
                            .location = (node != nullptr ? *node : root).location()});
    };
    if (node == nullptr) {
        fail("the recipe has no `version`",
             "start it with `version: 1`; `relctl init` writes a whole recipe");
    }
    const std::optional<Version> version = Version::parse(trim(node->text));
    if (version && version->part(0) > recipe_version) {
        fail(fmt::format("the recipe has version {}, and this relctl reads version {}", node->text,
                         recipe_version),
             "upgrade relctl");
    }
    if (!version || version->part(0) != recipe_version || version->part(1) != 0 ||
        version->parts.size() > 2) {
        fail(fmt::format("`{}` is not a version of the recipe format", node->text),
             "write `version: 1`; the package's own version stays in pyproject.toml");
    }
}

void read_cores(RecipeFile& file, Reader& reader) {
    const YamlNode* cores = file.root.find("cores");
    const YamlNode* defaults = file.root.find("defaults");
    const Strings known = key_names(core_keys());
    if (!reader.mapping(defaults, "`defaults`", known)) defaults = nullptr;
    if (cores == nullptr && file.recipe.matrix) {
        YamlNode name =
            *std::ranges::find(file.root.keys, defaults != nullptr ? "defaults" : "matrix", &YamlNode::text);
        name.text = only_core;
        file.cores.emplace_back(name, defaults != nullptr ? *defaults : YamlNode(), nullptr);
    } else if (cores == nullptr && std::ranges::none_of(file.root.keys, [](const YamlNode& key) {
                   return nearest(key.text, {"cores", "matrix"}).has_value();
               })) {
        reader.complain(file.root, "the recipe has no `cores` and no `matrix`", "add one of them");
    }
    if (cores == nullptr) return;
    if (cores->keys.empty() || cores->keys.size() > most_cores) {
        reader.complain(*cores, fmt::format("`cores` must map from 1 to {} tags to their keys", most_cores),
                        "write a tag such as `cu12:`, with its keys indented below it");
        return;
    }
    std::size_t resolved_bytes = 0;
    for (std::size_t i = 0; i < cores->keys.size(); ++i) {
        const YamlNode& name = cores->keys[i];
        if (!is_word(name.text, "_.") || name.text.starts_with('.') || name.text.size() > 64 ||
            std::ranges::contains(Strings{"all", "any", "none"}, name.text)) {
            reader.complain(
                name, fmt::format("`{}` cannot be a tag", name.text),
                "use letters, digits, `_` and `.`, with no leading dot, and not all, any or none");
        }
        if (!reader.mapping(&cores->items[i], "the core " + name.text, known)) continue;
        CoreTemplate core(name, cores->items[i], defaults);
        // Each build of the core gets a copy of its keys.
        resolved_bytes += core.weight() * std::max<std::size_t>(file.recipe.machines.size(), 1) *
                          std::max<std::size_t>(Reader::items(core.find("python")).size(), 1);
        if (resolved_bytes > most_resolved_bytes) {
            reader.complain(name,
                            fmt::format("the keys of all the builds come to more than {} MiB",
                                        most_resolved_bytes / mebibyte),
                            "use globs for long lists of files, or split the recipe");
            reader.throw_if_any();
        }
        file.cores.push_back(std::move(core));
    }
}

}  // namespace

RecipeFile read_recipe(const fs::path& file, Reader& reader) {
    if (!fs::exists(file)) {
        throw Error(Exit::usage, fmt::format("the recipe {} does not exist", file.string()),
                    "name one with --recipe, or write one with `relctl init`");
    }
    const MappedFile content(file);
    // In two steps: GCC 14 destroys a member twice if a later one's initialiser throws.
    RecipeFile result;
    result.root = parse_yaml(file.string(), as_text(content.bytes()), reader.problems);
    require_version(result.root);
    result.recipe.file = file;
    result.recipe.digest = sha256(content.bytes());

    // Keys that start with x- or a dot hold anchors, as in other tools' YAML.
    Strings anchors;
    for (const YamlNode& key : result.root.keys) {
        if (key.text.starts_with("x-") || key.text.starts_with('.')) anchors.push_back(key.text);
        const auto has_it = [&](const auto& each) { return each.name == key.text; };
        if (std::ranges::any_of(recipe_keys(), has_it) || !core_schema()["properties"].contains(key.text))
            continue;
        reader.complain(key, fmt::format("unknown key `{}` in the recipe", key.text),
                        "it is a core's key: put it under `defaults`");
        anchors.push_back(key.text);
    }
    read_keys(recipe_keys(), {.reader = reader, .recipe = result.recipe}, result.root, "the recipe",
              result.recipe, anchors);
    read_cores(result, reader);
    return result;
}

Json recipe_schema() {
    Json schema = schema_of(recipe_keys());
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema";
    schema["title"] = "relctl recipe";
    schema["patternProperties"][R"(^(x-|\.))"] = Json::object();
    schema["anyOf"] = {{{"required", Strings{"cores"}}}, {{"required", Strings{"matrix"}}}};
    schema["$defs"]["core"] = core_schema();
    return schema;
}

}  // namespace relctl
