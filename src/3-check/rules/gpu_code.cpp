#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/catalog.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule gpu_coverage({
    .name = "gpu-coverage",
    .topic = Topic::gpu_code,
    .finds = "A promised GPU at grade D or F, or one that needs a newer driver than was promised. A wheel "
             "with no kernel at all, unless it compiles at run time or leaves the work to a library. With no "
             "promise, "
             "warns of kernels that [only trap or return](gpus.md#kernels-that-do-nothing) on a GPU that "
             "they were compiled for.",
    .why = "Its users get `no kernel image is available`.",
    .remedy = "Add the target that the finding's hint names.",
});

const Rule arch_denied({
    .name = "arch-denied",
    .topic = Topic::gpu_code,
    .finds = "A target that the recipe's `deny` matches.",
    .why = "You know that it computes wrongly.",
    .remedy = "Drop the target, or change the compiler.",
});

const Rule ptx_count({
    .name = "ptx-count",
    .topic = Topic::gpu_code,
    .finds = "Warns unless there is exactly one plain PTX, for the newest target.",
    .why = "With none, later GPUs cannot run the code. More than one wastes bytes.",
    .remedy = "Put `+PTX` on the newest target alone.",
});

const Rule compiler_advisory({
    .name = "compiler-advisory",
    .topic = Topic::gpu_code,
    .finds = "Warns of a compiler and a target with reports of wrong code.",
    .why = "Kernels may give wrong results, with no error.",
    .remedy = "Run `relctl verify` on that GPU, or change the compiler.",
});

const Rule unknown_gpu_code({
    .name = "unknown-gpu-code",
    .topic = Topic::gpu_code,
    .finds = "Warns of an unknown arch, PTX version or kind of entry.",
    .why = "It counts as no code, so grades may be too low.",
    .remedy = "Upgrade relctl, or describe the toolkit under `tables`.",
});

}  // namespace rule

