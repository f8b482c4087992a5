#include "cores/build_info.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"
#include "packaging/requirement.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VendoredLibrary, needed_as, member, sha256, needed_by)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DerivedRequirement, name, specifier, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildInfo, id, trial, settings, library, outputs, executables, wheel,
                                   vendored, toolchain, seconds)

Strings BuildInfo::shipped() const {
    Strings names;
    for (const auto& [name, digest] : outputs) {
        if (name != sidecar_name && name != wheel && name != sdist &&
            !std::ranges::contains(attachments, name))
            names.push_back(name);
    }
    return names;
}

std::string format_build_info(const BuildInfo& info) {
    Json document = info;
    // The hashes keep the place that they have had in format 1 from the start.
    document["sources"] = info.inputs;
    document["sources"].erase("files");
    document["inputs"] = info.inputs.files;
    if (info.sdist) document["sdist"] = *info.sdist;
    if (!info.requirements.empty()) document["requires"] = info.requirements;
    if (!info.python_packages.empty()) document["python_packages"] = info.python_packages;
    if (!info.native_flag.empty()) document["native_flag"] = info.native_flag;
    if (!info.python_api.empty()) document["python_api"] = info.python_api;
    if (!info.ingredients.empty()) document["ingredients"] = info.ingredients;
    if (!info.attachments.empty()) document["attachments"] = info.attachments;
    if (!info.packages.empty()) document["lock"] = lock_document({.sets = info.packages});
    document["format"] = build_info_format;
    document["relctl"] = RELCTL_VERSION;
    document["settings_sha256"] = sha256(to_text(info.settings));
    return to_text(document);
}

BuildInfo parse_build_info(std::string_view text) {
    const Json document = parse_json_object(text);
    require_format(document, build_info_format);
    try {
        auto info = document.get<BuildInfo>();
        Json sources = document.value("sources", Json(SourceFacts()));
        sources["files"] = document.at("inputs");
        info.inputs = sources.get<SourceFacts>();
        if (document.contains("sdist")) info.sdist = document["sdist"].get<std::string>();
        document.value("requires", Json::array()).get_to(info.requirements);
        document.value("python_packages", Json::object()).get_to(info.python_packages);
        document.value("ingredients", Json::array()).get_to(info.ingredients);
        document.value("attachments", Json::array()).get_to(info.attachments);
        if (document.contains("lock")) info.packages = parse_lock(document["lock"]).sets;
        if (!std::ranges::all_of(info.attachments,
                                 [&](const std::string& name) { return info.outputs.contains(name); }) ||
            !std::ranges::all_of(info.ingredients, [](const Ingredient& each) {
                return is_word(each.name, "._+-") && each.name[0] != '.' && !each.version.contains('/');
            }))
            throw Malformed("its `attachments` or `ingredients` are damaged");
        info.native_flag = document.value("native_flag", "");
        info.python_api = document.value("python_api", "");
        if (!info.python_api.empty() && (!matches_any({"py3*", "cp3?*"}, info.python_api) ||
                                         !consists_of(info.python_api.substr(2), digits)))
            throw Malformed("its `python_api` is not a tag");
        for (const DerivedRequirement& requirement : info.requirements) {
            if (has_control_character(requirement.text())) throw Malformed("a requirement is not one line");
            Requirement::parse(requirement.text());
        }
        info.has_only_hashes = !document.contains("sources");
        if (!info.settings.is_object() || document.at("settings_sha256") != sha256(to_text(info.settings))) {
            throw Malformed("its settings do not match their hash");
        }
        for (const FileHashes* files : {&info.outputs, &info.inputs.files}) {
            for (const auto& [name, digest] : *files) {
                if (!stays_inside(name)) {
                    throw Malformed(fmt::format("it names {}, which is outside its folder", name));
                }
            }
        }
        const bool has_wheel = (info.wheel.empty() || info.outputs.contains(info.wheel)) &&
                               (!info.sdist || info.outputs.contains(*info.sdist));
        if (!info.outputs.contains(info.library) || !info.outputs.contains(sidecar_name) || !has_wheel) {
            throw Malformed("it does not list all of the core's files");
        }
        return info;
    } catch (const Json::exception& error) {
        throw Malformed(split_once(error.what(), "] ").second);
    }
}

}  // namespace relctl
