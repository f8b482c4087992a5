// A core that relctl compiles: each step of its graph comes from the cache, or is run and then stored.
//
// A step's key is its sandbox and its commands. The files that it reads are known only from its trace, so
// they are stored with the result, and checked when it is looked up. The link's key also holds the
// objects' hashes, so an edit that leaves an object as it was causes no link.

#include "compile/compiled_core.hpp"

#include <fmt/format.h>
#include <set>

#include "base/paths.hpp"
#include "base/progress.hpp"
#include "compile/result_cache.hpp"
#include "compile/step_runner.hpp"
#include "compile/trace.hpp"
#include "packaging/wheel_draft.hpp"
#include "secrets/scan.hpp"
#include "stages/host_call.hpp"

namespace relctl {
namespace {

class Compilation {
public:
    Compilation(const BuildSpec& core, const ProjectSources& sources, const BuildOptions& options,
                Sandbox& sandbox)
        : core_(core), sources_(sources), options_(options), sandbox_(sandbox) {
        // Keys must not depend on where the scratch folder is, which on the host differs in each run.
        for (Step& step : plan_steps(core, sandbox.tools(), scratch_in_image))
            commands_for_keys_[step.name] = std::move(step.commands);
    }

    BuildOutput run(Pool& pool) {
        std::vector<const Step*> pending = restore_objects();
        std::string reason;
        const bool was_cached = pending.empty() && restore(steps_.back(), reason);
        if (!was_cached) {
            if (pending.empty()) say(fmt::format("{}: linking, because {}", core_.id, reason));
            pending.push_back(&steps_.back());
            run_steps({.core = core_,
                       .steps = pending,
                       .sources = mount_for_job(),
                       .jobs = options_.jobs,
                       .keep_intermediates = keep_intermediates_,
                       .on_finished = [this](const FinishedStep& finished) { store(finished); }},
                      sandbox_, pool);
        }
        for (const auto& [why, titles] : not_cached_)
            say(fmt::format("{}: not caching {}: {}", core_.id, join_some(titles), why));
        return collect(was_cached);
    }

private:
    [[nodiscard]] Json key_of(const Step& step) const {
        Json key = sandbox_.identity();
        for (const Strings& command : commands_for_keys_.at(step.name)) {
            for (const std::string& word : command)
                key[word.starts_with("-gencode=") ? "targets" : "flags"].push_back(word);
        }
        for (const std::string& earlier : step.after) key["objects"].push_back(results_.at(earlier).outputs);
        return key;
    }

    bool restore(const Step& step, std::string& reason) {
        std::optional<StepResult> result = cache_.restore(step.title, key_of(step), scratch_, reason);
        if (result) results_[step.name] = *result;
        return result.has_value();
    }

    // Returns the steps that must run.
    std::vector<const Step*> restore_objects() {
        std::vector<const Step*> pending;
        std::map<std::string, Strings> sources_by_reason;
        std::map<const Step*, std::pair<double, std::uint64_t>> weights;
        for (const Step& step : steps_) {
            std::string reason;
            if (!step.unit || restore(step, reason)) continue;
            pending.push_back(&step);
            sources_by_reason[keep_intermediates_ ? "its PTX and cubins are wanted" : reason].push_back(
                step.title);
            weights[&step] = {
                cache_.last_seconds(step.title),
                fs::file_size(sources_.root / step.unit->source) * (step.unit->is_cuda() ? 100 : 1)};
        }
        for (const auto& [reason, titles] : sources_by_reason)
            say(fmt::format("{}: compiling {}: {}", core_.id, join_some(titles), reason));
        // The longest first, so that none is left running alone at the end.
        std::ranges::stable_sort(pending, std::greater(), [&](const Step* step) { return weights[step]; });
        return pending;
    }

    // Another computer is sent only what a build could want.
    [[nodiscard]] Mount mount_for_job() const {
        Mount mount = source_mount_;
        if (sandbox_.shares_files()) return mount;
        Strings files = list_sources(sources_.root, sources_.outputs).files;
        Strings folders = core_.compiled()->include_dirs;
        std::erase_if(folders,
                      [](const std::string& folder) { return folder == "." || folder.starts_with('/'); });
        append(files, files_matching(sources_.root, folders));
        for (const SourceGroup& group : core_.groups) append(files, group.sources);
        std::set<std::string> sent;
        for (std::string path : files) {
            while (!path.empty() && sent.insert(path).second) path = folder_of(path);
        }
        mount.skip = [sent](const std::string& path) { return !sent.contains(path); };
        return mount;
    }

