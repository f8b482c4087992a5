#include "release/backend.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "compile/backend_call.hpp"
#include "compile/failure.hpp"
#include "compile/project_sources.hpp"
#include "compile/result_cache.hpp"
#include "packaging/wheel_draft.hpp"
#include "release/placement.hpp"
#include "secrets/scan.hpp"
#include "sources/gaps.hpp"
#include "sources/git.hpp"
#include "sources/version_variables.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/index_settings.hpp"
#include "toolchain/python.hpp"

namespace relctl {
namespace {

class Backend {
public:
    Backend(const Plan& plan, const BackendRequest& request, const BuildOptions& options, Engine& engine)
        : plan_(plan), request_(request), options_(options), engine_(engine) {}

    BackendResult build(const fs::path& folder) {
        warn_of_gaps(snapshot_);
        require_project_files(snapshot_, project_folder());
        if (request_.only_asks) {
            WorkFolder work("backend");
            call(work, {});
            return {.packages = packages_};
        }
        fs::path made = cached_call({}, folder);
        if (request_.kind == "wheel") require_nothing_withheld(made, folder / "trial");
        return {.file = made, .packages = packages_};
    }

private:
    // Whether a backend packs a file is for it alone to say. So where the copy lacks files that it
    // might pack, it is run once more with them, and that wheel is compared and thrown away.
    void require_nothing_withheld(const fs::path& wheel, const fs::path& folder) {
        const Strings members = members_of(wheel);
        std::vector<WithheldFile> files = withheld_files(snapshot_, project_folder(), members, outputs_);
        if (files.empty()) return;
        Strings more;
        std::ranges::set_difference(split_lines(read_text(cached_call(files, folder))), members,
                                    std::back_inserter(more));
        if (more.empty()) return;
        std::set<std::string> names;
        for (const std::string& member : more) names.insert(base_name(member));
        const auto is_packed = [&](const WithheldFile& file) { return names.contains(base_name(file.path)); };
        if (std::ranges::any_of(files, is_packed)) std::erase_if(files, std::not_fn(is_packed));
        report_withheld(files);
    }

    static Strings members_of(const fs::path& wheel) {
        try {
            return WheelDraft(wheel).member_names();
        } catch (const Malformed& error) {
            blame_backend(wheel, error);
        }
    }

    // With `extra` files, the result is only the list of the wheel's members.
    fs::path cached_call(const std::vector<WithheldFile>& extra, const fs::path& folder) {
        const bool may_cache = engine_.is_isolated();
        const ResultCache cache(
            [this](const SourceFacts& then) { return changes_between(then, snapshot_.facts); },
            plan_.recipe.source.string() + request_.kind,
            options_.use_cache && may_cache ? std::nullopt
                                            : std::optional<std::string>("the cache is not used"));
        const Json key = key_for(extra);
        std::string reason;
        if (const std::optional<BuildResult> result = cache.restore(key, folder, reason)) {
            packages_.merge(parse_lock(result->packages).sets);
            return folder / result->outputs.begin()->first;
        }
        say(extra.empty() ? fmt::format("running {} for the {}", plan_.project.backend, request_.kind)
                          : fmt::format("asking {} whether it would pack {}, which a build does not get",
                                        plan_.project.backend,
                                        join_some(map_each(extra, std::mem_fn(&WithheldFile::path)))));
        WorkFolder work("backend");
        const fs::path made = call(work, extra);
        const std::string name = extra.empty() ? made.filename().string() : "members";
        if (extra.empty()) {
            copy_contents(made, folder / name);
        } else {
            write_file(folder / name, join(members_of(made), "\n"));
        }
        refuse_secrets(folder / name, name, secrets_);
        if (may_cache) {
            cache.store(key,
                        {.inputs = snapshot_.facts,
                         .outputs = {{name, sha256_of_file(folder / name)}},
                         .packages = lock_document({.sets = packages_})},
                        folder);
        }
        return folder / name;
    }

    [[nodiscard]] Json key_for(const std::vector<WithheldFile>& extra) {
        const PythonPackages packages = packages_for(requirements_);
        return {{"image", image_.identity},
                {"kind",
                 {request_.kind, project_folder(), settings_.config_settings,
                  settings_.cores_in.value_or("none")}},
                {"project", plan_.project.name},
                {"extra files", map_each(extra, std::mem_fn(&WithheldFile::path))},
                {"repositories", {snapshot_.histories.size(), snapshot_.empty_submodules}},
                {"cores", map_each(request_.cores,
                                   [&](const GatedCore* core) {
                                       return settings_.cores_in
                                                  ? Json{core->spec->placement.dest,
                                                         core->spec->placement.sidecar, core->info.outputs}
                                                  : Json();
                                   })},
                {"variables",
                 {version_variables(snapshot_), settings_.env, request_.own.env,
                  map_each(settings_.passed.names,
                           [](const std::string& name) {
                               return sha256(name + "=" + environment_variable(name).value_or(""));
                           })}},
                {"requirements",
                 {packages.folder.filename().string(), lock_document({.sets = packages.extended})}},
                {"index", index_digest()},
                {"SOURCE_DATE_EPOCH", release_time()}};
    }

    PythonPackages packages_for(const Strings& requirements) {
        PythonPackages packages = python_packages(python_, requirements, {}, options_.use_cache);
        packages_.insert(packages.sets.begin(), packages.sets.end());
        return packages;
    }

