#include <algorithm>
#include <fmt/format.h>
#include <set>

#include "artifact/limits.hpp"
#include "base/error.hpp"
#include "base/paths.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule symlink({
    .name = "symlink",
    .topic = Topic::archive,
    .finds = "Warns of a symbolic link in a wheel. One that a binary needs is an error.",
    .why = "Installers turn it into a text file.",
    .remedy = "Ship one real file.",
});

const Rule zip_structure({
    .name = "zip-structure",
    .topic = Topic::archive,
    .finds = "Data descriptors, other methods than stored and deflate, repeated or escaping names, records "
             "that disagree, stray bytes, comments, bad ZIP64 or damaged data.",
    .why = "PyPI refuses them, though pip may not.",
    .remedy = "Pack the wheel again.",
});

const Rule size_limit({
    .name = "size-limit",
    .topic = Topic::archive,
    .finds = "A file or core over its limit, or a wheel that unpacks to over 64 MiB at a ratio above 50. "
             "Warns of a library above 1.5 GiB.",
    .why = "The upload fails, and linking fails near 2 GiB.",
    .remedy = "`relctl inspect` shows where the bytes go, and `relctl tune` which targets can go.",
});

}  // namespace rule

namespace {

void report_damage(const std::string& member, const Damage& damage, Findings& findings) {
    if (damage.empty()) return;
    findings.error(rule::zip_structure, member, damage.message, damage.hint("build or copy the file again"))
        .is_waivable = false;
}

// A flaw that one tool gave to every member is reported once.
void check_flaws(const CheckContext& context, Findings& findings) {
    std::map<std::string, std::vector<const ZipFlaw*>> alike;
    for (const ZipFlaw& flaw : context.artifact.flaws) {
        if (context.for_pypi() || !flaw.only_pypi_minds) alike[flaw.message].push_back(&flaw);
    }
    for (const auto& [message, flaws] : alike) {
        const std::string others = flaws.size() > 1 ? fmt::format(" (and {} like it)", flaws.size() - 1) : "";
        findings.error(rule::zip_structure, flaws[0]->member, message + others + ", which PyPI refuses",
                       std::string("pack it again with `wheel pack`") +
                           (flaws[0]->only_pypi_minds ? ", or with `relctl repair`" : ""));
    }
}

std::string name_flaw(const std::string& name) {
    if (name.size() > 4096) return "its name is longer than any system allows";
    if (has_control_character(name)) return "its name holds a control character";
    if (!is_utf8(name)) return "its name is not UTF-8";
    const bool has_drive = name.size() > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\');
    const std::string slashed = replace_all(name, "\\", "/");
    if (name.empty() || has_drive || slashed.starts_with('/') ||
        std::ranges::contains(split(slashed, "/"), "..")) {
        return "it would be unpacked outside its folder";
    }
    return {};
}

// Whether an installer could not put the member in its place.
std::string place_flaw(const MemberFacts& member, const std::map<std::string, const MemberFacts*>& places) {
    const auto [top, rest] = split_once(member.name, "/");
    if (top.ends_with(".data") && !rest.empty() &&
        (!rest.contains('/') ||
         !std::ranges::contains(Strings{"purelib", "platlib", "scripts", "headers", "data"},
                                split_once(rest, "/").first))) {
        return "it is in the .data folder, but not under purelib, platlib, headers, scripts or data";
    }
    for (std::string place = normal_path(installed_path(member.name)); !place.empty();
         place = folder_of(place)) {
        const auto taken = places.find(place);
        if (taken != places.end() && taken->second->name != member.name) {
            return "its place is taken by " + taken->second->name;
        }
    }
    return {};
}

void check_members(const ArtifactFacts& artifact, Findings& findings) {
    std::set<std::string> needed;
    std::set<std::string>
        loaded;  // Python code may open the real file first, which then answers to its soname.
    const bool opens_libraries = artifact.loading().opens_libraries;
    for (const MemberFacts* binary : artifact.binaries()) {
        needed.insert(binary->elf->needed.begin(), binary->elf->needed.end());
        if (opens_libraries) loaded.insert(binary->elf->soname);
    }
    std::map<std::string, const MemberFacts*> places;
    for (const MemberFacts& member : artifact.members) {
        places.emplace(normal_path(installed_path(member.name)), &member);
    }
    for (const MemberFacts& member : artifact.members) {
        if (const std::string flaw = name_flaw(member.name); !flaw.empty()) {
            findings.error(rule::zip_structure, member.name, flaw, "rename it").is_waivable = false;
        } else if (const std::string clash = place_flaw(member, places); !clash.empty()) {
            findings.error(rule::zip_structure, member.name, clash, "move or remove it");
        }
        report_damage(member.name, member.damage, findings);
        if (member.symlink && artifact.kind == ArtifactKind::wheel) {
            findings.add(
                error_if(needed.contains(base_name(member.name)) && !loaded.contains(base_name(member.name))),
                rule::symlink, member.name, "it is a symbolic link, which installers turn into a text file",
                "ship one real file, under the name that is needed");
        }
    }
}

void check_size(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& artifact = context.artifact;
    const std::optional<std::uint64_t>& chosen = context.expected.wheel_limit;
    const std::uint64_t limit = chosen.value_or(context.for_pypi() ? pypi_size_limit : UINT64_MAX);
    if (artifact.size > limit) {
        findings.error(rule::size_limit, "",
                       fmt::format("the file is {} ({} bytes); {} is {} bytes", format_size(artifact.size),
                                   artifact.size, chosen ? "the limit" : "PyPI's limit", limit),
                       "`relctl inspect` shows where the bytes go; if the limit was raised, " +
                           context.expected.how_to_set("limits.wheel", "--max-size"));
    }
    if (context.for_pypi() && artifact.kind == ArtifactKind::wheel &&
        exceeds_pypi_ratio(artifact.size, artifact.unpacked_size)) {
        findings.error(rule::size_limit, "",
                       fmt::format("it unpacks to {}, over 50 times its size, which PyPI refuses",
                                   format_size(artifact.unpacked_size)),
                       "leave out the padding or the generated data, or store it uncompressed");
    }
}

}  // namespace

void check_archive(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& artifact = context.artifact;
    report_damage("", artifact.unreadable, findings);
    check_flaws(context, findings);
    check_members(artifact, findings);
    check_size(context, findings);
}

}  // namespace relctl
