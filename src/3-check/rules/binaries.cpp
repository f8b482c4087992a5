#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule driver_library({
    .name = "driver-library",
    .topic = Topic::native_code,
    .finds = "A copy of the NVIDIA driver.",
    .why = "It works only with its own kernel module.",
    .remedy = "Leave it out of the wheel.",
});

const Rule exec_stack({
    .name = "exec-stack",
    .topic = Topic::native_code,
    .finds = "A library that asks for an executable stack.",
    .why = "glibc 2.41 and later refuse to load it.",
    .remedy = "Link with `-z noexecstack`.",
});

const Rule isa_level({
    .name = "isa-level",
    .topic = Topic::native_code,
    .finds =
        "A stated need for x86-64-v2 or above, a core that was compiled with `-march=native`, or a crash on "
        "the oldest processor. Warns of AVX code in a wheel that shows no sign of "
        "choosing it at run time.",
    .why = "Older processors get the wheel too.",
    .remedy = "Drop `-march`, and choose faster code at run time.",
});

const Rule elf_damaged({
    .name = "elf-damaged",
    .topic = Topic::native_code,
    .finds = "A cut-off file, misaligned segments, broken tables or fat binaries, or a dynamic table that "
             "tools and the loader would read differently.",
    .why = "The loader fails or crashes.",
    .remedy = "Build it again, and patch it only once.",
});

const Rule static_libstdcxx({
    .name = "static-libstdcxx",
    .topic = Topic::native_code,
    .finds = "Warns of a static libstdc++ that is exported.",
    .why = "It can clash with the one that torch loads.",
    .remedy = "Link with `--exclude-libs,ALL`.",
});

const Rule debug_info({
    .name = "debug-info",
    .topic = Topic::native_code,
    .finds = "Warns of a megabyte of debug information, or more.",
    .why = "Every user downloads it.",
    .remedy = "Strip the binary.",
});

const Rule duplicate_library({
    .name = "duplicate-library",
    .topic = Topic::native_code,
    .finds = "Warns of two binaries with the same content.",
    .why = "Every user downloads both.",
    .remedy = "Ship one, under the name that is needed.",
});

const Rule exec_bit({
    .name = "exec-bit",
    .topic = Topic::native_code,
    .finds = "Warns of a program that is not marked executable.",
    .why = "It cannot be run once it is installed.",
    .remedy = "Restore its mode before packing.",
});

}  // namespace rule

namespace {

// Code and data more than 2 GiB apart cannot be linked on x86-64.
constexpr std::uint64_t near_link_limit = gibibyte * 3 / 2;

constexpr std::uint64_t noticeable_bytes = 1'000'000;

bool is_driver(const MemberFacts& member, const Dependencies& dependencies) {
    const auto named_so = [](const std::string& name) {
        return supplier_of(without_vendor_hash(name)) == Supplier::driver;
    };
    if (!named_so(base_name(member.name)) && !named_so(member.elf->soname)) return false;
    // A stub to link against is harmless, until a search path leads to it.
    return base_name(folder_of(member.name)) != "stubs" ||
           std::ranges::any_of(dependencies, [&](const auto& user) {
               return std::ranges::contains(map_each(user.second, std::mem_fn(&Dependency::found)), &member);
           });
}

void check_loading(const MemberFacts& member, int cpu_level, Findings& findings) {
    const ElfFacts& elf = *member.elf;
    if (elf.executable_stack) {
        findings.add(
            error_if(elf.kind == ElfFacts::Kind::library), rule::exec_stack, member.name,
            "it asks for an executable stack, and glibc 2.41 and later refuse to load such a library",
            "link with -Wl,-z,noexecstack");
    }
    if (std::cmp_greater(elf.isa_level, cpu_level)) {
        findings.error(
            rule::isa_level, member.name,
            fmt::format("it needs x86-64-v{}, and the tag promises {} processor", elf.isa_level,
                        cpu_level > 1 ? fmt::format("every x86-64-v{}", cpu_level) : "every x86-64"),
            "build without -march, and choose faster code at run time");
    }
    if (elf.exports_libstdcxx && !base_name(member.name).contains("c++")) {
        findings.warning(
            rule::static_libstdcxx, member.name,
            "it exports a static copy of libstdc++, which can clash with the one that torch loads",
            "link with -Wl,--exclude-libs,ALL");
    }
}

void check_weight(const MemberFacts& member, Findings& findings) {
    const ElfFacts& elf = *member.elf;
    if (elf.debug_bytes >= noticeable_bytes) {
        findings
            .warning(rule::debug_info, member.name,
                     fmt::format("it carries {} of debug information", format_size(elf.debug_bytes)),
                     "strip it, or link with -s; in a recipe, `debug: split` does that")
            .cause = "unstripped";
    }
    if (member.size - std::min(member.size, elf.debug_bytes) < near_link_limit) return;
    const Strings shares = map_each(elf.gpu.images, [](const auto& image) {
        return image.first.text() + " " + format_size(image.second.bytes);
    });
    findings.warning(rule::size_limit, member.name,
                     fmt::format("it is {}, and linking fails near 2 GiB{}", format_size(member.size),
                                 shares.empty() ? "" : ": " + join(shares)),
                     "drop targets, compress the GPU code, or split the library");
}

}  // namespace

void check_binaries(const CheckContext& context, Findings& findings) {
    const bool is_wheel = context.artifact.kind == ArtifactKind::wheel;
    std::map<std::string, std::string> first_with_content;
    for (const MemberFacts& member : context.artifact.members) {
        if (!member.elf || !member.elf->is_native()) continue;
        if (!member.elf->damage.empty()) {
            findings.error(rule::elf_damaged, member.name, member.elf->damage.message,
                           member.elf->damage.hint(
                               "build it again; if it was patched, strip it first and patch it once"));
            continue;
        }
        if (is_driver(member, context.dependencies)) {
            findings.error(rule::driver_library, member.name,
                           "it is part of the NVIDIA driver, and works only with its own kernel module",
                           "leave it out: `relctl repair` never vendors it, and auditwheel takes --exclude "
                           "libcuda.so.1");
        }
        check_loading(member, context.cpu_level(), findings);
        check_weight(member, findings);
        if (is_wheel && member.elf->kind == ElfFacts::Kind::program && !member.executable &&
            !base_name(member.name).contains(".so")) {
            findings.warning(rule::exec_bit, member.name, "it is a program, but is not marked executable",
                             "restore its mode before packing");
        }
        if (const auto [first, is_new] = first_with_content.emplace(member.sha256, member.name); !is_new) {
            findings
                .warning(rule::duplicate_library, member.name,
                         fmt::format("it is a copy of {} ({})", first->second, format_size(member.size)),
                         "ship one, under the name that is needed; wheels turn symbolic links into copies")
                .cause = "copies";
        }
    }
}

}  // namespace relctl
