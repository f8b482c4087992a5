#include "build/core_record.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VendoredLibrary, needed_as, member, sha256, needed_by)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoreRecord, id, trial, settings, library, outputs, executables, wheel,
                                   vendored, toolchain, seconds)

Strings CoreRecord::shipped() const {
    Strings names;
    for (const auto& [name, digest] : outputs) {
        if (name != sidecar_name && name != wheel) names.push_back(name);
    }
    return names;
}

std::string format_core_record(const CoreRecord& record) {
    Json document = record;
    // The hashes keep the place that they have had in format 1 from the start.
    document["sources"] = record.inputs;
    document["sources"].erase("files");
    document["inputs"] = record.inputs.files;
    document["format"] = record_format;
    document["relctl"] = RELCTL_VERSION;
    document["settings_sha256"] = sha256(to_text(record.settings));
    return to_text(document);
}

CoreRecord parse_core_record(std::string_view text) {
    const Json document = parse_json_object(text);
    require_format(document, record_format);
    try {
        auto record = document.get<CoreRecord>();
        Json sources = document.value("sources", Json(SourceFacts()));
        sources["files"] = document.at("inputs");
        record.inputs = sources.get<SourceFacts>();
        record.has_only_hashes = !document.contains("sources");
        if (!record.settings.is_object() ||
            document.at("settings_sha256") != sha256(to_text(record.settings))) {
            throw Malformed("its settings do not match their hash");
        }
        for (const FileHashes* files : {&record.outputs, &record.inputs.files}) {
            for (const auto& [name, digest] : *files) {
                if (!stays_inside(name)) {
                    throw Malformed(fmt::format("it names {}, which is outside its folder", name));
                }
            }
        }
        const bool has_wheel = record.wheel.empty() || record.outputs.contains(record.wheel);
        if (!record.outputs.contains(record.library) || !record.outputs.contains(sidecar_name) ||
            !has_wheel) {
            throw Malformed("it does not list all of the core's files");
        }
        return record;
    } catch (const Json::exception& error) {
        throw Malformed(cut(error.what(), "] ").second);
    }
}

}  // namespace relctl
