// Finds a cheaper arch list by building the core once and comparing each kernel's code across targets.
//
// There are two ways to save. A target whose code equals that of an older one, which runs on the same
// GPUs, can go. And a target can share an older target's stage 1, which saves most of its time but changes
// __CUDA_ARCH__. Whether that changes a kernel is found by running ptxas on the older PTX.

#include "compile/tuning.hpp"

#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "compile/core_build.hpp"
#include "compile/job_calls.hpp"
#include "compile/kept_files.hpp"
#include "formats/elf/layout.hpp"
#include "formats/fatbin/fatbin.hpp"
#include "stages/disk_store.hpp"

namespace relctl {
namespace {

// The digest of each kernel's code, by its file and name.
using Digests = std::map<std::pair<std::string, std::string>, std::string>;

struct Measurements {
    std::map<Target, Digests> cubins;
    // What each cubin would be, were it made from an older stage 1.
    std::map<std::pair<Arch, Target>, Digests> from_stage;
    std::map<std::string, double> seconds;  // By step: compute_80, sm_86.
    std::map<Target, std::uint64_t> bytes;
};

void add_kernels(Digests& digests, const KeptFile& file, const EntryContents& contents) {
    for (const Kernel& kernel : contents.kernels) digests[{file.source, kernel.name}] = kernel.digest;
}

Strings different_kernels(const Digests& first, const Digests& second) {
    std::vector<std::pair<Digests::key_type, std::string>> different;
    std::ranges::set_symmetric_difference(first, second, std::back_inserter(different));
    Strings names = map_each(different, [](const auto& kernel) { return demangle(kernel.first.second); });
    sort_unique(names);
    return names;
}

// Only a plain stage with nothing but its own cubin can give way: PTX must stay that of the newest target.
bool can_share(Arch stage, const std::set<Target>& targets) {
    return stage.suffix == ArchSuffix::plain && targets == std::set{Target{.arch = stage}};
}

class Tuner {
public:
    Tuner(const BuildSpec& core, const CudaTables& tables, const Sandbox& sandbox,
          std::vector<KeptFile> files)
        : core_(core), tables_(tables), sandbox_(sandbox), units_(std::move(files)) {
        for (const KeptFile& unit : units_) measure(unit);
    }

    Advice advise(const std::vector<StageTiming>& ran) {
        Advice advice{.core = core_.id, .archs = core_.archs()};
        for (const StageTiming& spent : ran) {
            advice.seconds += spent.cost.seconds;
            if (std::ranges::contains(units_, spent.name.file, &KeptFile::source))
                measured_.seconds[spent.name.stage] += spent.cost.seconds;
        }
        for (const auto& [target, bytes] : measured_.bytes) advice.bytes += bytes;
        for (const auto& [target, digests] : measured_.cubins) {
            advice.kernels = std::max(advice.kernels, digests.size());
        }
        advice.same_code = propose(0);
        advice.cheapest = propose(advice.kernels / 4);
        return advice;
    }

private:
    void measure(const KeptFile& unit) {
        const MappedFile object(unit.object);
        const ElfLayout layout = read_elf_layout(object.bytes());
        const ElfSection* section = layout.section(".nv_fatbin");
        for (const FatContainer& container :
             read_containers(section != nullptr ? section->content : Bytes())) {
            for (const FatEntry& entry : container.entries) {
                if (!entry.code || !is_readable(entry)) continue;
                measured_.bytes[entry.code->target] += entry.stored_size;
                if (entry.code->target.kind == CodeKind::cubin) {
                    add_kernels(measured_.cubins[entry.code->target], unit, read_entry(entry, true));
                }
            }
        }
    }

    // Its PTX without the lines that name the target, and the file that holds it.
    static std::pair<std::string, std::string> ptx_of(const KeptFile& unit, Arch stage) {
        if (!unit.ptx.contains(stage)) {
            throw Error(Exit::build, fmt::format("nvcc left no PTX of {} to compare", unit.source),
                        "this nvcc is too new for `relctl tune`");
        }
        return {split_once(read_text(unit.ptx.at(stage)), ".address_size").second,
                unit.ptx.at(stage).filename().string()};
    }

    // Identical PTX gives identical code. Where it differs, ptxas is run to see what really changes.
    const Digests& code_from(Arch stage, const Target& target) {
        const auto [place, is_new] = measured_.from_stage.try_emplace({stage, target});
        Digests& digests = place->second;
        if (!is_new) return digests;
        for (const KeptFile& unit : units_) {
            const auto [text, file] = ptx_of(unit, stage);
            if (text == ptx_of(unit, target.arch).first) {
                for (const auto& [kernel, digest] : measured_.cubins[target]) {
                    if (kernel.first == unit.source) digests[kernel] = digest;
                }
                continue;
            }
            // The build's own ptxas step, with its flags, on the other PTX.
            const std::string script =
                replace_all(unit.assemblers.at(target), ptx_of(unit, target.arch).second, file);
            Job job = sandbox_.job();
            job.mounts.push_back(calls_mount(sandbox_));
            job.arguments = {"/bin/sh", "-ec", script.substr(0, script.rfind(" -o ")) + " -o shared.cubin"};
            const Outcome outcome = sandbox_.engine().run(job);
            if (outcome.ok()) {
                add_kernels(digests, unit,
                            read_cubin(MappedFile(sandbox_.scratch() / "shared.cubin").bytes(), true));
            }
        }
        return digests;
    }

