#include <fmt/format.h>
#include <set>

#include "artifact/modules.hpp"
#include "base/paths.hpp"
#include "dependencies/derive.hpp"
#include "platform/tables.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule static_tls({
    .name = "static-tls",
    .topic = Topic::native_code,
    .finds = "Warns of a library that takes much of glibc's spare static thread-local storage. A module that "
             "needs "
             "more than glibc has is an error.",
    .why = "The import fails with `cannot allocate memory in static TLS block`.",
    .remedy = "Drop `-ftls-model=initial-exec`, or move the data to the heap.",
});

const Rule fast_math({
    .name = "fast-math",
    .topic = Topic::native_code,
    .finds = "Warns of a library that was linked with `crtfastmath.o`.",
    .why = "Once it is imported, all code in the process rounds subnormal numbers to zero.",
    .remedy = "Keep `-ffast-math` and `-Ofast` out of the link.",
});

const Rule openmp({
    .name = "openmp",
    .topic = Topic::native_code,
    .finds = "Warns of an OpenMP runtime of its own in a wheel that is loaded beside torch's.",
    .why =
        "Thread counts that are set for one do not reach the other, and the two compete for the processors.",
    .remedy = "Link `libgomp.so.1`, and leave it to torch.",
});

const Rule page_size({
    .name = "page-size",
    .topic = Topic::native_code,
    .finds = "An aarch64 binary that is aligned for pages smaller than 64 KiB.",
    .why = "It does not load on a kernel with such pages, as Grace Hopper systems have.",
    .remedy = "Link with `-z max-page-size=65536`.",
});

const Rule opened_library({
    .name = "opened-library",
    .topic = Topic::native_code,
    .finds =
        "A library that is shipped without another that it opens by name, such as NVRTC's builtins. Warns of "
        "code that opens one of NVIDIA's libraries by a name that their wheels do not have.",
    .why = "The import works, and the first call fails.",
    .remedy = "Ship both, and open a library by its versioned name.",
});

}  // namespace rule

