#include "plan/cell.hpp"

#include "packaging/names.hpp"

namespace relctl {

std::vector<Axis> axes_of(const KeyContext& context, const CoreTemplate& core, const std::string& host) {
    const YamlNode* pythons = core.find("python");
    const Strings& machines = context.recipe.machines;
    return {
        {.name = "python",
         .values = pythons != nullptr ? types::pythons().read(context, *pythons) : Strings(),
         .in_id = python_tag},
        {.name = "machine", .values = machines.empty() ? Strings{host} : machines},
    };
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

std::string id_of(const std::string& tag, const Cell& cell, const std::vector<Axis>& axes) {
    std::string id = tag;
    for (const Axis& axis : axes) {
        if (axis.values.size() < 2) continue;
        id += "-" + (axis.in_id != nullptr ? axis.in_id(cell.at(axis.name)) : cell.at(axis.name));
    }
    return id;
}

Placeholders placeholders_of(const Cell& cell, const std::vector<Axis>& axes) {
    Placeholders values(cell.begin(), cell.end());
    for (const Axis& axis : axes) values.try_emplace(axis.name);
    return values;
}

}  // namespace relctl
