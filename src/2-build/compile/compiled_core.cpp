// A core with `sources` is a list of compiler calls, which go the same way as those of any other build.
//
// The finished library is cached too, so that a release in which nothing changed starts no job. Its key is
// the sandbox and the commands. The files that they read are known only from their traces, so those are
// stored with the result, and checked when it is looked up.

#include <fmt/format.h>
#include <set>

#include "base/paths.hpp"
#include "base/progress.hpp"
#include "compile/compiler_commands.hpp"
#include "compile/core_build.hpp"
#include "compile/result_cache.hpp"
#include "compile/source_inputs.hpp"
#include "compile/source_steps.hpp"
#include "compilers/flags.hpp"
#include "packaging/wheel_draft.hpp"
#include "secrets/scan.hpp"

namespace relctl {
namespace {

// Another computer is sent only what a build could want.
Mount source_mount(const BuildSpec& core, const ProjectSources& sources, const Sandbox& sandbox) {
    Mount mount{.host = sources.root, .guest = "/src"};
    if (sandbox.shares_files()) return mount;
    Strings files = list_sources(sources.root, sources.outputs).files;
    Strings folders = core.compiled()->include_dirs;
    std::erase_if(folders,
                  [](const std::string& folder) { return folder == "." || folder.starts_with('/'); });
    append(files, files_matching(sources.root, folders));
    for (const SourceGroup& group : core.groups) append(files, group.sources);
    std::set<std::string> sent;
    for (std::string path : files) {
        while (!path.empty() && sent.insert(path).second) path = folder_of(path);
    }
    mount.skip = [sent](const std::string& path) { return !sent.contains(path); };
    return mount;
}

// A core moves between computers, so build.json has only what lies in the project.
SourceFacts within_project(SourceFacts facts) {
    std::erase_if(facts.files, [](const auto& file) { return !stays_inside(file.first); });
    for (Strings* paths : {&facts.absent, &facts.folders}) std::erase_if(*paths, std::not_fn(stays_inside));
    return facts;
}

BuildOutput compile_core(Sandbox& sandbox, const ProjectSources& sources, const BuildOptions& options,
                         Pool& pool) {
    const BuildSpec& core = sandbox.core();
    const fs::path library = sandbox.scratch() / linked_library;
    BuildOutput output{.files = {{core.placement.library.value(), library}}};
    Json key = sandbox.identity();
    // The key must not depend on where the scratch folder is, which on the host differs in each run.
    for (const Step& step : plan_steps(core, sandbox.tools(), scratch_in_image)) {
        for (const Strings& command : step.commands) {
            for (const std::string& word : command)
                key[word.starts_with("-gencode=") ? "targets" : "flags"][step.name].push_back(word);
            append(output.linked, libraries_named_in(command));
            output.native_flag = native_target_in(join(command, " ")).value_or(output.native_flag);
        }
    }
    SourceView view(sources.root);
    const ResultCache cache([&](const SourceFacts& then) { return view.changes_since(then, 1); },
                            sources.root.string() + core.id, options.why_cores_are_not_reused());
    std::string reason;
    std::optional<BuildResult> result = cache.restore(key, sandbox.scratch(), reason);
    output.was_cached = result.has_value();
    if (!result) {
        say(fmt::format("{}: compiling, because {}", core.id, reason));
        const Mount mount = source_mount(core, sources, sandbox);
        StepsEnd end = run_source_steps(sandbox, mount, options, pool);
        const InputFinder finder{.sources = view,
                                 .root_in_job = sandbox.engine().path_of(mount),
                                 .scratch_in_job = sandbox.scratch_in_job(),
                                 .helpers_in_job = sandbox.engine().path_of(calls_mount(sandbox)),
                                 .is_on_host = !sandbox.engine().is_isolated(),
                                 .shares_files = sandbox.shares_files()};
        SourceInputs inputs = finder.find(end.accesses, to_text({key.at("flags"), core.environment.env}));
        refuse_secrets(library, core.placement.library.value(), sandbox.secrets());
        output.kept = std::move(end.kept);
        // Where the trace has gaps, any of the project's files may have mattered.
        result = {.inputs = inputs.is_complete
                                ? inputs.facts
                                : take_snapshot(sources.root, sources.selection_for(core)).facts,
                  .time = inputs.names_the_date ? release_time() : -1,
                  .outputs = {{linked_library, sha256_of_file(library)}},
                  .executables = {linked_library},
                  .seconds = end.seconds};
        if (inputs.why_not_cached)
            say(fmt::format("{}: not caching it: {}", core.id, *inputs.why_not_cached));
        // What sccache's server read is not known.
        if (!inputs.why_not_cached && !core.environment.uses_sccache)
            cache.store(key, *result, sandbox.scratch());
    }
    output.inputs = within_project(result->inputs);
    output.seconds = result->seconds;
    return output;
}

class SourcesBuild : public CoreBuild {
public:
    SourcesBuild(Sandbox& sandbox, const ProjectSources& sources, const BuildOptions& options)
        : sandbox_(sandbox), sources_(sources), options_(options) {}

    BuildOutput run(Pool& pool) override { return compile_core(sandbox_, sources_, options_, pool); }

    bool run_shard(Pool& pool) override {
        run_source_steps(sandbox_, source_mount(sandbox_.core(), sources_, sandbox_), options_, pool);
        return true;
    }

    void prepare(const std::function<void(const Job&)>& use) override {
        Job job = sandbox_.job();
        job.folder =
            sandbox_.engine().path_of(job.mounts.emplace_back(Mount{.host = sources_.root, .guest = "/src"}));
        use(job);
    }

private:
    Sandbox& sandbox_;
    const ProjectSources& sources_;
    const BuildOptions& options_;
};

}  // namespace

std::unique_ptr<CoreBuild> build_by(const CompileSettings& /*method*/, Sandbox& sandbox,
                                    const ProjectSources& sources, const BuildOptions& options) {
    return std::make_unique<SourcesBuild>(sandbox, sources, options);
}

}  // namespace relctl