namespace {

// glibc keeps about 1.7 KB for all the libraries that are loaded after a program has started.
constexpr std::uint64_t all_spare_tls = 2048;
constexpr std::uint64_t much_spare_tls = 512;
constexpr std::uint64_t largest_aarch64_page = 65536;

void check_effects(const CheckContext& context, const MemberFacts& binary, Findings& findings) {
    const ProcessEffects& effects = binary.elf->effects;
    if (context.machine == "aarch64" && effects.largest_page < largest_aarch64_page) {
        findings.error(rule::page_size, binary.name,
                       fmt::format("it is aligned for pages of {} bytes, and some aarch64 kernels have 65536",
                                   effects.largest_page),
                       "link with -Wl,-z,max-page-size=65536, and give patchelf --page-size 65536");
    }
    if (binary.elf->kind != ElfFacts::Kind::library) return;
    if (effects.static_tls > much_spare_tls) {
        // Any other library may be meant for LD_PRELOAD, which has no such limit.
        findings.add(error_if(effects.static_tls > all_spare_tls && is_module(binary)), rule::static_tls,
                     binary.name,
                     fmt::format("it takes {} bytes of static thread-local storage, and glibc spares about "
                                 "1700 for the whole process",
                                 effects.static_tls),
                     "build without -ftls-model=initial-exec");
    }
    if (effects.flushes_subnormals) {
        findings.warning(rule::fast_math, binary.name,
                         "loading it makes the whole process round subnormal numbers to zero",
                         "do not pass -ffast-math or -Ofast when linking");
    }
}

// Such as __cpu_model, aws_cpu_has_feature or av_get_cpu_flags.
bool asks_about_processor(const std::string& function) {
    return matches_any(
        {"__cpu_model", "*cpu*feature*", "*cpu*flags*", "*cpu*support*", "*cpuid*", "*cpuinfo*", "*has*avx*"},
        lower(function));
}

void check_instructions(const CheckContext& context, Findings& findings) {
    const std::vector<const MemberFacts*> binaries = context.binaries();
    // One binary may choose for the others, or Python code may choose by their names.
    const bool chooses = std::ranges::any_of(binaries, [&](const MemberFacts* binary) {
        return (binary->elf->effects.asks_for_features && !context.is_vendored(binary->name)) ||
               matches_any({"*avx*", "*sse[0-9]*", "*haswell*", "*x86?64?v[234]*"}, lower(binary->name));
    });
    for (const MemberFacts* binary : binaries) {
        const ElfFacts& elf = *binary->elf;
        if (chooses || context.expected.cpu_level >= 3 || !elf.effects.has_avx ||
            elf.has_indirect_functions || elf.isa_level > 1 ||
            std::ranges::any_of(elf.imports, asks_about_processor)) {
            continue;
        }
        findings.warning(
            rule::isa_level, binary->name,
            "it has AVX instructions, and does not seem to check that the processor supports them",
            "build without -march=native, and choose faster code at run time");
    }
}

void check_openmp(const CheckContext& context, Findings& findings) {
    const std::optional<DeclaredRequirement> torch = requirement_for(context.requirements, "torch");
    std::set<std::string> told;
    for (const MemberFacts* binary : context.binaries()) {
        for (const Dependency& each : context.dependencies_of(*binary)) {
            // Under torch's own name, the copy that is loaded first serves both.
            const bool is_second = each.found != nullptr && each.name != "libgomp.so.1" &&
                                   matches_any({"libgomp[-.]*", "libomp[-.]*", "libiomp5*"}, each.name);
            if (!is_second) continue;
            const bool loads_torch = (torch && !torch->is_optional) || uses_torch(*binary->elf);
            if (!loads_torch || !told.insert(each.name).second) continue;
            findings.warning(rule::openmp, each.found->name,
                             "it is a second OpenMP runtime, beside the one that torch loads",
                             "leave libgomp.so.1 to torch, as `relctl repair` does");
        }
    }
}

void check_opened_libraries(const CheckContext& context, const MemberFacts& binary, Findings& findings) {
    const std::string own_name = without_vendor_hash(base_name(binary.name));
    const Strings& named = binary.elf->effects.named_libraries;
    for (const std::string& glob : companions_of(own_name)) {
        const bool is_inside = std::ranges::any_of(context.artifact.members, [&](const MemberFacts& member) {
            return member.elf && matches_glob(glob, base_name(member.name));
        });
        if (is_inside || !context.is_wheel()) continue;
        findings.error(rule::opened_library, binary.name,
                       fmt::format("it opens {} by name, which is not in the wheel", glob),
                       "put that library beside it under its own name, as `relctl repair` does, or require "
                       "NVIDIA's wheel instead");
    }
    const bool uses_wheels = std::ranges::any_of(context.requirements, [](const auto& each) {
        return each.key.starts_with("nvidia_") || each.key == "torch";
    });
    if (!uses_wheels || supplier_of(own_name) == Supplier::toolkit ||
        !std::ranges::binary_search(binary.elf->imports, "dlopen"))
        return;
    for (const std::string& name : named) {
        const auto is_versioned = [&](const std::string& other) {
            return other != name && other.starts_with(name);
        };
        if (!name.ends_with(".so") || nvidia_folders(name).empty() ||
            std::ranges::any_of(named, is_versioned) ||
            std::ranges::any_of(binary.elf->needed, is_versioned)) {
            continue;
        }
        findings.warning(
            rule::opened_library, binary.name,
            fmt::format("it seems to open {}, a name that only a toolkit on the system has", name),
            "open it by its versioned name, which is the one in NVIDIA's wheel");
    }
}

}  // namespace

void check_process(const CheckContext& context, Findings& findings) {
    for (const MemberFacts* binary : context.binaries()) {
        check_effects(context, *binary, findings);
        check_opened_libraries(context, *binary, findings);
    }
    check_instructions(context, findings);
    check_openmp(context, findings);
}

}  // namespace relctl
