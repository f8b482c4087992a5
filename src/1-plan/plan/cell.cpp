#include "plan/cell.hpp"

#include <fmt/format.h>

#include "packaging/pythons.hpp"
#include "recipe/core_keys.hpp"
#include "recipe/types.hpp"

namespace relctl {
namespace {

bool is_in_wheel_tags(const Axis& axis) { return axis.name == "python" || axis.name == "machine"; }

// The major alone, unless another toolkit of the matrix has it too.
std::string cuda_label(const std::string& cuda, const Strings& all) {
    if (cuda == "none") return "cpu";
    const auto major_of = [](const std::string& version) { return split_once(version, ".").first; };
    const bool is_shared = std::ranges::count(all, major_of(cuda), major_of) > 1;
    return "cu" + (is_shared ? replace_all(cuda, ".", "") : major_of(cuda));
}

}  // namespace

std::vector<Axis> axes_of(const KeyContext& context, const CoreTemplate& core, const std::string& host) {
    const Recipe& recipe = context.recipe;
    const YamlNode* pythons = core.find("python");
    std::vector<Axis> axes{
        {.name = "python",
         .values = pythons != nullptr ? types::pythons().read(context, *pythons) : Strings()}};
    for (const Axis& axis : recipe.matrix ? recipe.matrix->axes : std::vector<Axis>()) {
        const YamlNode* own = axis.name == "python" || axis.name == "cuda" ? core.find(axis.name) : nullptr;
        if (own != nullptr && lower(own->text) != "none") {
            context.reader.complain(*own, fmt::format("`{}` is an axis of the matrix already", axis.name),
                                    "remove it here, and use `exclude` for cells that you do not want");
        }
        if (axis.name == "python") axes[0] = axis;
        if (!is_in_wheel_tags(axis)) axes.push_back(axis);
    }
    axes.push_back({.name = "machine", .values = recipe.machines.empty() ? Strings{host} : recipe.machines});
    return axes;
}

std::vector<Cell> cells_of(const std::vector<Axis>& axes) {
    std::vector<Cell> cells(1);
    for (const Axis& axis : axes) {
        if (axis.values.empty()) continue;
        const std::vector<Cell> before = std::exchange(cells, {});
        for (const std::string& value : axis.values) {
            for (const Cell& cell : before) cells.emplace_back(cell)[axis.name] = value;
        }
    }
    return cells;
}

std::optional<std::string> label_of(const Cell& cell, const std::vector<Axis>& axes, std::size_t values) {
    std::string cuda;
    std::string torch;
    std::string own;
    for (const Axis& axis : axes) {
        if (axis.values.size() < values || is_in_wheel_tags(axis)) continue;
        const std::string& value = cell.at(axis.name);
        if (axis.name == "cuda") {
            cuda = cuda_label(value, axis.values);
        } else if (axis.name == "torch") {
            torch = "torch" + value;
        } else {
            own += "_" + axis.name + "_" + value;
        }
    }
    const std::string label(trim(cuda + torch + own, "_."));
    return label.empty() ? std::nullopt : std::optional(label);
}

std::string id_of(const std::string& tag, const Cell& cell, const std::vector<Axis>& axes) {
    std::string id = tag;
    for (const Axis& axis : axes) {
        if (axis.values.size() < 2 || !is_in_wheel_tags(axis)) continue;
        id += "-" + (axis.name == "python" ? abi_tag(cell.at(axis.name)) : cell.at(axis.name));
    }
    return id;
}

Placeholders placeholders_of(const Cell& cell, const std::vector<Axis>& axes) {
    Placeholders values(cell.begin(), cell.end());
    for (const Axis& axis : axes) values.try_emplace(axis.name);
    return values;
}

CoreTemplate in_cell(CoreTemplate core, const Cell& cell, const Matrix& matrix) {
    if (const Axis* axis = matrix.axis("cuda");
        axis != nullptr && cell.contains("cuda") && core.find("cuda") == nullptr) {
        YamlNode key = axis->node_of(cell.at("cuda"));
        key.text = "cuda";
        core.set(key, axis->node_of(cell.at("cuda")));
        // The keys for the GPU are meant for the other cells.
        if (cell.at("cuda") == "none") core.forget(key_names(core_keys(), std::mem_fn(&CoreKey::needs_cuda)));
    }
    for (const auto& [when, keys] : matrix.overrides) {
        if (!when.matches(cell)) continue;
        for (std::size_t i = 0; i < keys.keys.size(); ++i) {
            if (keys.keys[i].text != "when") core.set(keys.keys[i], keys.items[i]);
        }
    }
    return core;
}

std::optional<bool> asks_for_new_string_abi(const Cell& cell) {
    for (const auto& [axis, value] : cell) {
        if (!matches_glob("*cxx11*", lower(axis))) continue;
        if (matches_any({"true", "1", "on", "yes"}, lower(value))) return true;
        if (matches_any({"false", "0", "off", "no"}, lower(value))) return false;
    }
    return std::nullopt;
}

std::string cell_text(const Cell& cell) {
    return join(map_each(cell, [](const auto& axis) { return axis.first + "=" + axis.second; }), ",");
}

Cell shared_values(Cell cell, const Cell& other) {
    std::erase_if(cell, [&](const auto& axis) { return !std::ranges::contains(other, axis); });
    return cell;
}

}  // namespace relctl
