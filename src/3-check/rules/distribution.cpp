#include <fmt/format.h>
#include <set>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "packaging/metadata.hpp"
#include "packaging/versions.hpp"
#include "rules/checks.hpp"
#include "rules/metadata.hpp"

namespace relctl {
namespace rule {

const Rule filename({
    .name = "filename",
    .topic = Topic::archive,
    .finds = "A name that is not normalised or disagrees with the metadata, or a local version. With a "
             "recipe, files of two versions in one folder.",
    .why = "PyPI refuses such a name, and an upload publishes every file that it is given.",
    .remedy = "Do not rename files. For a local version, pass `--index other`.",
});

}  // namespace rule

namespace {

constexpr const char* rebuild_hint = "build it again with a current backend, and do not rename the file";

std::optional<Headers> headers_at(const ArtifactFacts& artifact, const std::string& path,
                                  Findings& findings) {
    const MemberFacts* member = artifact.member(path);
    if (member == nullptr || (!member->text && member->damage.empty())) {
        findings.error(rule::metadata, path,
                       member == nullptr ? "it is missing" : "it is not a readable file", rebuild_hint);
    }
    if (member == nullptr || !member->text) return std::nullopt;
    if (!is_utf8(*member->text)) {
        findings.error(rule::metadata, path, "it is not UTF-8",
                       "save the project's metadata and README as UTF-8");
    }
    try {
        return Headers(*member->text);
    } catch (const PastLimit& error) {
        findings.error(rule::metadata, path, error.what(), Damage::of(error).hint(rebuild_hint)).is_waivable =
            false;
        return std::nullopt;
    }
}

// As setuptools-scm and versioneer mark a commit that has no tag, or a tree with changes: +g1a2b3c4.d20261225
bool names_a_commit(const std::string& version) {
    return std::ranges::any_of(split(split_once(version, "+").second, "."), [](const std::string& part) {
        const std::string_view hash = part.starts_with('g') ? trim(part, "git") : part;
        return part == "dirty" || (hash.size() >= 7 && consists_of(hash, "0123456789abcdef"));
    });
}

void check_identity(const CheckContext& context, const Headers& metadata, const std::string& project,
                    const std::string& version, Findings& findings) {
    const std::string name = metadata.first("Name").value_or("");
    const std::optional<std::string> normal = normal_version(metadata.first("Version").value_or(""));
    if (!is_project_name(name) || !normal) return;
    if (escaped_name(project) != escaped_name(name) ||
        PackageVersion::parse(version) != PackageVersion::parse(*normal)) {
        findings.error(rule::filename, "",
                       fmt::format("the file is named for {} {}, but its metadata says {} {}", project,
                                   version, name, *normal),
                       rebuild_hint);
    } else if (project != escaped_name(name) ||
               (context.expected.keeps_case ? lower(version) : version) != normal_version(version)) {
        findings.add(error_if(context.for_pypi()), rule::filename, "",
                     fmt::format("the name is not normalised: it should start with {}-{}", escaped_name(name),
                                 *normal),
                     rebuild_hint);
    }
    if (context.for_pypi() && normal->contains('+')) {
        findings.add(
            error_if(!context.expected.is_being_built || !names_a_commit(*normal)), rule::filename, "",
            fmt::format("PyPI refuses the local version {}", *normal),
            "release a tagged, clean commit or drop the part after `+`; for an index that allows it, " +
                context.expected.how_to_set("index: other", "--index other"));
    }
}

// Before 2.4 the field was a tool's own, with no fixed place for the file.
void check_licence_files(const ArtifactFacts& artifact, const Headers& metadata, const std::string& folder,
                         Findings& findings) {
    if (metadata.first("Metadata-Version").value_or("") < "2.4") return;
    for (const std::string& file : metadata.all("License-File")) {
        const std::string path = normal_path(join_path(folder, file));
        if (artifact.member(path) != nullptr) continue;
        findings.error(rule::metadata, path,
                       fmt::format("the metadata names the licence file {}, which is not here", file),
                       "correct `license-files` in pyproject.toml, or include the file");
    }
}

void check_wheel_file(const Headers& wheel, const std::string& path, const std::optional<WheelName>& name,
                      Findings& findings) {
    const std::string version = wheel.first("Wheel-Version").value_or("");
    if (Version::parse(version).value_or(Version{}).part(0) != 1) {
        findings.error(rule::metadata, path,
                       fmt::format("Wheel-Version is `{}`; installers read only 1.x", version), rebuild_hint);
    }
    if (!name) return;
    Strings inside;
    for (const std::string& tag : wheel.all("Tag")) {
        const Strings parts = split(tag, "-");
        if (parts.size() != 3 || tag.size() > 255) continue;
        append(inside, WheelName{.pythons = split(parts[0], "."),
                                 .abis = split(parts[1], "."),
                                 .platforms = split(parts[2], ".")}
                           .tags());
        if (inside.size() > 10000) break;
    }
    Strings outside = name->tags();
    sort_unique(inside);
    sort_unique(outside);
    if (inside == outside) return;
    findings.warning(rule::filename, path,
                     fmt::format("its tags ({}) are not those of the file's name", join_some(inside)),
                     "change tags with `relctl repair` or `wheel tags`, not by renaming");
}

std::string entry_points_flaw(const std::string& text) {
    if (!is_utf8(text)) return "it is not UTF-8";
    std::set<std::pair<std::string, std::string>> seen;
    std::string section;
    bool in_value = false;
    for (const std::string& raw : split_lines(text)) {
        // configparser reads a section's name, and passes over the rest of its line.
        const std::string line(
            trim(raw.starts_with('[') && raw.contains(']') ? raw.substr(0, raw.rfind(']') + 1) : raw));
        if (line.empty() || line[0] == '#' || line[0] == ';' ||
            (in_value && raw[0] != line[0] && !line.contains('='))) {
            continue;
        }
        in_value = !line.starts_with('[') || !line.ends_with(']');
        if (!in_value) section = line;
        const std::string name(in_value ? trim(split_once(line, "=").first) : "");
        if (section.empty() || (in_value && (name.empty() || !line.contains('=')))) {
            return fmt::format("`{}` is not `name = value` in a section", line);
        }
        if (!seen.emplace(section, name).second) {
            return fmt::format("`{}` is given twice", in_value ? name : section);
        }
        const bool is_script = in_value && (section == "[console_scripts]" || section == "[gui_scripts]");
        if (is_script && !matches_glob("?*:?*", split_once(line, "=").second)) {
            return fmt::format("the script `{}` does not name a module:function", name);
        }
        if (is_script && name.find_first_of(" \t/\\:*?\"<>|$&;'`!()[]{},@#%^~+") != std::string::npos) {
            return fmt::format("`{}` is not a valid script name", name);
        }
    }
    return {};
}

void check_tags(const CheckContext& context, const WheelName& name, Findings& findings) {
    for (const std::string& tag : name.platforms) {
        if (!context.for_pypi() || pypi_accepts_platform(tag)) continue;
        findings.error(rule::platform_tag, "", fmt::format("PyPI refuses the platform tag {}", tag),
                       "`relctl repair` gives a Linux wheel its manylinux tag; for another index, " +
                           context.expected.how_to_set("index: other", "--index other"));
    }
}

void check_dist_info_name(const CheckContext& context, const std::string& folder, const WheelName& name,
                          Findings& findings) {
    if (folder == name.dist_info()) return;
    const std::string stem = folder.substr(0, folder.rfind('.'));
    const std::size_t dash = stem.rfind('-');
    const bool is_equivalent =
        escaped_name(stem.substr(0, dash)) == escaped_name(name.project) &&
        PackageVersion::parse(stem.substr(dash + 1)) == PackageVersion::parse(name.version);
    findings.add(error_if(context.for_pypi() || !is_equivalent), rule::filename, folder,
                 fmt::format("the file's name calls for the folder {}", name.dist_info()), rebuild_hint);
}

}  // namespace

void check_wheel_metadata(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& artifact = context.artifact;
    try {
        check_tags(context, WheelName::parse(artifact.file_name), findings);
    } catch (const Malformed& error) {
        findings.error(rule::filename, "", error.what(), rebuild_hint);
    }
    const Strings folders = artifact.dist_infos();
    if (folders.size() != 1) {
        findings
            .error(rule::metadata, "",
                   fmt::format("it has {} .dist-info folders, and needs exactly one", folders.size()),
                   rebuild_hint)
            .is_waivable = false;
        return;
    }
    const std::string& folder = folders[0];
    const std::optional<WheelName>& name = artifact.wheel_name;
    if (name) check_dist_info_name(context, folder, *name, findings);
    if (const auto wheel = headers_at(artifact, folder + "/WHEEL", findings)) {
        check_wheel_file(*wheel, folder + "/WHEEL", name, findings);
    }
    if (const auto metadata = headers_at(artifact, folder + "/METADATA", findings)) {
        check_core_metadata(*metadata, folder + "/METADATA", context.for_pypi(), findings);
        check_licence_files(artifact, *metadata, folder + "/licenses", findings);
        if (name) check_identity(context, *metadata, name->project, name->version, findings);
    }
    const MemberFacts* entry_points = artifact.member(folder + "/entry_points.txt");
    if (entry_points == nullptr || !entry_points->text) return;
    if (const std::string flaw = entry_points_flaw(*entry_points->text); !flaw.empty()) {
        findings.error(rule::metadata, entry_points->name, flaw,
                       "correct the scripts or entry points in pyproject.toml");
    }
}

void check_sdist_metadata(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& artifact = context.artifact;
    Strings tops = map_each(artifact.members,
                            [](const MemberFacts& member) { return split_once(member.name, "/").first; });
    sort_unique(tops);
    if (tops.size() != 1) {
        findings.error(
            rule::metadata, "",
            fmt::format("an sdist has one folder at its top, and this has {} entries there", tops.size()),
            rebuild_hint);
        return;
    }
    const std::optional<Headers> metadata = headers_at(artifact, tops[0] + "/PKG-INFO", findings);
    if (!metadata) return;
    check_core_metadata(*metadata, tops[0] + "/PKG-INFO", context.for_pypi(), findings);
    check_licence_files(artifact, *metadata, tops[0], findings);
    const bool is_tar_gz = artifact.file_name.ends_with(".tar.gz");
    if (!is_tar_gz) {
        findings.add(error_if(context.for_pypi()), rule::filename, "", "PyPI takes an sdist only as .tar.gz",
                     rebuild_hint);
    }
    const std::string stem =
        artifact.file_name.substr(0, artifact.file_name.rfind(is_tar_gz ? ".tar.gz" : "."));
    check_identity(context, *metadata, stem.substr(0, stem.rfind('-')), stem.substr(stem.rfind('-') + 1),
                   findings);
}

}  // namespace relctl