    [[nodiscard]] std::string source_folder() const {
        return normal_path(fs::relative(plan_.recipe.source, top_).string());
    }
    [[nodiscard]] std::string project_folder() const { return join_path(source_folder(), settings_.project); }

    [[nodiscard]] Job job_with(const Strings& requirements, const PrivateCopy& copy,
                               const fs::path& own_scratch) {
        const Mount scratch_mount{.host = own_scratch, .guest = "/build", .writable = true};
        const std::string scratch = engine_.path_of(scratch_mount);
        const std::string path = engine_.is_isolated() ? std::string(builder_prefix) + "/bin"
                                                       : environment_variable("PATH").value_or("");
        Job job{.image = image_,
                .mounts = {scratch_mount},
                .environment = {{"PATH", path},
                                {"HOME", scratch},
                                {"USER", "relctl"},
                                {"TZ", "UTC"},
                                {"PYTHONUTF8", "1"},
                                {"SOURCE_DATE_EPOCH", std::to_string(release_time())}},
                .passed = settings_.passed.names,
                .secrets = secrets_,
                .arguments =
                    backend_command(engine_.is_isolated() ? "python3" : python_.program.string(), scratch),
                .timeout_seconds = settings_.timeout_seconds.value_or(0)};
        job.folder = join_path(copy.mount_in(job), project_folder());
        add_python_packages(job, engine_, packages_for(requirements).folder);
        for (const Environment& variables : {version_variables(snapshot_), settings_.env, request_.own.env}) {
            for (const auto& [name, value] : variables) job.environment[name] = value;
        }
        return job;
    }

    fs::path call(WorkFolder& work, const std::vector<WithheldFile>& extra) {
        const fs::path scratch = work.path() / "build";
        const PrivateCopy copy(snapshot_, work.path() / "src", engine_);
        for (const WithheldFile& file : extra) {
            // What lies outside the sources stays there, and a library may be large. Their names are enough.
            write_file(copy.root() / file.path,
                       file.is_link || file.may_be_litter ? "" : read_text(top_ / file.path));
        }
        if (settings_.cores_in)
            place_cores(request_.cores, copy.root() / source_folder() / *settings_.cores_in);

        const BackendCall call{.project = plan_.project,
                               .scratch = scratch,
                               .kind = request_.kind,
                               .config_settings = settings_.config_settings,
                               .only_asks = request_.only_asks};
        Strings requirements = requirements_;
        Job job;
        const Outcome outcome = call.run([&](const Strings& more) {
            append(requirements, more);
            call.prepare(requirements);
            return engine_.run(job = job_with(requirements, copy, scratch));
        });
        const std::vector<fs::path> made = call.made(request_.kind);
        if (outcome.ok() && request_.only_asks) return {};
        if (!outcome.ok() || made.size() != 1) fail(work, outcome, job);
        return made[0];
    }

    [[noreturn]] void fail(WorkFolder& work, const Outcome& outcome, const Job& job) const {
        Problem problem{.exit = Exit::build,
                        .message = fmt::format("the backend {} {}", plan_.project.backend,
                                               outcome.ok() ? "left no " + request_.kind : "failed"),
                        .hint =
                            "it runs offline, with no CUDA, on the files that git does not ignore; "
                            "`wheel.env` and `wheel.cores_in` may help",
                        .output = last_lines(outcome.output, 25)};
        if (outcome.output.contains("Multiple top-level packages")) {
            problem.hint =
                R"(name your packages in pyproject.toml: [tool.setuptools.packages.find] include = ["demo*"])";
        }
        explain_ending(problem, outcome, job, "wheel.timeout", 1);
        fail_keeping(work, std::move(problem), outcome.output, job, engine_);
    }

    const Plan& plan_;
    const BackendRequest& request_;
    const BuildOptions& options_;
    Engine& engine_;
    const WheelSettings& settings_ = plan_.recipe.wheel;
    // All of the repository is copied, since a backend may read a README or a version from above the sources.
    const fs::path top_ = find_repository(plan_.recipe.source).value_or(plan_.recipe.source);
    const NotSources outputs_ = ProjectSources::of(plan_, options_.out).outputs;
    const Snapshot snapshot_ = take_snapshot(top_, {.folder = "", .with_history = true, .outputs = outputs_});
    const Secrets secrets_ = secrets_of(plan_);
    const HostPython python_ = host_python(engine_, request_.python, plan_.lock.get());
    const Image image_ = builtin_image(engine_, {.python = request_.python.value_or(default_python),
                                                 .packages = settings_.packages,
                                                 .lock = plan_.lock.get()});
    const Strings requirements_ = joined(plan_.project.build_requires, request_.own.pip);
    PackageSets packages_ = image_.packages;
};

}  // namespace

void blame_backend(const fs::path& file, const Malformed& error) {
    throw Error(Exit::build,
                fmt::format("the backend made a malformed {}: {}", file.filename().string(), error.what()),
                "update the project's build backend");
}

BackendResult run_backend(const Plan& plan, const BackendRequest& request, const BuildOptions& options,
                          Engines& engines, const fs::path& folder) {
    return Backend(plan, request, options, engines.get()).build(folder);
}

}  // namespace relctl
