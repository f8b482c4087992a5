#include "recipe/values.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cuda/catalog.hpp"
#include "wheel/metadata.hpp"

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
    if (is_word(text, "_") && !contains(digits, text.substr(0, 1))) return text;
    throw Malformed(fmt::format("`{}` is not the name of an environment variable", text));
}

}  // namespace

std::optional<std::string> read_inner_path(Reader& reader, const YamlNode* node, std::string_view top) {
    const std::optional<std::string> path = reader.text(node);
    if (!path) return std::nullopt;
    if (contains(*path, "\\") || has_control_character(*path)) {
        reader.complain(*node, fmt::format("`{}` holds a backslash or a control character", *path),
                        "put `/` between folders");
    } else if (!stays_inside(*path)) {
        reader.complain(
            *node, fmt::format("`{}` lies outside {}", *path, top),
            contains(top, "source")
                ? "use a relative path, and set `source` to a folder that holds all of the project"
                : "use a relative path with no `..`");
    } else {
        return normal_path(*path);
    }
    return std::nullopt;
}

Strings read_inner_paths(Reader& reader, const YamlNode* node, std::string_view top) {
    Strings paths;
    for (const YamlNode* item : Reader::items(node)) {
        if (const std::optional<std::string> path = read_inner_path(reader, item, top)) {
            paths.push_back(*path);
        }
    }
    return paths;
}

Strings read_command(Reader& reader, const YamlNode* node) {
    if (node == nullptr) return {};
    if (node->kind == YamlNode::Kind::list && !node->items.empty()) return reader.arguments(node);
    // With -e, a failing line of a script ends it.
    return {"sh", "-ec", reader.text(node).value_or("")};
}

std::string script_of(const Strings& command) {
    return command.size() == 3 && command[1] == "-ec" ? command[2] : shell_join(command);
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

Environment read_variables(Reader& reader, const YamlNode* node) {
    for (std::size_t i = 0; node != nullptr && i < node->keys.size(); ++i) {
        reader.parsed(&node->keys[i], variable_name);
    }
    return read_settings(reader, node);
}

Strings read_variable_names(Reader& reader, const YamlNode* node) {
    if (node == nullptr || node->kind != YamlNode::Kind::map) return read_each(reader, node, variable_name);
    return map_each(node->keys,
                    [&](const YamlNode& name) { return reader.parsed(&name, variable_name).value_or(""); });
}

Secrecy read_secrecy(Reader& reader, const YamlNode* node) {
    Secrecy secrecy;
    for (std::size_t i = 0; node != nullptr && i < node->keys.size(); ++i) {
        const std::string kind =
            reader.choice(&node->items[i], {"secret", "public", "auto"}).value_or("auto");
        if (kind != "auto") secrecy[node->keys[i].text] = kind == "secret";
    }
    return secrecy;
}

Strings read_pythons(Reader& reader, const YamlNode* node) {
    Strings pythons = read_each(reader, node, [](const std::string& text) {
        const Version version =
            Version::parse(text.starts_with("cp3") ? "3." + text.substr(3) : text).value_or(Version{});
        if (version.parts.size() == 2 && version.part(0) == 3 && version.part(1) >= 8) return version.text();
        throw Malformed(fmt::format("`{}` is not a version of Python from 3.8 on, such as 3.12", text));
    });
    std::ranges::sort(pythons, {}, [](const std::string& text) { return Version::parse(text); });
    pythons.erase(std::ranges::unique(pythons).begin(), pythons.end());
    return pythons;
}

Strings read_packages(Reader& reader, const YamlNode* node) {
    return read_each(reader, node, [](const std::string& text) {
        if (is_word(text, "_-.=<>!*, ") && !text.starts_with('-')) return text;
        throw Malformed(fmt::format("`{}` is not a conda-forge package, such as cmake or cmake=3.31", text));
    });
}

Strings read_requirements(Reader& reader, const YamlNode* node) {
    return read_each(reader, node, [](const std::string& text) {
        if (has_control_character(text)) throw Malformed("a requirement must fit on one line");
        Requirement::parse(text);
        return text;
    });
}

Support read_support(Reader& reader, const YamlNode* node, const CudaTables& tables) {
    Support support;
    if (!reader.mapping(node, "`support`", {"gpus", "driver"})) return support;
    support.driver = reader.parsed(node->find("driver"), parse_driver);
    if (node->find("gpus") == nullptr) return support;
    if (node->find("gpus")->kind == YamlNode::Kind::null) {
        reader.complain(*node->find("gpus"), "`gpus` has no value", "list some, or write []");
    }
    std::vector<Gpu>& gpus = support.gpus.emplace();
    for (const YamlNode* item : Reader::items(node->find("gpus"))) {
        reader.parsed(item, [&](const std::string& names) {
            if (trim(names, ",; ").empty()) throw Malformed("this names no GPU: list some, or write []");
            for (const std::string& name : split(names, ",;")) {
                gpus.push_back(find_gpu(tables, name));
                reader.require_few(*item, gpus.size(), "GPU");
            }
            return true;
        });
    }
    return support;
}

}  // namespace relctl
