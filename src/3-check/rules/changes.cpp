#include "rules/changes.hpp"

#include <fmt/format.h>

#include "artifact/linkage.hpp"
#include "base/lists.hpp"
#include "base/quantity.hpp"

namespace relctl {
namespace {

using Lists = std::map<std::string, Strings>;

Lists lists_of(const Verdict& verdict) {
    const ArtifactFacts& artifact = *verdict.artifact;
    Lists lists{{"platform tags", verdict.claimed},
                {"binaries", {}},
                {"GPU targets", {}},
                {"needed libraries", {}},
                {"C functions", {}}};
    const std::optional<Headers> metadata = artifact.metadata();
    for (const char* field : {"Requires-Dist", "Requires-Python"})
        lists[field] = metadata ? metadata->all(field) : Strings();
    std::vector<const MemberFacts*> binaries;
    for (const Verdict* build : verdict.parts()) append(binaries, build->artifact->binaries());
    for (const MemberFacts* binary : binaries) {
        lists["binaries"].push_back(lasting_name(verdict, *binary));
        append(lists["GPU targets"], target_names(binary->elf->gpu.kernel_targets()));
        append(lists["needed libraries"], map_each(binary->elf->needed, without_vendor_hash));
        append(lists["C functions"], binary->elf->c_exports);
    }
    for (auto& [title, list] : lists) sort_unique(list);
    return lists;
}

}  // namespace

Strings changes_since(const Verdict& before, const Verdict& now) {
    Strings changes{before.artifact->size == now.artifact->size
                        ? "size: the same"
                        : fmt::format("size: {}, from {}", format_size(now.artifact->size),
                                      format_size(before.artifact->size))};
    if (before.computed != now.computed)
        changes.push_back(fmt::format("symbol versions: {}, from {}", now.computed, before.computed));
    const Lists old = lists_of(before);
    for (const auto& [title, list] : lists_of(now)) {
        Strings added;
        Strings lost;
        std::ranges::set_difference(list, old.at(title), std::back_inserter(added));
        std::ranges::set_difference(old.at(title), list, std::back_inserter(lost));
        if (!added.empty()) changes.push_back(fmt::format("{}: gained {}", title, join_some(added, 8)));
        if (!lost.empty()) changes.push_back(fmt::format("{}: lost {}", title, join_some(lost, 8)));
    }
    return changes;
}

std::string lasting_name(const Verdict& verdict, const MemberFacts& binary) {
    if (verdict.artifact->kind == ArtifactKind::library) return {};
    const std::string path = installed_path(binary.name);
    return split_once(
               split_once(split_once(without_vendor_hash(path), binary.elf->dll ? ".cp3" : ".cpython-").first,
                          ".abi3")
                   .first,
               ".so.")
        .first;
}

}  // namespace relctl
