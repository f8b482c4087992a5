#include "packaging/record.hpp"

#include <fmt/format.h>
#include <set>

#include "base/hash.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule record({
    .name = "record",
    .topic = Topic::archive,
    .finds = "A name, size or hash in RECORD that is wrong or missing.",
    .why = "The wheel was changed after it was packed.",
    .remedy = "Pack it again.",
});

}  // namespace rule

namespace {

constexpr const char* record_hint = "write RECORD again after every change to the wheel: `wheel pack` does";

void check_row(const RecordRow& row, const MemberFacts& member, Findings& findings) {
    const auto [algorithm, digest] = split_once(row.hash, "=");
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
        findings.warning(rule::record, member.name,
                         "its hash is right, but is not written as unpadded URL-safe base64", record_hint);
    }
    if (!problem.empty()) findings.error(rule::record, member.name, problem, record_hint).is_waivable = false;
}

}  // namespace

void check_record(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& artifact = context.artifact;
    const Strings folders = artifact.dist_infos();
    if (folders.size() != 1) return;
    const std::string path = folders[0] + "/RECORD";
    const MemberFacts* record = artifact.member(path);
    if (record == nullptr) findings.error(rule::record, path, "it is missing", record_hint);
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
                findings.add(error_if(!name.ends_with('/')), rule::record, name,
                             "RECORD lists it, but it is no file of the wheel", record_hint);
            } else if (member != record && member->damage.empty()) {
                check_row(row, *member, findings);
            }
        }
    } catch (const Malformed& error) {
        findings.error(rule::record, path, error.what(), record_hint);
        return;
    }
    for (const MemberFacts& member : artifact.members) {
        if (!listed.contains(member.name)) {
            findings.error(rule::record, member.name, "RECORD does not list it", record_hint);
        }
    }
}

}  // namespace relctl