    // Takes a step's result from its output and its traces, and caches it if all that it depends on is known.
    void store(const FinishedStep& finished) {
        const Step& step = finished.step;
        const std::string& output = step.output.value();
        const Json key = key_of(step);
        Strings words = map_each(core_.environment.env, [](const auto& variable) { return variable.second; });
        words.push_back(key.at("flags").dump());
        StepInputs inputs = finder_.find(finished.traces, words);
        is_traced_ = is_traced_ && inputs.is_complete;
        StepResult& result = results_[step.name] = {.inputs = std::move(inputs.facts),
                                                    .time = inputs.names_the_date ? release_time() : -1,
                                                    .outputs = {{output, sha256_of_file(scratch_ / output)}},
                                                    .seconds = finished.seconds};
        if (!step.unit) {
            result.executables = {output};
            refuse_secrets(scratch_ / output, core_.placement.library.value(), sandbox_.secrets());
        } else if (const std::optional<std::string> place =
                       find_secret(scratch_ / output, "an object", sandbox_.secrets())) {
            inputs.why_not_cached = place;  // Linking may yet strip it.
        } else if (core_.environment.uses_sccache) {
            return;  // sccache has it, and what its server read is not known.
        }
        if (inputs.why_not_cached) {
            not_cached_[*inputs.why_not_cached].push_back(step.title);
        } else {
            cache_.store(step.title, key, result, scratch_);
        }
    }

    [[nodiscard]] BuildOutput collect(bool was_cached) const {
        BuildOutput output{.files = {{core_.placement.library.value(), scratch_ / linked_library}},
                           .was_cached = was_cached};
        for (const Step& step : steps_) {
            if (!results_.contains(step.name)) {
                throw Error(Exit::build,
                            fmt::format("{}: ninja ended without building {}", core_.id, step.title),
                            "run again");
            }
            const StepResult& result = results_.at(step.name);
            output.seconds[step.title] = result.seconds;
            if (const auto flag = native_target_in(key_of(step).at("flags").dump()))
                output.native_flag = *flag;
            // A core moves between computers, so build.json has only what lies in the project.
            for (const auto& file : result.inputs.files) {
                if (stays_inside(file.first)) output.inputs.files.insert(file);
            }
            std::ranges::copy_if(result.inputs.absent, std::back_inserter(output.inputs.absent),
                                 stays_inside);
            std::ranges::copy_if(result.inputs.folders, std::back_inserter(output.inputs.folders),
                                 stays_inside);
        }
        sort_unique(output.inputs.absent);
        sort_unique(output.inputs.folders);
        // Where the trace has gaps, any of the project's files may have mattered.
        if (!is_traced_) output.inputs = take_snapshot(sources_.root, sources_.selection_for(core_)).facts;
        return output;
    }

    const BuildSpec& core_;
    const ProjectSources& sources_;
    const BuildOptions& options_;
    Sandbox& sandbox_;
    const bool keep_intermediates_ = options_.keeps_intermediates;
    const fs::path scratch_ = sandbox_.scratch();
    const Mount source_mount_{.host = sources_.root, .guest = "/src"};
    const StepGraph steps_ = plan_steps(core_, sandbox_.tools(), sandbox_.scratch_in_job());
    SourceView view_{sources_.root};
    ResultCache cache_{[this](const SourceFacts& then) { return view_.changes_since(then, 1); },
                       sources_.root.string() + core_.id, options_.use_cache};
    InputFinder finder_{.sources = view_,
                        .root_in_job = sandbox_.engine().path_of(source_mount_),
                        .scratch_in_job = sandbox_.scratch_in_job(),
                        .is_on_host = !sandbox_.engine().is_isolated(),
                        .shares_files = sandbox_.shares_files()};
    // Both by the names of steps.
    std::map<std::string, std::vector<Strings>> commands_for_keys_;
    std::map<std::string, StepResult> results_;
    std::map<std::string, Strings> not_cached_;  // The titles of steps, by the reason.
    bool is_traced_ = true;
};

}  // namespace

BuildOutput compile_core(const BuildSpec& core, const ProjectSources& sources, const BuildOptions& options,
                         Sandbox& sandbox, Pool& pool) {
    return Compilation(core, sources, options, sandbox).run(pool);
}

}  // namespace relctl
