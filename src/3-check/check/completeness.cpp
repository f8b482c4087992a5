#include "check/completeness.hpp"

#include <fmt/format.h>
#include <set>

#include "base/lists.hpp"
#include "packaging/versions.hpp"
#include "plan/wheel_name.hpp"
#include "rules/checks.hpp"
#include "rules/metadata.hpp"

namespace relctl {

std::optional<std::string> public_version_of(const std::string& file) {
    constexpr std::string_view sdist = ".tar.gz";
    std::string version;
    if (const std::optional<WheelName> name = WheelName::try_parse(file)) {
        version = name->version;
    } else if (file.ends_with(sdist)) {
        const std::string stem = file.substr(0, file.size() - sdist.size());
        version = stem.substr(stem.rfind('-') + 1);
    }
    return normal_version(split_once(version, "+").first);
}

void require_tag_of(const std::string& version, const std::string& tag) {
    if (tag.empty()) return;
    const auto public_part = [](const std::string& text) {
        return PackageVersion::parse(normal_version(split_once(text, "+").first).value_or(""));
    };
    if (public_part(tag) == public_part(version)) return;
    throw Error(Exit::rule, fmt::format("the tag is {}, but the version is {}", tag, version),
                "set the project's version and tag that commit, or tag this one v" + version);
}

void check_one_version(const Strings& files, Findings& findings) {
    std::map<std::string, std::string> by_version;
    for (const std::string& file : files) {
        if (const std::optional<std::string> version = public_version_of(file))
            by_version.emplace(*version, file);
    }
    if (by_version.size() < 2) return;
    findings.error(rule::filename, "",
                   "these files are of different versions: " +
                       join_some(map_each(by_version, [](const auto& each) { return each.second; })),
                   "a release has one version: move the files of the others away");
}

void check_every_wheel(const Plan& plan, const Strings& files, bool is_tagged, Findings& findings) {
    std::vector<WheelName> names;
    for (const std::string& file : files) {
        if (const std::optional<WheelName> name = WheelName::try_parse(file)) names.push_back(*name);
    }
    for (const WheelSpec& wheel : plan.wheels) {
        // A wheel that is not tied to one Python stands for those of the others too.
        const bool is_here = std::ranges::any_of(names, [&](const WheelName& name) {
            const WheelSpec* match = match_wheel(plan, name);
            return match != nullptr && match->variant == wheel.variant && serves_as(plan, wheel, name);
        });
        if (is_here) continue;
        Strings required = wheel.cores;
        std::erase_if(required, [&](const std::string& id) {
            return !plan.core(id).required ||
                   (wheel.variant && plan.core(id).placement.variant != wheel.variant);
        });
        findings.add(
            error_if(!required.empty()), rule::core_missing, "",
            required.empty()
                ? fmt::format("the planned wheel {} is not here", wheel.name.file_name())
                : fmt::format("no wheel here holds {}{}", join(required),
                              wheel.is_for_one_python ? " for Python " + wheel.python.value_or("") : ""),
            "assemble the whole release");
    }
    if (plan.recipe.wheel.sdist &&
        std::ranges::none_of(files, [](const std::string& file) { return file.ends_with(".tar.gz"); })) {
        findings.add(error_if(is_tagged), rule::core_missing, "", "the planned sdist is not here",
                     "assemble the whole release");
    }
}

void check_same_metadata(const std::vector<Verdict>& verdicts, Findings& findings) {
    std::map<Strings, std::pair<std::string, Strings>> first;  // By name, version and field.
    std::set<Strings> told;
    for (const Verdict& verdict : verdicts) {
        const std::optional<Headers> metadata = verdict.artifact->metadata();
        if (!metadata) continue;
        for (const std::string field : {"Requires-Dist", "Requires-Python", "Provides-Extra"}) {
            const bool is_open = verdict.artifact->kind == ArtifactKind::sdist &&
                                 (metadata->first("Metadata-Version") < "2.2" ||
                                  std::ranges::contains(metadata->all("Dynamic"), lower(field), lower));
            if (is_open) continue;
            Strings values = map_each(metadata->all(field), [](const std::string& text) {
                return join(split(text, " ()\"'"), "");
            });
            sort_unique(values);
            const Strings key{escaped_name(metadata->first("Name").value_or("")),
                              metadata->first("Version").value_or(""), field,
                              // uv reads the file of the variant that it has chosen.
                              verdict.artifact->wheel_name.value_or(WheelName()).variant};
            const auto& [file, theirs] =
                first.try_emplace(key, verdict.artifact->file_name, values).first->second;
            Strings different;
            std::ranges::set_symmetric_difference(values, theirs, std::back_inserter(different));
            if (different.empty() || !told.insert(key).second) continue;
            findings.warning(
                rule::metadata, "",
                fmt::format("{} and {} differ in {}: {}", file, verdict.artifact->file_name, field,
                            join_some(different)),
                "uv and Poetry read only one of them: give every file the same lines, with markers");
        }
    }
}

void check_variant_labels(const std::vector<Verdict>& verdicts, Findings& findings) {
    std::map<Strings, std::pair<VariantProperties, std::string>> by_label;
    std::map<std::pair<Strings, VariantProperties>, std::string> by_meaning;
    for (const Verdict& verdict : verdicts) {
        const std::optional<VariantProperties> properties = verdict.artifact->variant_properties();
        if (!properties) continue;
        const WheelName& name = verdict.artifact->wheel_name.value();
        const std::string& file = verdict.artifact->file_name;
        const auto& [meaning, first] =
            by_label.try_emplace({name.project, name.version, name.variant}, *properties, file).first->second;
        if (meaning != *properties) {
            findings.error(
                rule::wheel_variant, "",
                fmt::format("{} and {} have one label and different properties", first, file),
                "give them the same `archs`, or labels of their own, as `wheel.label` does with {machine}");
        }
        const std::string& twin =
            by_meaning
                .try_emplace({joined({name.project, name.version, name.build}, name.tags()), *properties},
                             file)
                .first->second;
        if (twin != file) {
            findings.error(rule::wheel_variant, "",
                           fmt::format("{} and {} have the same properties, so an installer may take either",
                                       twin, file),
                           "variants can differ only in their GPUs and drivers; tell these apart with "
                           "`wheel.split: local`");
        }
    }
}

}  // namespace relctl