    [[nodiscard]] std::vector<CodeGroup> code_of(const ArchList& archs) const {
        BuildSpec changed = core_;
        changed.groups[0].archs = archs;
        return predicted_binary(changed).groups;
    }

    // The cubin that every GPU would load in place of `target`, if its code is the same.
    [[nodiscard]] std::optional<Target> identical_fallback(const ArchList& with, const ArchList& without,
                                                           const Target& target) {
        std::optional<Target> fallback;
        for (const Gpu& gpu : tables_.gpus) {
            const GpuFit before = fit_gpu(code_of(with), gpu, tables_);
            const GpuFit after = fit_gpu(code_of(without), gpu, tables_);
            if (!std::ranges::contains(before.loads, target)) continue;
            if (after.grade != before.grade ||
                measured_.cubins[after.loads.at(0)] != measured_.cubins[target]) {
                return std::nullopt;
            }
            fallback = after.loads[0];
        }
        return fallback;
    }

    void drop_identical(Proposal& proposal) {
        for (const auto& [stage, targets] : core_.archs().stages) {
            for (const Target& target : targets) {
                if (target.kind != CodeKind::cubin ||
                    targets.contains({.kind = CodeKind::ptx, .arch = target.arch})) {
                    continue;
                }
                ArchList without = proposal.archs;
                without.stages[stage].erase(target);
                const bool ends_stage = without.stages[stage].empty();
                if (ends_stage) without.stages.erase(stage);
                const std::optional<Target> fallback = identical_fallback(proposal.archs, without, target);
                if (!fallback) continue;
                proposal.archs = without;
                proposal.seconds_saved += measured_.seconds[target.text()] +
                                          (ends_stage ? measured_.seconds["compute_" + stage.text()] : 0);
                proposal.bytes_saved += measured_.bytes[target];
                proposal.steps.push_back(
                    fmt::format("drop {}: its code is identical to {}, which runs on the same GPUs",
                                target.text(), fallback->text()));
            }
        }
    }

    Proposal propose(std::size_t most_changed) {
        Proposal proposal{.archs = core_.archs()};
        drop_identical(proposal);
        std::optional<Arch> base;
        const auto stages = proposal.archs.stages;
        for (const auto& [stage, targets] : stages) {
            const Target target{.arch = stage};
            const bool is_candidate = base && can_share(stage, targets);
            const Strings changed =
                is_candidate ? different_kernels(code_from(*base, target), measured_.cubins[target])
                             : Strings();
            if (!is_candidate || changed.size() > most_changed) {
                if (stage.suffix == ArchSuffix::plain) base = stage;
                continue;
            }
            proposal.archs.stages.erase(stage);
            proposal.archs.stages[*base].insert(target);
            proposal.seconds_saved += measured_.seconds["compute_" + stage.text()];
            if (!changed.empty()) proposal.changed_kernels[target.text()] = changed;
            proposal.steps.push_back(fmt::format(
                "make {} from compute_{}: {}", target.text(), base->text(),
                changed.empty() ? "no kernel changes"
                                : "the code of " + counted(changed.size(), "kernel") + " changes"));
        }
        return proposal;
    }

    const BuildSpec& core_;
    const CudaTables& tables_;
    const Sandbox& sandbox_;
    std::vector<KeptFile> units_;
    Measurements measured_;
};

std::optional<std::string> obstacle(const BuildSpec& core) {
    if (!core.cuda) return "it has no GPU code";
    if ((core.compiled() != nullptr && core.compiled()->rdc) || core.uses_clang() ||
        core.environment.uses_sccache)
        return "tuning needs plain nvcc, with no device link or launcher";
    return std::nullopt;
}

Advice tune_core(const BuildSpec& core, const Plan& plan, const BuildOptions& options, Engines& engines) {
    if (const std::optional<std::string> reason = obstacle(core))
        return {.core = core.id, .skipped = *reason};
    const ProjectSources sources = ProjectSources::of(plan, options.out);
    Sandbox sandbox(core, plan, sources, engines, options);
    if (!takes_calls(sandbox))
        return {.core = core.id, .skipped = "its compiler calls cannot be followed on this engine"};
    // A pool of its own: a stage that came from another cell would seem to take no time.
    DiskStore store(false);
    Pool pool(sources.root, options.jobs, store, false);
    const BuildOutput output = core_build(sandbox, sources, options)->run(pool);
    std::vector<KeptFile> files = kept_files(core, output);
    if (files.empty()) {
        return {.core = core.id,
                .skipped =
                    "tuning needs a file that nvcc compiles for exactly its `archs`, with no device link, "
                    "and it has none; try `force_archs: true`"};
    }
    return Tuner(core, plan.recipe.tables, sandbox, std::move(files)).advise(pool.account().ran);
}

}  // namespace

std::vector<Advice> tune_cores(const Plan& plan, const Strings& names, const BuildOptions& options,
                               Engines& engines) {
    BuildOptions tuning = options;
    tuning.use_cache = false;
    tuning.keeps_intermediates = true;
    std::map<std::string, std::string> tuned;
    return map_each(plan.select(names), [&](const BuildSpec* core) {
        // The cells of a matrix have the same kernels, and each would take a whole build.
        if (plan.recipe.matrix && core->cuda) {
            const auto [first, is_new] = tuned.emplace(core->name + " " + kernel_family(*core), core->id);
            if (!is_new)
                return Advice{.core = core->id,
                              .skipped = "its advice is that of a core with the same toolkit and `archs`: " +
                                         first->second};
        }
        return tune_core(*core, plan, tuning, engines);
    });
}

}  // namespace relctl
