#include <fmt/format.h>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "policy/rules.hpp"
#include "wheel/metadata.hpp"

namespace relctl {
namespace {

constexpr const char* repack_hint = "pack it again with `wheel pack`, or with `relctl repair`";
constexpr const char* record_hint = "write RECORD again after every change to the wheel: `wheel pack` does";

// A flaw that one tool gave to every member is reported once.
void check_flaws(const Case& subject, Findings& findings) {
    std::map<std::string, Strings> members_by_flaw;
    for (const ZipFlaw& flaw : subject.artifact.flaws) {
        if (subject.for_pypi() || !flaw.only_pypi_minds) members_by_flaw[flaw.message].push_back(flaw.member);
    }
    for (const auto& [message, members] : members_by_flaw) {
        const std::string others =
            members.size() > 1 ? fmt::format(" (and {} like it)", members.size() - 1) : "";
        findings.error("zip-structure", members[0], message + others + ", which PyPI refuses", repack_hint);
    }
}

std::string name_flaw(const std::string& name) {
    if (name.size() > 4096) return "its name is longer than any system allows";
    if (has_control_character(name)) return "its name holds a control character";
    if (!is_utf8(name)) return "its name is not UTF-8";
    const bool has_drive = name.size() > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\');
    const std::string slashed = replace_all(name, "\\", "/");
    if (name.empty() || has_drive || slashed.starts_with('/') || has(split(slashed, "/"), "..")) {
        return "it would be unpacked outside its folder";
    }
    return {};
}

// Whether an installer could not put the member in its place.
std::string place_flaw(const MemberFacts& member, const std::map<std::string, const MemberFacts*>& places) {
    const auto [top, rest] = cut(member.name, "/");
    if (top.ends_with(".data") && !rest.empty() &&
        (!contains(rest, "/") ||
         !has(Strings{"purelib", "platlib", "scripts", "headers", "data"}, cut(rest, "/").first))) {
        return "it is in none of the .data folder's schemes";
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
    std::map<std::string, const MemberFacts*> places;
    for (const MemberFacts& member : artifact.members) {
        places.emplace(normal_path(installed_path(member.name)), &member);
    }
    for (const MemberFacts& member : artifact.members) {
        if (const std::string flaw = name_flaw(member.name); !flaw.empty()) {
            findings.error("zip-structure", member.name, flaw, "rename it").waivable = false;
        } else if (const std::string clash = place_flaw(member, places); !clash.empty()) {
            findings.error("zip-structure", member.name, clash, "move or remove it");
        }
        if (!member.damage.empty()) {
            findings.error("zip-structure", member.name, member.damage, "build or copy the file again")
                .waivable = false;
        }
        if (member.symlink && artifact.kind == ArtifactKind::wheel) {
            findings.warning("symlink", member.name,
                             "it is a symbolic link, which installers turn into a text file",
                             "ship one real file, under the name that is needed");
        }
    }
}

void check_size(const Case& subject, Findings& findings) {
    const ArtifactFacts& artifact = subject.artifact;
    const std::optional<std::uint64_t>& chosen = subject.expected.wheel_limit;
    const std::uint64_t limit = chosen.value_or(subject.for_pypi() ? pypi_size_limit : UINT64_MAX);
    if (artifact.size > limit) {
        findings.error("size-limit", "",
                       fmt::format("the file is {} ({} bytes); {} is {} bytes", format_size(artifact.size),
                                   artifact.size, chosen ? "the limit" : "PyPI's limit", limit),
                       "`relctl inspect` shows where the bytes go; if the limit was raised, say so with "
                       "--max-size or limits.wheel");
    }
    if (subject.for_pypi() && artifact.kind == ArtifactKind::wheel &&
        exceeds_pypi_ratio(artifact.size, artifact.unpacked_size)) {
        findings.error("size-limit", "",
                       fmt::format("it unpacks to {}, over 50 times its size, which PyPI refuses",
                                   format_size(artifact.unpacked_size)),
                       "leave out the padding or the generated data, or store it uncompressed");
    }
}

void check_row(const RecordRow& row, const MemberFacts& member, Findings& findings) {
    const auto [algorithm, digest] = cut(row.hash, "=");
    const std::string actual = algorithm == "sha256" ? hex_to_base64(member.sha256) : member.other_hash;
    std::string problem;
    if (row.hash.empty()) {
        problem = "RECORD gives no hash for it";
    } else if (algorithm == "md5" || algorithm == "sha1" || actual.empty()) {
        problem = fmt::format("RECORD hashes it with `{}`; sha256 or better is required", algorithm);
    } else if (trim(digest, "=") != actual && digest != member.sha256) {
        problem = "its content does not match its hash in RECORD";
    } else if (!row.size.empty() && parse_unsigned(row.size) != member.size) {
        problem = fmt::format("it has {} bytes, and RECORD says {}", member.size, row.size);
    } else if (digest != actual) {
        findings.warning("record", member.name,
                         "its hash is right, but is not written as unpadded URL-safe base64", record_hint);
    }
    if (!problem.empty()) findings.error("record", member.name, problem, record_hint).waivable = false;
}

}  // namespace

void check_archive(const Case& subject, Findings& findings) {
    const ArtifactFacts& artifact = subject.artifact;
    if (!artifact.unreadable.empty()) {
        findings.error("zip-structure", "", artifact.unreadable, "build or copy the file again").waivable =
            false;
    }
    check_flaws(subject, findings);
    check_members(artifact, findings);
    check_size(subject, findings);
}

void check_record(const Case& subject, Findings& findings) {
    const ArtifactFacts& artifact = subject.artifact;
    const Strings folders = artifact.dist_infos();
    if (folders.size() != 1) return;
    const std::string path = folders[0] + "/RECORD";
    const MemberFacts* record = artifact.member(path);
    if (record == nullptr) findings.error("record", path, "it is missing", record_hint);
    if (record == nullptr || !record->text) return;
    std::set<std::string> listed{path + ".jws", path + ".p7s"};
    try {
        if (!is_utf8(*record->text)) throw Malformed("it is not UTF-8");
        for (const RecordRow& row : parse_record(*record->text, artifact.members.size())) {
            const std::string name =
                artifact.member(row.path) != nullptr ? row.path : replace_all(row.path, "\\", "/");
            const MemberFacts* member = artifact.member(name);
            listed.insert(name);
            if (member == nullptr) {
                findings.add(error_if(!name.ends_with('/')), "record", name,
                             "RECORD lists it, but it is no file of the wheel", record_hint);
            } else if (member != record && member->damage.empty()) {
                check_row(row, *member, findings);
            }
        }
    } catch (const Malformed& error) {
        findings.error("record", path, error.what(), record_hint);
        return;
    }
    for (const MemberFacts& member : artifact.members) {
        if (!listed.contains(member.name)) {
            findings.error("record", member.name, "RECORD does not list it", record_hint);
        }
    }
}

}  // namespace relctl
