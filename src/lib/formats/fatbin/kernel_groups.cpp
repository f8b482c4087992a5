#include "formats/fatbin/kernel_groups.hpp"

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_groups = 1000;

// The highest of sm80, Sm90, SM_100 and the like. In a mangled name, the next part's length may follow.
int capability_named_in(const std::string& symbol) {
    int highest = 0;
    for (const std::string_view prefix : {"sm", "Sm", "SM"}) {
        for (std::size_t at = 0; (at = search(symbol, prefix, at)) != std::string::npos; ++at) {
            if (prefix == "sm" && at > 0 && symbol[at - 1] >= 'a' && symbol[at - 1] <= 'z') continue;
            const std::string_view rest = trim(std::string_view(symbol).substr(at + 2, 4), "_");
            const std::optional<Arch> arch = Arch::parse(rest.substr(0, rest.starts_with('1') ? 3 : 2));
            if (arch && arch->number >= 50) highest = std::max(highest, arch->number);
        }
    }
    return highest;
}

}  // namespace

void require_few_groups(std::size_t count) {
    if (count > most_groups)
        throw PastLimit("its kernels have too many different sets of targets",
                        counted(most_groups, "set") + " of targets");
}

void KernelGroups::add(const std::vector<Code>& entries, const std::map<Code, std::vector<Kernel>>& opened) {
    if (opened.empty()) kernels_.try_emplace({entries, 0});  // It cannot be read, so it may have kernels.
    std::map<std::string_view, std::map<const Code*, Body>> bodies;
    for (const auto& [entry, kernels] : opened) {
        for (const Kernel& kernel : kernels) bodies[kernel.name][&entry] = kernel.body;
    }
    for (const auto& [name, held] : bodies) {
        std::vector<Code> code = entries;
        for (Code& entry : code) {
            const auto read = opened.find(entry);
            if (read == opened.end()) continue;
            entry.lacks_kernels = !held.contains(&read->first);
            if (!entry.lacks_kernels) entry.body = held.at(&read->first);
        }
        kernels_[{std::move(code), capability_named_in(std::string(name))}].emplace_back(name);
        require_few_groups(kernels_.size());
    }
}

std::vector<CodeGroup> KernelGroups::groups(const CodeGroup& like) const {
    return map_each(kernels_, [&](const auto& each) {
        CodeGroup group = like;
        std::tie(group.code, group.named_capability) = each.first;
        group.kernels = each.second;
        sort_unique(group.kernels);
        return group;
    });
}

}  // namespace relctl
