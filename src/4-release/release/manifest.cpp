#include "release/manifest.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "check/completeness.hpp"
#include "cores/debug_info.hpp"
#include "formats/tar/tar.hpp"
#include "plan/locked_names.hpp"
#include "release/requirements.hpp"
#include "sources/git.hpp"

namespace relctl {
namespace {

Json manifest_in(const fs::path& folder) {
    return is_manifest(folder / manifest_name) ? parse_json_object(read_text(folder / manifest_name))
                                               : Json::object();
}

Strings field_of_each(const Json& manifest, const char* list, const char* field) {
    Strings values = map_each(manifest.value(list, Json::array()),
                              [&](const Json& each) { return each.value(field, ""); });
    sort_unique(values);
    return values;
}

// Laid out for gdb's debug-file-directory. It is named by its content, so that no release replaces another's.
std::optional<std::string> write_debug_archive(const GatedCores& cores, const std::string& file,
                                               const fs::path& folder) {
    std::map<std::string, fs::path> files;
    Hasher content;
    for (const GatedCore& core : cores.all()) {
        for (const std::string& name : core.info.attachments) {
            if (folder_of(name) == debug_folder && files.emplace(base_name(name), core.folder / name).second)
                content.add(as_bytes(core.info.outputs.at(name)));
        }
    }
    if (files.empty()) return std::nullopt;
    std::string name = fmt::format("{}-{}-debug-{}.tar.gz", split_once(file, "-").first,
                                   public_version_of(file).value_or(""), content.hex().substr(0, 8));
    if (fs::exists(folder / name)) return name;
    const WorkFolder work("debug");
    for (const auto& [id, path] : files)
        copy_contents(path, work.path() / "tree/.build-id" / id.substr(0, 2) / id.substr(2));
    write_tar(work.path() / name, {{.folder = work.path() / "tree"}}, release_time());
    write_file(folder / name, MappedFile(work.path() / name).bytes());
    return name;
}

// A later release that adds wheels to a version must not erase the record of those that it leaves alone.
Json earlier_parts_of(Json last, const Json& manifest) {
    const Strings files = field_of_each(manifest, "files", "name");
    Json parts = last.value("earlier", Json::array());
    last.erase("earlier");
    parts.push_back(std::move(last));
    Json kept = Json::array();
    for (const Json& part : parts) {
        const Strings theirs = field_of_each(part, "files", "name");
        if (!theirs.empty() && public_version_of(theirs[0]) == public_version_of(files.at(0)) &&
            !std::ranges::includes(files, theirs))
            kept.push_back(part);
    }
    return kept;
}

void warn_of_other_sources(const Json& earlier, const Json& manifest) {
    const auto sources_of = [](const Json& part) {
        Json all = Json::object();
        for (const Json& core : part.value("cores", Json::array()))
            all.update(core.value("inputs", Json::object()));
        return all;
    };
    const Json before = sources_of(earlier);
    const Json now = sources_of(manifest);
    Strings changed;
    for (const auto& [file, hash] : now.items()) {
        if (before.value(file, hash) != hash) changed.push_back(file);
    }
    // Within one commit, that is work in progress.
    const Json::json_pointer commit("/source/revision");
    if (changed.empty() || earlier.value(commit, Json()) == manifest.value(commit, Json())) return;
    warn(
        fmt::format("{} of this version was made from other sources, since {} changed; if users can tell, "
                    "release a new version",
                    field_of_each(earlier, "files", "name").at(0), join_some(changed)));
}

}  // namespace

std::vector<Ingredient> libraries_in(const GatedCores& cores) {
    std::vector<Ingredient> all;
    for (const GatedCore& core : cores.all()) {
        Strings described;
        for (const Ingredient& package : core.info.ingredients) {
            add_ingredient(all, package);
            append(described, package.libraries);
        }
        for (const VendoredLibrary& library : core.info.vendored) {
            if (std::ranges::contains(described, library.member)) continue;
            const std::string name = base_name(library.needed_as);
            add_ingredient(all, {.name = name, .purl = "pkg:generic/" + name, .libraries = {library.member}});
        }
    }
    std::ranges::stable_sort(all, {}, &Ingredient::name);
    return all;
}

void write_manifest(Json manifest, const GatedCores& cores, const fs::path& folder, bool is_addition,
                    Release& release) {
    const fs::path path = folder / manifest_name;
    if (fs::exists(fs::symlink_status(path)) && !is_manifest(path))
        throw Error(Exit::usage, path.string() + " is another program's");
    const Json last = manifest_in(folder);
    const Strings files = field_of_each(manifest, "files", "name");
    const std::optional<std::string> archive = write_debug_archive(cores, files.at(0), folder);
    if (archive) {
        manifest["debug"] = *archive;
        release.debug_archive = folder / *archive;
    }
    if (const Json earlier = is_addition ? earlier_parts_of(last, manifest) : Json(); !earlier.empty()) {
        warn_of_other_sources(earlier.back(), manifest);
        manifest["earlier"] = earlier;
    }
    write_file(path, to_text(manifest));
    release.manifest = path;
    // These files have replaced those that it was for.
    const std::string old = base_name(last.value("debug", ""));
    if (old.ends_with(".tar.gz") && old != archive && field_of_each(last, "files", "name") == files)
        fs::remove(folder / old);
}

unsigned revision_after_manifest(const Plan& plan, const fs::path& folder) {
    const Json last = manifest_in(folder);
    const Strings known = field_of_each(last, "cores", "id");
    const bool has_new_core = std::ranges::any_of(
        plan.cores, [&](const BuildSpec& core) { return !std::ranges::contains(known, core.id); });
    return last.value("revision", 0U) + (has_new_core ? 1 : 0);
}

Json make_manifest(const Plan& plan, const GatedCores& cores, const std::vector<Verdict>& verdicts,
                   PackageSets packages) {
    for (const GatedCore& core : cores.all())
        packages.insert(core.info.packages.begin(), core.info.packages.end());
    const std::optional<fs::path> repository = find_repository(plan.recipe.source);
    const Revision revision = repository ? revision_of(*repository) : Revision();
    const auto describe_core = [&](const GatedCore& core) {
        const BuildInfo& info = core.info;
        const Strings stated = derived_requirements(core, plan);
        const Json derived = map_each(info.requirements, [&](const DerivedRequirement& each) {
            return Json{{"requirement", each.text()},
                        {"reason", each.reason},
                        {"overridden", !std::ranges::contains(stated, each.text())}};
        });
        return Json{{"id", info.id},
                    {"cell", core.spec->cell},
                    {"requires", derived},
                    {"python_packages", info.python_packages},
                    {"settings", info.settings},
                    {"toolchain", info.toolchain},
                    {"files", info.outputs},
                    {"inputs", info.inputs.files}};
    };
    const auto describe_file = [](const Verdict& verdict) {
        const ArtifactFacts& file = *verdict.artifact;
        const Json findings = map_each(verdict.findings, [](const Finding& finding) {
            return Json{{"rule", finding.rule->name},
                        {"path", finding.path},
                        {"message", finding.message},
                        {"waived", finding.waived}};
        });
        return Json{{"name", file.file_name},
                    {"index", index_name(verdict.index)},
                    {"size", file.size},
                    {"sha256", sha256_of_file(file.path)},
                    {"check",
                     {{"ok", verdict.ok()},
                      {"platform", verdict.computed},
                      {"warnings", findings},
                      {"unproven", map_each(verdict.unproven, std::mem_fn(&Unproven::what))}}}};
    };
    return {{"format", manifest_format},
            {"relctl", RELCTL_VERSION},
            {"source",
             {{"revision", repository ? Json(revision.commit) : Json()},
              {"description", repository ? Json(revision.description) : Json()}}},
            {"recipe", {{"name", plan.recipe.file.filename().string()}, {"sha256", plan.recipe.digest}}},
            {"revision", plan.edition.revision},
            {"lock", lock_document({.sets = packages, .names = wheel_names_of(plan)})},
            {"libraries", libraries_in(cores)},
            {"cores", map_each(cores.all(), describe_core)},
            {"files", map_each(verdicts, describe_file)}};
}

}  // namespace relctl
