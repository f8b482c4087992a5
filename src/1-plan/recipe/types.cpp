#include "recipe/types.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "base/quantity.hpp"
#include "gpu/catalog.hpp"
#include "packaging/pythons.hpp"
#include "packaging/requirement.hpp"
#include "recipe/recipe.hpp"

namespace relctl {
namespace {

template <typename Parser>
Strings read_each(Reader& reader, const YamlNode* node, Parser parser) {
    Strings values;
    for (const YamlNode* item : Reader::items(node)) {
        if (const std::optional<std::string> value = reader.parsed(item, parser)) values.push_back(*value);
    }
    return values;
}

std::string variable_name(const std::string& text) {
    if (is_word(text, "_") && !digits.contains(text.substr(0, 1))) return text;
    throw Malformed(fmt::format("`{}` is not the name of an environment variable", text));
}

std::optional<std::string> read_inner_path(Reader& reader, const YamlNode* node, std::string_view top) {
    const std::optional<std::string> path = reader.text(node);
    if (!path) return std::nullopt;
    if (path->contains("\\") || has_control_character(*path)) {
        reader.complain(*node, fmt::format("`{}` holds a backslash or a control character", *path),
                        "put `/` between folders");
    } else if (!stays_inside(*path)) {
        reader.complain(
            *node, fmt::format("`{}` lies outside {}", *path, top),
            top.contains("source")
                ? "use a relative path, and set `source` to a folder that holds all of the project"
                : "use a relative path with no `..`");
    } else {
        return normal_path(*path);
    }
    return std::nullopt;
}

Environment read_settings(Reader& reader, const YamlNode* node) {
    Environment settings;
    if (node == nullptr || node->kind == YamlNode::Kind::null) return settings;
    if (node->kind != YamlNode::Kind::map) {
        reader.complain(*node, "a mapping of names to values is wanted here", "write {NAME: value}");
    }
    for (std::size_t i = 0; i < node->keys.size(); ++i) {
        settings[node->keys[i].text] = reader.text(&node->items[i]).value_or("");
    }
    return settings;
}

Strings read_pythons(Reader& reader, const YamlNode* node) {
    Strings pythons = read_each(reader, node, parse_python);
    std::ranges::sort(pythons, {},
                      [](const std::string& python) { return std::pair(python_release(python), python); });
    pythons.erase(std::ranges::unique(pythons).begin(), pythons.end());
    return pythons;
}

void read_gpus(const KeyContext& context, const YamlNode* node, Support& support) {
    if (node == nullptr) return;
    Reader& reader = context.reader;
    if (node->kind == YamlNode::Kind::null)
        reader.complain(*node, "`gpus` has no value", "list some, or write []");
    std::vector<Gpu>& gpus = support.gpus.emplace();
    for (const YamlNode* item : Reader::items(node)) {
        reader.parsed(item, [&](const std::string& names) {
            if (trim(names, ",; ").empty()) throw Malformed("this names no GPU: list some, or write []");
            for (const std::string& name : split(names, ",;")) {
                gpus.push_back(find_gpu(context.recipe.tables, name));
                reader.require_few(*item, gpus.size(), "GPU");
            }
            return true;
        });
    }
}

Json scalar_schema() { return {{"type", {"string", "number"}}}; }

Json list_schema() { return {{"type", {"array", "string", "number", "null"}}, {"items", scalar_schema()}}; }

Json settings_schema() {
    return {{"type", "object"}, {"additionalProperties", {{"type", {"string", "number", "boolean"}}}}};
}

// Makes a type of a function that needs only the reader.
template <typename Read>
auto type_of(const Json& schema, const Read& read)
    -> Type<std::invoke_result_t<Read, Reader&, const YamlNode*>> {
    return {.schema = schema,
            .read = [read = std::decay_t<Read>(read)](const KeyContext& context, const YamlNode& node) {
                return std::invoke(read, context.reader, &node);
            }};
}

}  // namespace

namespace types {

Type<bool> boolean() { return or_else(type_of({{"type", "boolean"}}, &Reader::boolean), false); }

Type<std::optional<int>> whole_number() {
    return type_of({{"type", "integer"}, {"minimum", 0}}, &Reader::integer);
}

Type<std::optional<std::string>> text() { return type_of({{"type", "string"}}, &Reader::text); }

Type<Strings> texts() { return type_of(list_schema(), &Reader::texts); }

Type<std::optional<std::string>> choice(const Strings& choices) {
    return type_of({{"enum", choices}},
                   [=](Reader& reader, const YamlNode* node) { return reader.choice(node, choices); });
}

Type<std::optional<std::uint64_t>> size() {
    return parsed(+[](const std::string& text) { return parse_size(text); });
}

Type<std::optional<int>> seconds() {
    return parsed(+[](const std::string& text) { return parse_duration(text); });
}

Type<std::optional<std::string>> path(const std::string& top) {
    return type_of({{"type", "string"}},
                   [=](Reader& reader, const YamlNode* node) { return read_inner_path(reader, node, top); });
}

Type<Strings> paths(const std::string& top) {
    return type_of(list_schema(), [=](Reader& reader, const YamlNode* node) {
        Strings found;
        for (const YamlNode* item : Reader::items(node)) {
            if (const std::optional<std::string> each = read_inner_path(reader, item, top))
                found.push_back(*each);
        }
        return found;
    });
}

Type<Strings> command() {
    return type_of(list_schema(), [](Reader& reader, const YamlNode* node) -> Strings {
        if (node->kind == YamlNode::Kind::list && !node->items.empty()) return reader.arguments(node);
        // With -e, a failing line of a script ends it.
        return {"sh", "-ec", reader.text(node).value_or("")};
    });
}

Type<Environment> settings() { return type_of(settings_schema(), read_settings); }

Type<Environment> variables() {
    return type_of(settings_schema(), [](Reader& reader, const YamlNode* node) {
        for (const YamlNode& name : node->keys) reader.parsed(&name, variable_name);
        return read_settings(reader, node);
    });
}

Type<PassedVariables> passed_variables() {
    const Strings kinds{"secret", "public", "auto"};
    const Json mapping{{"type", "object"}, {"additionalProperties", {{"enum", kinds}}}};
    return type_of({{"anyOf", {list_schema(), mapping}}}, [=](Reader& reader, const YamlNode* node) {
        PassedVariables passed;
        if (node->kind != YamlNode::Kind::map) passed.names = read_each(reader, node, variable_name);
        for (std::size_t i = 0; i < node->keys.size(); ++i) {
            passed.names.push_back(reader.parsed(&node->keys[i], variable_name).value_or(""));
            const std::string kind = reader.choice(&node->items[i], kinds).value_or("auto");
            if (kind != "auto") passed.is_secret[node->keys[i].text] = kind == "secret";
        }
        return passed;
    });
}

Type<Strings> pythons() { return type_of(list_schema(), read_pythons); }

Type<Strings> conda_packages() {
    return type_of(list_schema(), [](Reader& reader, const YamlNode* node) {
        return read_each(reader, node, [](const std::string& text) {
            if (is_word(text, "_-.=<>!*, ") && !text.starts_with('-')) return text;
            throw Malformed(
                fmt::format("`{}` is not a conda-forge package, such as cmake or cmake=3.31", text));
        });
    });
}

Type<Strings> requirements() {
    return type_of(list_schema(), [](Reader& reader, const YamlNode* node) {
        return read_each(reader, node, [](const std::string& text) {
            if (has_control_character(text)) throw Malformed("a requirement must fit on one line");
            Requirement::parse(text);
            return text;
        });
    });
}

Type<Support> support() {
    return mapping_of<Support>(
        "`support`", {
                         {.name = "gpus",
                          .value = {.schema = list_schema(), .read = read_gpus},
                          .doc = "Names or compute capabilities."},
                         {.name = "driver",
                          .value = field(&Support::driver,
                                         parsed(+[](const std::string& text) { return parse_driver(text); })),
                          .doc = "The oldest driver."},
                         {.name = "cpu",
                          .value = field(&Support::cpu, choice(cpu_levels())),
                          .doc = "The oldest x86 processor."},
                     });
}

}  // namespace types

const Strings& cpu_levels() {
    static const Strings levels{"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
    return levels;
}

int cpu_level(const std::optional<std::string>& cpu) {
    return cpu ? static_cast<int>(std::ranges::find(cpu_levels(), *cpu) - cpu_levels().begin()) + 1 : 1;
}

std::string script_of(const Strings& command) {
    return command.size() == 3 && command[1] == "-ec" ? command[2] : shell_join(command);
}

}  // namespace relctl
