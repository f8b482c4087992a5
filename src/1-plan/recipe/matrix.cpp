#include "recipe/matrix.hpp"

#include <fmt/format.h>

#include "packaging/pythons.hpp"
#include "recipe/core_keys.hpp"

namespace relctl {
namespace {

// Before exclusions. Far fewer may remain: planner.cpp limits those.
constexpr std::size_t most_cells = 16384;

std::string parse_torch(const KeyContext& context, const std::string& text) {
    const std::optional<Version> version = Version::parse(text);
    if (!version || version->parts.size() < 2 || version->parts.size() > 3)
        throw Malformed(fmt::format("`{}` is not a release of torch, such as 2.11", text));
    const TorchReleases& known = context.recipe.torch_releases;
    if (known.contains(version->first(2))) return version->text();
    throw Malformed(fmt::format("relctl knows torch {} to {}, and not {}: describe it under `tables.torch`",
                                known.begin()->first.text(), known.rbegin()->first.text(), text));
}

std::string parse_value(const KeyContext& context, const std::string& axis, const std::string& text) {
    if (axis == "python") return parse_python(text);
    if (axis == "torch") return parse_torch(context, text);
    if (axis == "machine") return parse_policy(context.recipe.policy.policy() + "_" + text).machine;
    if (axis == "cuda" && lower(text) == "none") return "none";
    if (is_word(text, "._") && is_word(text.substr(0, 1)) && text.size() <= 64) return text;
    throw Malformed(
        fmt::format("`{}` cannot be part of a name: use letters, digits, `.` and `_`, and give "
                    "such cells their settings with `override`",
                    text));
}

// Any name may be an axis, so a slip of the pen would pass for one.
bool is_axis_name(const YamlNode& name, Reader& reader) {
    const Strings known{"python", "cuda", "torch", "machine", "exclude", "override"};
    if (std::ranges::contains(known, name.text)) return true;
    const std::optional<std::string> meant = nearest(name.text, known);
    if (meant && lower(name.text).starts_with(meant->substr(0, 1)) && name.text.size() <= meant->size() + 1) {
        reader.complain(name,
                        fmt::format("`{}` is not an axis that relctl knows, but looks like one", name.text),
                        fmt::format("did you mean `{}`? If not, choose a name less like it", *meant));
    } else if (name.text == "include") {
        reader.complain(name, "a matrix has no `include`",
                        "list every value, and use `exclude` and `override`");
    } else if (std::ranges::contains(key_names(core_keys()), name.text)) {
        reader.complain(name, fmt::format("`{}` is a core's key, and not an axis", name.text),
                        "move it to `defaults`, or to an entry of `override`");
    } else if (!is_word(name.text, "_") || digits.contains(name.text[0]) || name.text.size() > 64 ||
               std::ranges::contains(Strings{"tag", "cuda_major", "project"}, name.text)) {
        reader.complain(name, fmt::format("`{}` cannot be the name of an axis", name.text),
                        "use letters, digits and `_`, and not tag, cuda_major or project");
    } else {
        return true;
    }
    return false;
}

Axis read_axis(const KeyContext& context, const std::string& name, const YamlNode& node) {
    Axis axis{.name = name};
    if (Reader::items(&node).empty())
        context.reader.complain(node, fmt::format("the axis `{}` has no value", name),
                                "list some, or remove it");
    context.reader.require_few(node, node.items.size(), "value");
    for (const YamlNode* item : Reader::items(&node)) {
        const auto value = context.reader.parsed(
            item, [&](const std::string& text) { return parse_value(context, name, text); });
        if (!value || std::ranges::contains(axis.values, *value)) continue;
        axis.values.push_back(*value);
        axis.nodes.push_back(*item);
    }
    return axis;
}

PartialCell read_partial_cell(const Matrix& matrix, const YamlNode& node, Reader& reader) {
    Strings names = map_each(matrix.axes, std::mem_fn(&Axis::name));
    if (matrix.axis("machine") == nullptr) names.emplace_back("machine");
    PartialCell partial;
    if (reader.mapping(&node, "a cell", names) && node.keys.empty())
        reader.complain(node, "this names no axis, so it matches every cell", "write {axis: value}");
    for (const YamlNode& key : node.keys) {
        Strings& globs = partial.globs[key.text];
        const Axis* axis = matrix.axis(key.text);
        const std::vector<const YamlNode*> items = Reader::items(node.find(key.text));
        if (items.empty()) reader.complain(key, fmt::format("`{}` has no value", key.text), "list some");
        for (const YamlNode* item : items) {
            std::string glob = reader.text(item).value_or("*");
            if (key.text == "python" && glob.starts_with("cp3")) glob = "3." + glob.substr(3);
            globs.push_back(glob);
            if (axis == nullptr || axis->values.empty() ||
                std::ranges::any_of(axis->values,
                                    [&](const auto& value) { return matches_glob(glob, value); })) {
                continue;
            }
            reader.complain(*item, fmt::format("no cell has {} {}", key.text, item->text),
                            "the matrix has " + join(axis->values));
        }
    }
    return partial;
}

void read_override(Matrix& matrix, const YamlNode& node, Reader& reader) {
    if (!reader.mapping(&node, "an override", joined(key_names(core_keys()), {"when"}), {"when"}) ||
        node.find("when") == nullptr) {
        return;
    }
    for (const YamlNode& key : node.keys) {
        if (key.text == "python" || matrix.axis(key.text) != nullptr) {
            reader.complain(
                key, fmt::format("`{}` is an axis of the matrix, so `override` cannot set it", key.text),
                "to choose cells by it, move it into `when`");
        }
    }
    matrix.overrides.push_back({.when = read_partial_cell(matrix, *node.find("when"), reader), .keys = node});
}

std::optional<Matrix> read_matrix(const KeyContext& context, const YamlNode& node) {
    Reader& reader = context.reader;
    Matrix matrix;
    if (node.keys.empty())
        reader.complain(node, "`matrix` must map axes to their values", R"(write {python: ["3.12"]})");
    reader.require_few(node, node.keys.size(), "axis");
    std::size_t cells = 1;
    for (const YamlNode& name : node.keys) {
        if (name.text == "exclude" || name.text == "override" || !is_axis_name(name, reader)) continue;
        const Axis& axis = matrix.axes.emplace_back(read_axis(context, name.text, *node.find(name.text)));
        cells *= std::max<std::size_t>(axis.values.size(), 1);
        if (cells <= most_cells) continue;
        reader.complain(name, "the matrix has more than " + counted(most_cells, "cell"), "split the recipe");
        reader.throw_if_any();
    }
    for (const char* key : {"exclude", "override"}) {
        const std::vector<const YamlNode*> items = Reader::items(node.find(key));
        reader.require_few(node, items.size(), "rule");
        for (const YamlNode* item : items) {
            if (key == std::string_view("override")) {
                read_override(matrix, *item, reader);
            } else if (PartialCell cell = read_partial_cell(matrix, *item, reader); !cell.globs.empty()) {
                matrix.exclusions.push_back(std::move(cell));
            }
        }
    }
    return matrix;
}

}  // namespace

const YamlNode& Axis::node_of(const std::string& value) const {
    return nodes.at(static_cast<std::size_t>(std::ranges::find(values, value) - values.begin()));
}

bool PartialCell::matches(const Cell& cell) const {
    return std::ranges::all_of(globs, [&](const auto& axis) {
        return cell.contains(axis.first) && matches_any(axis.second, cell.at(axis.first));
    });
}

const Axis* Matrix::axis(std::string_view name) const {
    return find_first(axes, [&](const Axis& each) { return each.name == name; });
}

Type<std::optional<Matrix>> matrix_type() {
    const Json value{{"type", {"string", "number", "boolean"}}};
    const Json values{{"anyOf", {value, {{"type", "array"}, {"items", value}}}}};
    const Json cell{{"type", "object"}, {"additionalProperties", values}};
    const Json override{{"type", "object"}, {"required", Strings{"when"}}, {"properties", {{"when", cell}}}};
    const auto one_or_more = [](const Json& item) {
        return Json{{"anyOf", {item, {{"type", "array"}, {"items", item}}}}};
    };
    return {.schema = {{"type", "object"},
                       {"additionalProperties", values},
                       {"properties", {{"exclude", one_or_more(cell)}, {"override", one_or_more(override)}}}},
            .read = read_matrix};
}

}  // namespace relctl
