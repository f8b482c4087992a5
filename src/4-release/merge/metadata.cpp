#include "merge/metadata.hpp"

#include <fmt/format.h>
#include <set>

#include "base/lists.hpp"
#include "packaging/pythons.hpp"
#include "packaging/requirement.hpp"

namespace relctl {
namespace {

Headers without_requirements(Headers metadata) {
    metadata.set("Requires-Dist", {});
    return metadata;
}

void require_same_fields(const BuildDraft& first, const BuildDraft& other) {
    const Headers ours = without_requirements(first.draft.metadata());
    const Headers theirs = without_requirements(other.draft.metadata());
    if (ours.text() == theirs.text()) return;
    const Strings fields = joined(ours.names(), theirs.names());
    const std::string* field =
        find_first(fields, [&](const std::string& name) { return ours.all(name) != theirs.all(name); });
    throw Error(Exit::incomplete,
                fmt::format("the builds {} and {} differ in METADATA: {}", first.entry.id, other.entry.id,
                            field == nullptr ? "the description"
                                             : fmt::format("`{}` is `{}` and `{}`", *field,
                                                           join(ours.all(*field)), join(theirs.all(*field)))),
                "have the project state the same for every build, or merge fewer axes");
}

std::string python_of_build(const BuildDraft& build) {
    return python_release(oldest_python_of(build.draft.name()).value_or("")).text();
}

// Nothing to leave it out.
std::optional<std::string> for_all_builds(const std::string& text, const std::vector<BuildDraft>& builds,
                                          const std::vector<Strings>& stated) {
    const std::string name = escaped_name(Requirement::parse(text).name);
    std::set<std::string> with;
    std::map<std::string, std::string> without;  // A build, by its Python.
    bool is_torchs = true;
    for (std::size_t i = 0; i < builds.size(); ++i) {
        if (std::ranges::contains(stated[i], text)) {
            with.insert(python_of_build(builds[i]));
            is_torchs = is_torchs && std::ranges::contains(builds[i].brought_by_torch, name);
        } else {
            without.emplace(python_of_build(builds[i]), builds[i].entry.id);
        }
    }
    if (without.empty()) return text;
    const auto* both = find_first(with, [&](const std::string& python) { return without.contains(python); });
    if (both != nullptr && is_torchs) return std::nullopt;
    if (both != nullptr) {
        throw Error(
            Exit::incomplete,
            fmt::format("some builds of one wheel require `{}`, and {} does not", text, without.at(*both)),
            fmt::format("a wheel has one list of requirements for all of those builds: list {} in "
                        "`wheel.drop_requires`, and state what "
                        "serves them all in `requires`",
                        name));
    }
    const Strings markers = map_each(
        with, [](const std::string& python) { return fmt::format(R"(python_version == "{}")", python); });
    return with_marker(text, "(" + join(markers, " or ") + ")");
}

}  // namespace

void drop_local_versions(std::vector<WheelDraft>& drafts) {
    std::set<std::string> versions;
    for (const WheelDraft& draft : drafts) versions.insert(draft.metadata().first("Version").value_or(""));
    if (versions.size() < 2) return;
    for (WheelDraft& draft : drafts) {
        Headers metadata = draft.metadata();
        metadata.set("Version", {split_once(metadata.first("Version").value_or(""), "+").first});
        draft.set_metadata(metadata);
    }
}

Headers merged_metadata(const std::vector<BuildDraft>& builds) {
    for (const BuildDraft& build : builds) require_same_fields(builds[0], build);
    const std::vector<Strings> stated =
        map_each(builds, [](const BuildDraft& build) { return build.draft.metadata().all("Requires-Dist"); });
    std::set<std::string> seen;
    Strings requirements;
    for (const Strings& texts : stated) {
        for (const std::string& text : texts) {
            if (!seen.insert(text).second) continue;
            if (const std::optional<std::string> kept = for_all_builds(text, builds, stated))
                requirements.push_back(*kept);
        }
    }
    Headers metadata = builds[0].draft.metadata();
    metadata.set("Requires-Dist", requirements);
    return metadata;
}

}  // namespace relctl
