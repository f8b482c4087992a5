#include "formats/fatbin/gpu_code.hpp"

#include <elf.h>
#include <set>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "formats/fatbin/hip_bundles.hpp"
#include "formats/fatbin/kernel_groups.hpp"
#include "formats/fatbin/registered.hpp"
#include "gpu/catalog.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t small_enough_to_open = 16 * mebibyte;

// With its section headers stripped, a file's containers are known only by how they start.
std::vector<FatContainer> search_segments(const ElfLayout& layout) {
    constexpr std::string_view start("\x50\xed\x55\xba\x01\x00\x10\x00", 8);
    std::vector<FatContainer> containers;
    for (const ElfSegment& segment : layout.segments) {
        const ByteReader reader(segment.content, "a segment");
        for (std::size_t at = 0; segment.type == PT_LOAD &&
                                 (at = as_text(segment.content).find(start, at)) != std::string_view::npos;) {
            const std::uint64_t size = 16 + std::min<std::uint64_t>(reader.u64(at + 8), reader.size());
            append(containers, read_containers(reader.slice(at, size)));
            at += size;
        }
    }
    return containers;
}

// The kernels of a container, from its cheapest entry. A cubin is preferred, since it names its
// compiler. Nothing if no entry can be read.
std::optional<EntryContents> open_container(const FatContainer& container) {
    std::vector<const FatEntry*> entries;
    for (const FatEntry& entry : container.entries) {
        if (is_readable(entry)) entries.push_back(&entry);
    }
    if (entries.empty()) return std::nullopt;
    const auto cost = [](const FatEntry* entry) { return std::pair(entry->kind != 2, entry->unpacked_size); };
    EntryContents contents = read_entry(**std::ranges::min_element(entries, {}, cost));
    if (!contents.kernels.empty() || entries.size() == 1) return contents;
    // The kernels may be compiled for only some of the targets.
    return read_entry(**std::ranges::max_element(entries, {}, &FatEntry::unpacked_size));
}

class Collector {
public:
    explicit Collector(const KernelDetail& detail) : detail_(detail) {}

    void add(const FatContainer& container, Linkage linkage) {
        std::vector<Code> code;
        for (const FatEntry& entry : container.entries) {
            unpacked_ += std::min(entry.unpacked_size, gibibyte);
            if (!entry.code) {
                ++result_.unknown_kinds[entry.kind];
                continue;
            }
            code.push_back(*entry.code);
            ++result_.images[entry.code->target].count;
            result_.images[entry.code->target].bytes += entry.stored_size;
        }
        sort_unique(code);
        alike_[{linkage, code}].push_back(&container);
        require_few_groups(alike_.size());
        all_.push_back(&container);
    }

    GpuCode finish(bool has_empty_link) {
        require_affordable(all_);
        for (const auto& [key, containers] : alike_) {
            const CodeGroup group{.code = key.second, .linkage = key.first};
            if (group.linkage == Linkage::relocatable || (!opens_all() && detail_.gpus.empty())) {
                add_sampled(group, containers);
                continue;
            }
            add_by_kernel(group, containers);
            if (!detail_.everything) continue;
            for (const FatContainer* container : containers) count_kernels(*container);
        }
        // A link for PTX alone leaves an empty container, and the driver links its inputs as it loads them.
        const auto is_input_with_kernels = [](const CodeGroup& group) {
            return group.linkage == Linkage::relocatable && !group.kernels.empty();
        };
        if (has_empty_link && std::ranges::any_of(result_.groups, is_input_with_kernels))
            result_.groups.push_back({.linkage = Linkage::linked});
        // Relocatable code matters only to a device link that has kernels.
        if (!std::ranges::contains(map_each(result_.groups, std::mem_fn(&CodeGroup::linkage)),
                                   Linkage::linked)) {
            std::erase_if(result_.groups,
                          [](const CodeGroup& group) { return group.linkage == Linkage::relocatable; });
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] bool opens_all() const { return detail_.everything || unpacked_ <= small_enough_to_open; }

    void count_kernels(const FatContainer& container) {
        std::set<std::string> seen;
        for (const FatEntry& entry : container.entries) {
            if (!is_readable(entry)) continue;
            for (const Kernel& kernel : read_entry(entry).kernels) {
                KernelTotals& totals = result_.kernels[kernel.name];
                totals.bytes += kernel.size;
                if (seen.insert(kernel.name).second) ++totals.copies;
            }
        }
    }

    // In a large binary, only what the promised GPUs load is compared, with the fullest entry.
    [[nodiscard]] bool is_wanted(const FatEntry& entry, const FatContainer& container,
                                 const CodeGroup& group) const {
        if (!entry.code || !is_readable(entry)) return false;
        if (opens_all()) return true;
        const auto fullness = [](const FatEntry& each) {
            return std::tuple(is_readable(each), each.kind == 2, each.unpacked_size);
        };
        return &entry == &*std::ranges::max_element(container.entries, {}, fullness) ||
               std::ranges::any_of(detail_.gpus, [&](const Gpu& gpu) {
                   const Code* picked = pick_code(group.code, gpu, detail_.tables);
                   return picked != nullptr && *picked == *entry.code;
               });
    }

    void add_by_kernel(CodeGroup like, const std::vector<const FatContainer*>& containers) {
        KernelGroups groups;
        for (const FatContainer* container : containers) {
            std::map<Code, std::vector<Kernel>> opened;
            for (const FatEntry& entry : container->entries) {
                if (!entry.code || !is_wanted(entry, *container, like)) continue;
                const EntryContents contents = read_entry(entry);
                append(opened[*entry.code], contents.kernels);
                if (!contents.kernels.empty()) like.compiler = std::max(like.compiler, contents.compiler);
            }
            groups.add(like.code, opened);
        }
        for (CodeGroup& group : groups.groups(like)) keep(std::move(group));
        require_few_groups(result_.groups.size());
    }

    // One container with kernels stands for all. An input of a device link counts even without any.
    void add_sampled(CodeGroup group, const std::vector<const FatContainer*>& containers) {
        bool counts = group.linkage == Linkage::relocatable;
        for (const FatContainer* container : containers) {
            const std::optional<EntryContents> contents = open_container(*container);
            counts = counts || !contents || !contents->kernels.empty();
            if (contents) {
                append(group.kernels, map_each(contents->kernels, std::mem_fn(&Kernel::name)));
                group.compiler = contents->compiler;
            }
            if (counts && group.linkage != Linkage::relocatable) break;
        }
        if (counts) keep(std::move(group));
    }

    void keep(CodeGroup group) {
        sort_unique(group.kernels);
        for (const Code& code : group.code) {
            // Embedded PTX has lost its comments, but its ISA version tells the release.
            const Toolkit* toolkit =
                code.ptx_isa.empty() ? nullptr : toolkit_of_ptx(detail_.tables, code.ptx_isa);
            if (group.compiler.empty() && toolkit != nullptr) group.compiler = toolkit->release;
        }
        result_.groups.push_back(std::move(group));
    }

    const KernelDetail& detail_;
    GpuCode result_;
    std::map<std::pair<Linkage, std::vector<Code>>, std::vector<const FatContainer*>> alike_;
    std::vector<const FatContainer*> all_;
    std::uint64_t unpacked_ = 0;
};

}  // namespace