namespace {

void check_unknown_code(const MemberFacts& binary, const CudaTables& tables, Findings& findings) {
    const GpuCode& gpu = binary.elf->gpu;
    Strings unknown = map_each(
        gpu.unknown_kinds, [](const auto& kind) { return fmt::format("entries of kind {}", kind.first); });
    for (const CodeGroup& group : gpu.groups) {
        for (const Code& code : group.code) {
            if (!is_known_code({.target = code.target}, tables)) unknown.push_back(code.target.text());
            if (!code.ptx_isa.empty() && toolkit_of_ptx(tables, code.ptx_isa) == nullptr) {
                unknown.push_back("PTX ISA " + code.ptx_isa.text());
            }
        }
    }
    sort_unique(unknown);
    if (unknown.empty()) return;
    findings.warning(
        rule::unknown_gpu_code, binary.name,
        fmt::format("it holds {}, which relctl does not know and counts as no code", join_some(unknown, 6)),
        "upgrade relctl, or describe the toolkit under `tables` in a recipe");
}

void check_ptx(const MemberFacts& binary, Findings& findings) {
    std::vector<Target> ptx;
    int newest = 0;
    for (const Target& target : binary.elf->gpu.cuda_targets()) {
        if (target.kind == CodeKind::ptx) ptx.push_back(target);
        newest = std::max(newest, target.arch.number);
    }
    const Target wanted{.kind = CodeKind::ptx, .arch = {.number = newest}};
    if (newest == 0 || ptx == std::vector{wanted}) return;
    findings
        .warning(rule::ptx_count, binary.name,
                 ptx.empty()
                     ? "it has no PTX, so it will not run on later GPUs"
                     : fmt::format("its PTX is {}, not just {}", join(target_names(ptx)), wanted.text()),
                 fmt::format("keep one plain PTX, for the newest target: {}+PTX", wanted.arch.dotted()))
        .cause = ptx.empty() ? "no PTX" : "other PTX";
}

void check_advisories(const MemberFacts& binary, const Version& compiler, const CudaTables& tables,
                      Findings& findings) {
    for (const Advisory& advisory : tables.advisories) {
        const std::optional<Target> faulty = Target::parse(advisory.arch);
        if (!faulty || !std::ranges::contains(advisory.compilers, compiler)) continue;
        for (const Target& target : binary.elf->gpu.kernel_targets()) {
            const bool affected = target.kind == faulty->kind && target.arch.number == faulty->arch.number &&
                                  (faulty->arch.suffix == ArchSuffix::plain || target == *faulty);
            if (!affected) continue;
            findings.warning(rule::compiler_advisory, binary.name,
                             fmt::format("nvcc {} is reported to make wrong {} code for some kernels ({})",
                                         compiler.text(), advisory.arch, advisory.report),
                             "test on that GPU with `relctl verify`, or change the compiler");
        }
    }
}

void check_denials(const MemberFacts& binary, const Version& compiler, const Expectations& expected,
                   Findings& findings) {
    const std::vector<Target> targets = binary.elf->gpu.kernel_targets();
    for (const Denial& denial : expected.denials) {
        const std::optional<bool> applies = denial.cuda.holds_for(compiler);
        if (!std::ranges::contains(targets, denial.target) || applies == false) continue;
        findings.add(
            error_if(applies.has_value()), rule::arch_denied, binary.name,
            denial_message(denial, targets, expected.tables) +
                (applies ? "" : ". The binary does not record enough of its compiler's version to be sure"),
            "remove the target from the arch list, or change the compiler");
    }
}

// With no promise, what the binary was compiled for stands for one.
void check_hollow_kernels(const GpuBinary& binary, const CudaTables& tables, Findings& findings) {
    for (const Gpu& gpu : binary.promise.gpus) {
        const Strings names = kernel_names(fit_gpu(binary.groups, gpu, tables).passed_over);
        if (names.empty()) continue;
        findings.unproven.push_back(
            {fmt::format("that {} launches only kernels that work on the GPU", binary.name),
             fmt::format("on {}, it has no working body for {}, such as {}", gpu_title(gpu),
                         counted(names.size(), "kernel"), names[0].substr(0, 100))});
    }
    if (!binary.promise.gpus.empty()) return;
    for (const Gpu& gpu : tables.gpus) {
        const GpuFit fit = fit_gpu(binary.groups, gpu, tables);
        if (fit.hollow.empty() ||
            pick_code(fit.hollow[0]->code, gpu, tables)->target.arch.number != gpu.capability)
            continue;
        findings.warning(
            rule::gpu_coverage, binary.name,
            fmt::format("it was compiled for {}, but {}", gpu_title(gpu), describe_hollow(fit, gpu, tables)),
            hollow_hint(gpu, tables));
        return;
    }
}

GpuBinary gpu_binary_of(const CheckContext& context, const MemberFacts& binary) {
    const CoreExpectation* core = context.expected.core_of(binary.name);
    GpuBinary result{.name = binary.name,
                     .core = core != nullptr ? core->id : binary.name,
                     .groups = binary.elf->gpu.groups,
                     .promise = core != nullptr ? core->promise : context.expected.promise,
                     .required = core != nullptr ? core->required : !context.expected.has_recipe};
    if (core != nullptr) result.groups = core->without_special(result.groups);
    return result;
}

}  // namespace

void check_gpu_code(const CheckContext& context, Findings& findings) {
    const Expectations& expected = context.expected;
    std::vector<GpuBinary> gpu_binaries;
    for (const MemberFacts* binary : context.artifact.binaries()) {
        check_unknown_code(*binary, expected.tables, findings);
        if (!binary->has_kernels()) continue;
        const Version compiler = compiler_of_member(context, *binary);
        check_ptx(*binary, findings);
        check_advisories(*binary, compiler, expected.tables, findings);
        check_denials(*binary, compiler, expected, findings);
        if (GpuBinary judged = gpu_binary_of(context, *binary); !judged.groups.empty()) {
            check_hollow_kernels(judged, expected.tables, findings);
            gpu_binaries.push_back(std::move(judged));
        }
    }
    check_kernels_exist(context, gpu_binaries, findings);
    std::ranges::copy_if(expected.predicted_cores, std::back_inserter(gpu_binaries),
                         [&](const GpuBinary& other) {
                             return !std::ranges::contains(expected.cores, other.core, &CoreExpectation::id);
                         });
    for (const BrokenPromise& broken : broken_promises(gpu_binaries, expected.tables)) {
        findings.error(rule::gpu_coverage, broken.binary, broken.message, broken.hint).gpu = broken.gpu;
    }
}

}  // namespace relctl
