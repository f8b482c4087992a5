#include "cores/staleness.hpp"

#include "base/lists.hpp"

namespace relctl {
namespace {

// A stored core may record only the hashes of its inputs. With no `inputs`, a new file then counts if it is
// code of a kind that the command had.
SourceChanges new_files_by_kind(const BuildSpec& core, const BuildInfo& info, const ProjectSources& sources) {
    if (core.command() == nullptr) return {};
    const auto kind_of = [](const std::string& file) { return fs::path(file).extension().string(); };
    std::set<std::string> kinds;
    for (const auto& [file, digest] : info.inputs.files) kinds.insert(kind_of(file));
    const Strings& inputs = core.command()->inputs;
    const NotSources& outputs = sources.outputs;
    SourceChanges changes;
    for (const std::string& file : inputs.empty() ? list_sources(sources.root, outputs).files
                                                  : sources_matching(sources.root, inputs, outputs)) {
        const bool is_code =
            matches_any({"*.c", "*.cc", "*.cpp", "*.cu", "*.cuh", "*.h", "*.hpp", "*.py"}, file);
        const bool counts = !inputs.empty() || (is_code && kinds.contains(kind_of(file)));
        if (counts && !info.inputs.files.contains(file))
            changes.emplace_back(SourceChange::Kind::added, file);
    }
    return changes;
}

}  // namespace

Strings changed_settings(const BuildSpec& core, const BuildInfo& info) {
    Json now = settings_of(core);
    if (info.has_only_hashes) {
        for (const char* unrecorded : {"network", "cross"}) now.erase(unrecorded);
    }
    Strings keys;
    for (const Json& settings : {info.settings, now}) {
        for (const auto& [key, value] : settings.items()) {
            if (info.settings.value(key, Json()) != now.value(key, Json())) keys.push_back(key);
        }
    }
    sort_unique(keys);
    return keys;
}

SourceChanges changed_sources(const BuildSpec& core, const BuildInfo& info, const ProjectSources& sources,
                              const Strings& logs) {
    if (!info.inputs.is_list) {
        SourceChanges changes = SourceView(sources.root).changes_since(info.inputs);
        if (info.has_only_hashes) append(changes, new_files_by_kind(core, info, sources));
        return changes;
    }
    Selection selection = sources.selection_for(core);
    selection.with_history = selection.with_history && !info.inputs.history.empty();
    SourceFacts now = take_snapshot(sources.root, selection).facts;
    append(now.logs, logs);
    // Anyone's push moves a branch between two jobs of one release, and that must not stop it.
    SourceFacts then = info.inputs;
    then.history.erase(other_branches);
    return changes_between(then, now);
}

}  // namespace relctl
