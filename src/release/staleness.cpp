#include "release/staleness.hpp"

#include "base/lists.hpp"
#include "recipe/keys.hpp"

namespace relctl {
namespace {

// relctl 0.1.0 recorded too little to judge a new file by, so its cores are held to its own rule:
// with no `inputs`, a new file counts if it is code of a kind that the command had.
Strings new_files_for_old_record(const Plan& plan, const CorePlan& core, const CoreRecord& record,
                                 const BuildOptions& options) {
    if (!core.command) return {};
    const auto kind_of = [](const std::string& file) { return fs::path(file).extension().string(); };
    std::set<std::string> kinds;
    for (const auto& [file, digest] : record.inputs.files) kinds.insert(kind_of(file));
    const Strings& inputs = core.command->inputs;
    const NotSources outputs = outputs_of(plan, options);
    Strings changes;
    for (const std::string& file : inputs.empty() ? list_sources(plan.recipe.source, outputs).files
                                                  : sources_matching(plan.recipe.source, inputs, outputs)) {
        const bool is_code =
            matches_any({"*.c", "*.cc", "*.cpp", "*.cu", "*.cuh", "*.h", "*.hpp", "*.py"}, file);
        const bool counts = !inputs.empty() || (is_code && kinds.contains(kind_of(file)));
        if (counts && !record.inputs.files.contains(file)) changes.push_back(file + " is new");
    }
    return changes;
}

}  // namespace

Strings changed_settings(const CorePlan& core, const CoreRecord& record) {
    Json now = settings_of(core);
    if (record.has_only_hashes) {
        for (const char* unrecorded : {"network", "cross"}) now.erase(unrecorded);
    }
    Strings keys;
    for (const Json& settings : {record.settings, now}) {
        for (const auto& [key, value] : settings.items()) {
            if (record.settings.value(key, Json()) != now.value(key, Json())) keys.push_back(key);
        }
    }
    sort_unique(keys);
    return keys;
}

Strings changed_sources(const Plan& plan, const CorePlan& core, const CoreRecord& record,
                        const BuildOptions& options, const Strings& logs) {
    if (!record.inputs.is_list) {
        Strings changes = SourceView(plan.recipe.source).changes_since(record.inputs);
        if (record.has_only_hashes) append(changes, new_files_for_old_record(plan, core, record, options));
        return changes;
    }
    Selection selection = selection_for(plan, core, options);
    selection.with_history = selection.with_history && !record.inputs.history.empty();
    SourceFacts now = take_snapshot(plan.recipe.source, selection).facts;
    append(now.logs, logs);
    // Anyone's push moves a branch between two jobs of one release, and that must not stop it.
    SourceFacts then = record.inputs;
    then.history.erase(other_branches);
    return changes_between(then, now);
}

}  // namespace relctl
