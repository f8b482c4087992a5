// What can be wrong with one ELF file, whatever else is beside it.
#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "policy/rules.hpp"

namespace relctl {
namespace {

// Code and data more than 2 GiB apart cannot be linked on x86-64.
constexpr std::uint64_t near_link_limit = gibibyte * 3 / 2;

bool is_driver(const MemberFacts& member, const Dependencies& dependencies) {
    const auto named_so = [](const std::string& name) {
        return supplier_of(without_vendor_hash(name)) == Supplier::driver;
    };
    if (!named_so(base_name(member.name)) && !named_so(member.elf->soname)) return false;
    // A stub to link against is harmless, until a search path leads to it.
    return base_name(folder_of(member.name)) != "stubs" ||
           std::ranges::any_of(dependencies, [&](const auto& user) {
               return has(map_each(user.second, std::mem_fn(&Dependency::found)), &member);
           });
}

void check_loading(const MemberFacts& member, Findings& findings) {
    const ElfFacts& elf = *member.elf;
    if (elf.executable_stack) {
        findings.add(
            error_if(elf.kind == ElfFacts::Kind::library), "exec-stack", member.name,
            "it asks for an executable stack, and glibc 2.41 and later refuse to load such a library",
            "link with -Wl,-z,noexecstack");
    }
    if (elf.isa_level > 1) {
        findings.error(
            "isa-level", member.name,
            fmt::format("it needs x86-64-v{}, and the tag promises every x86-64 processor", elf.isa_level),
            "build without -march, and choose faster code at run time");
    }
    if (elf.exports_libstdcxx && !contains(base_name(member.name), "c++")) {
        findings.warning(
            "static-libstdcxx", member.name,
            "it exports a static copy of libstdc++, which can clash with the one that torch loads",
            "link with -Wl,--exclude-libs,ALL");
    }
}

void check_weight(const MemberFacts& member, Findings& findings) {
    const ElfFacts& elf = *member.elf;
    if (elf.debug_bytes > 0) {
        findings.warning("debug-info", member.name,
                         fmt::format("it carries {} of debug information", format_size(elf.debug_bytes)),
                         "strip it, or link with -s");
    }
    if (member.size - std::min(member.size, elf.debug_bytes) < near_link_limit) return;
    const Strings shares = map_each(elf.gpu.images, [](const auto& image) {
        return image.first.text() + " " + format_size(image.second.bytes);
    });
    findings.warning("size-limit", member.name,
                     fmt::format("it is {}, and linking fails near 2 GiB{}", format_size(member.size),
                                 shares.empty() ? "" : ": " + join(shares)),
                     "drop targets, compress the GPU code, or split the library");
}

}  // namespace

void check_binaries(const Case& subject, Findings& findings) {
    const bool is_wheel = subject.artifact.kind == ArtifactKind::wheel;
    std::map<std::string, std::string> first_with_content;
    for (const MemberFacts& member : subject.artifact.members) {
        if (!member.elf || !member.elf->is_native()) continue;
        if (!member.elf->damage.empty()) {
            findings.error("elf-damaged", member.name, member.elf->damage.message,
                           member.elf->damage.hint(
                               "build it again; if it was patched, strip it first and patch it once"));
            continue;
        }
        if (is_driver(member, subject.dependencies)) {
            findings.error("driver-library", member.name,
                           "it is part of the NVIDIA driver, and works only with its own kernel module",
                           "leave it out: `relctl repair` never vendors it, and auditwheel takes --exclude "
                           "libcuda.so.1");
        }
        check_loading(member, findings);
        check_weight(member, findings);
        if (is_wheel && member.elf->kind == ElfFacts::Kind::program && !member.executable &&
            !contains(base_name(member.name), ".so")) {
            findings.warning("exec-bit", member.name, "it is a program, but is not marked executable",
                             "restore its mode before packing");
        }
        if (const auto [first, is_new] = first_with_content.emplace(member.sha256, member.name); !is_new) {
            findings.warning(
                "duplicate-library", member.name,
                fmt::format("it is a copy of {} ({})", first->second, format_size(member.size)),
                "ship one, under the name that is needed; wheels turn symbolic links into copies");
        }
    }
}

}  // namespace relctl
