#include <fmt/format.h>

#include "base/lists.hpp"
#include "cuda/catalog.hpp"
#include "policy/rules.hpp"

namespace relctl {
namespace {

void check_unknown_code(const MemberFacts& binary, const CudaTables& tables, Findings& findings) {
    const GpuCode& gpu = binary.elf->gpu;
    Strings unknown = map_each(
        gpu.unknown_kinds, [](const auto& kind) { return fmt::format("entries of kind {}", kind.first); });
    for (const CodeGroup& group : gpu.groups) {
        for (const Code& code : group.code) {
            if (!is_known_arch(tables, code.target.arch)) unknown.push_back(code.target.text());
            if (!code.ptx_isa.empty() && toolkit_of_ptx(tables, code.ptx_isa) == nullptr) {
                unknown.push_back("PTX ISA " + code.ptx_isa.text());
            }
        }
    }
    sort_unique(unknown);
    if (unknown.empty()) return;
    findings.warning(
        "unknown-gpu-code", binary.name,
        fmt::format("it holds {}, which relctl does not know and counts as no code", join_some(unknown, 6)),
        "upgrade relctl, or describe the toolkit under `tables` in a recipe");
}

void check_ptx(const MemberFacts& binary, Findings& findings) {
    std::vector<Target> ptx;
    int newest = 0;
    for (const Target& target : binary.elf->gpu.kernel_targets()) {
        if (target.kind == CodeKind::ptx) ptx.push_back(target);
        newest = std::max(newest, target.arch.number);
    }
    const Target wanted{.kind = CodeKind::ptx, .arch = {.number = newest}};
    if (newest == 0 || ptx == std::vector{wanted}) return;
    findings.warning("ptx-count", binary.name,
                     ptx.empty()
                         ? "it has no PTX, so it will not run on later GPUs"
                         : fmt::format("its PTX is {}, not just {}", join(target_names(ptx)), wanted.text()),
                     fmt::format("keep one plain PTX, for the newest target: {}+PTX", wanted.arch.dotted()));
}

void check_advisories(const MemberFacts& binary, const Version& compiler, const CudaTables& tables,
                      Findings& findings) {
    for (const Advisory& advisory : tables.advisories) {
        const std::optional<Target> faulty = Target::parse(advisory.arch);
        if (!faulty || !has(advisory.compilers, compiler)) continue;
        for (const Target& target : binary.elf->gpu.kernel_targets()) {
            const bool affected = target.kind == faulty->kind && target.arch.number == faulty->arch.number &&
                                  (faulty->arch.variant == Variant::plain || target == *faulty);
            if (!affected) continue;
            findings.warning("compiler-advisory", binary.name,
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
        if (!has(targets, denial.target) || applies == false) continue;
        findings.add(
            error_if(applies.has_value()), "arch-denied", binary.name,
            denial_message(denial, targets, expected.tables) +
                (applies ? "" : ". The binary does not record enough of its compiler's version to be sure"),
            "remove the target from the arch list, or change the compiler");
    }
}

Subject subject_of(const Case& subject, const MemberFacts& binary) {
    const CoreExpectation* core = subject.expected.core_of(binary.name);
    Subject result{.name = binary.name,
                   .core = core != nullptr ? core->id : binary.name,
                   .groups = binary.elf->gpu.groups,
                   .promise = core != nullptr ? core->promise : subject.expected.promise,
                   .required = core != nullptr ? core->required : !subject.expected.has_recipe};
    if (core != nullptr) result.groups = core->without_special(result.groups);
    return result;
}

}  // namespace

void check_gpu_code(const Case& subject, Findings& findings) {
    const Expectations& expected = subject.expected;
    std::vector<Subject> subjects;
    for (const MemberFacts* binary : subject.artifact.binaries()) {
        check_unknown_code(*binary, expected.tables, findings);
        if (!binary->has_kernels()) continue;
        const Version compiler = compiler_of_member(subject, *binary);
        check_ptx(*binary, findings);
        check_advisories(*binary, compiler, expected.tables, findings);
        check_denials(*binary, compiler, expected, findings);
        if (Subject judged = subject_of(subject, *binary); !judged.groups.empty()) {
            subjects.push_back(std::move(judged));
        }
    }
    if (subjects.empty() && !expected.has_recipe && !expected.promise.gpus.empty()) {
        findings.warning("gpu-coverage", "", "GPUs are promised, but no binary holds a kernel",
                         "code that is compiled at run time cannot be proven here");
    }
    append(subjects, expected.other_cores);
    for (const Breach& breach : broken_promises(subjects, expected.tables)) {
        findings.error("gpu-coverage", breach.subject, breach.message, breach.hint);
    }
}

}  // namespace relctl
