#include "formats/fatbin/registered.hpp"

#include "base/error.hpp"
#include "formats/elf/references.hpp"
#include "formats/fatbin/fatbin.hpp"

namespace relctl {

std::set<std::uint64_t> linked_addresses(const ElfLayout& layout) {
    const ElfSection* section = layout.section(wrapper_section);
    if (section == nullptr || !layout.header.is_64_bit) return {};
    const ByteReader wrappers(section->content, "the fat binary wrappers");
    std::optional<std::map<std::uint64_t, std::uint64_t>> pointers;
    std::set<std::uint64_t> addresses;
    for (std::uint64_t at = 0; wrappers.holds(at, 24); at += 8) {
        if (wrappers.u32(at) != wrapper_magic || wrappers.u32(at + 4) != linked_wrapper_version) continue;
        if (!pointers) pointers = relative_pointers(layout);
        const auto pointer = pointers->find(section->address + at + 8);
        const std::uint64_t address = pointer != pointers->end() ? pointer->second : wrappers.u64(at + 8);
        if (layout.section(whole_section) != nullptr) addresses.insert(address);
    }
    return addresses;
}

std::vector<RegisteredContainer> movable_containers(const ElfLayout& layout) {
    if (layout.section(whole_section) == nullptr) throw Malformed("no section header leads to it");
    std::set<std::uint64_t> targets;
    for (const auto& [place, address] : relative_pointers(layout)) targets.insert(address);
    const std::set<std::uint64_t> linked = linked_addresses(layout);
    const std::vector<ExportedSymbol> symbols = exported_symbols(layout);
    std::vector<RegisteredContainer> containers;
    std::set<std::uint64_t> starts;
    for (const std::string_view name : {whole_section, relocatable_section}) {
        const ElfSection* section = layout.section(name);
        if (section == nullptr) continue;
        const auto is_inside = [&](std::uint64_t address) {
            return address - section->address < section->content.size();
        };
        const std::vector<Bytes> found = split_containers(section->content);
        for (const Bytes bytes : found) {
            const std::uint64_t address =
                section->address + static_cast<std::uint64_t>(bytes.data() - section->content.data());
            if (!targets.contains(address)) throw Malformed("no wrapper leads to a part of it");
            starts.insert(address);
            containers.push_back({.address = address,
                                  .bytes = bytes,
                                  .linkage = name != whole_section      ? Linkage::relocatable
                                             : linked.contains(address) ? Linkage::linked
                                                                        : Linkage::whole});
        }
        if (std::cmp_not_equal(std::ranges::count_if(targets, is_inside), found.size()) ||
            std::ranges::any_of(symbols, is_inside, &ExportedSymbol::address))
            throw Malformed("the library exports it, or points into it");
    }
    if (code_refers_to(layout, starts)) throw Malformed("the library's own code reads it");
    return containers;
}

}  // namespace relctl