std::uint64_t GpuCode::bytes() const {
    std::uint64_t total = 0;
    for (const auto& [target, totals] : images) total += totals.bytes;
    return total;
}

std::vector<Target> GpuCode::kernel_targets() const {
    std::vector<Target> targets;
    for (const CodeGroup& group : groups) {
        for (const Target& target : group.targets()) {
            // Of a device link's inputs only PTX adds anything, and only if all of them have some.
            const auto has_ptx = [&](const CodeGroup& input) {
                return input.linkage != Linkage::relocatable ||
                       std::ranges::any_of(input.code, [&](const Code& code) {
                           return code.target.kind == CodeKind::ptx &&
                                  code.target.arch.number <= target.arch.number;
                       });
            };
            if (group.linkage != Linkage::relocatable ||
                (target.kind == CodeKind::ptx && std::ranges::all_of(groups, has_ptx))) {
                targets.push_back(target);
            }
        }
    }
    sort_unique(targets);
    return targets;
}

std::vector<Target> GpuCode::cuda_targets() const {
    std::vector<Target> targets = kernel_targets();
    std::erase_if(targets, [](const Target& target) { return target.vendor() != Vendor::nvidia; });
    return targets;
}

void GpuCode::note_imports(const Strings& imports) {
    if (groups.empty()) return;
    const Strings questions{"cu*GetDeviceProperties*", "cu*DeviceGetAttribute",   "cuDeviceComputeCapability",
                            "*get*DeviceProperties*",  "hipGetDeviceProperties*", "hipDeviceGetAttribute"};
    if (std::ranges::none_of(imports, [&](const std::string& name) { return matches_any(questions, name); }))
        return;
    for (CodeGroup& group : groups) group.host_asks_for_gpu = true;
}

GpuCode read_gpu_code(const ElfLayout& layout, const KernelDetail& detail) {
    std::set<std::uint64_t> linked = linked_addresses(layout);
    std::vector<std::vector<FatContainer>> sections;
    sections.reserve(3);
    Collector collector(detail);
    for (const std::string_view name : {whole_section, relocatable_section}) {
        const ElfSection* section = layout.section(name);
        if (section == nullptr) continue;
        for (const FatContainer& container : sections.emplace_back(read_containers(section->content))) {
            const bool is_linked = linked.erase(section->address + container.offset) != 0;
            collector.add(container, name != whole_section ? Linkage::relocatable
                                     : is_linked           ? Linkage::linked
                                                           : Linkage::whole);
        }
    }
    if (layout.sections.empty()) {
        for (const FatContainer& container : sections.emplace_back(search_segments(layout))) {
            collector.add(container, Linkage::whole);
        }
    }
    GpuCode code = collector.finish(!linked.empty());
    if (layout.section(".rocm_kpack_ref") != nullptr) {
        code.out_of_sight = kpack_remark;
    } else if (const ElfSection* section = layout.section(hip_section)) {
        add_hip_code(section->content, detail, code);
    }
    return code;
}

GpuCode read_gpu_code(Bytes containers, Bytes hip_bundles, const KernelDetail& detail) {
    const std::vector<FatContainer> all = read_containers(containers);
    Collector collector(detail);
    for (const FatContainer& container : all) collector.add(container, Linkage::whole);
    GpuCode code = collector.finish(false);
    add_hip_code(hip_bundles, detail, code);
    return code;
}

}  // namespace relctl
