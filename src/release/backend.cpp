#include "release/backend.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "build/failure.hpp"
#include "build/result_cache.hpp"
#include "engine/helpers.hpp"
#include "engine/python.hpp"
#include "release/placement.hpp"
#include "wheel/draft.hpp"

namespace relctl {
namespace {

class Backend {
public:
    Backend(const Plan& plan, const BackendRequest& request, const BuildOptions& options, Engine& engine)
        : plan_(plan), request_(request), options_(options), engine_(engine) {}

    fs::path build(const fs::path& folder) {
        SourceView sources(top_);
        ResultCache cache(sources, plan_.recipe.source.string(), options_.use_cache && engine_.is_isolated());
        const Strings files = project_files(top_, options_.result_folders());
        const Json key = key_for(files);
        std::string reason;
        std::optional<StepResult> result = cache.restore(request_.kind, key, folder, reason);
        if (!result) {
            say(fmt::format("running {} for the {}", plan_.project.backend, request_.kind));
            result.emplace();
            for (const std::string& file : files) result->inputs.files[file] = sources.hash(file);
            const fs::path made = call(files);
            copy_contents(made, folder / made.filename());
            result->outputs[made.filename().string()] = sha256_of_file(made);
            if (std::ranges::none_of(files,
                                     [&](const std::string& file) { return sources.was_touched(file); })) {
                cache.store(request_.kind, key, *result, folder);
            }
        }
        return folder / result->outputs.begin()->first;
    }

private:
    [[nodiscard]] Json key_for(const Strings& files) const {
        return {
            {"image", image_.identity},
            {"kind",
             {request_.kind, project_folder(), settings_.config_settings,
              settings_.cores_in.value_or("none")}},
            {"files", with_modes(top_, files)},
            {"cores", map_each(request_.cores,
                               [&](const GatedCore* core) {
                                   return settings_.cores_in ? core->record.outputs : FileHashes();
                               })},
            {"variables",
             {settings_.env, map_each(settings_.pass_env,
                                      [](const std::string& name) {
                                          return sha256(name + "=" + environment_variable(name).value_or(""));
                                      })}},
            {"requirements",
             expand_glob(python_packages(python_, plan_.project.build_requires), "*.dist-info")},
            {"git revision", repository_ ? history_digest(*repository_) : ""},
            {"SOURCE_DATE_EPOCH", release_time()}};
    }

    [[nodiscard]] std::string source_folder() const {
        return normal_path(fs::relative(plan_.recipe.source, top_).string());
    }
    [[nodiscard]] std::string project_folder() const { return join_path(source_folder(), settings_.project); }

    [[nodiscard]] Job job_with(const Strings& requirements, std::vector<Mount> mounts) const {
        const std::string scratch = engine_.path_of(mounts.at(0));
        const std::string path = engine_.is_isolated() ? std::string(builder_prefix) + "/bin"
                                                       : environment_variable("PATH").value_or("");
        Job job{.image = image_,
                .folder = join_path(engine_.path_of(mounts.at(1)), project_folder()),
                .environment = {{"PATH", path},
                                {"HOME", scratch},
                                {"TZ", "UTC"},
                                {"PYTHONUTF8", "1"},
                                {"SOURCE_DATE_EPOCH", std::to_string(release_time())}},
                .passed = settings_.pass_env,
                .arguments = {engine_.is_isolated() ? "python3" : python_.program.string(),
                              scratch + "/call_backend.py", scratch + "/request.json"},
                .timeout_seconds = settings_.timeout_seconds};
        job.mounts = std::move(mounts);
        add_python_packages(job, engine_, python_packages(python_, requirements));
        for (const auto& [name, value] : settings_.env) job.environment[name] = value;
        return job;
    }

    fs::path call(const Strings& files) {
        const fs::path copy = work_.path() / "src";
        const fs::path scratch = work_.path() / "build";
        copy_sources(top_, files, copy);
        if (settings_.cores_in) place_cores(request_.cores, copy / source_folder() / *settings_.cores_in);
        std::vector<Mount> mounts{{.host = scratch, .guest = "/build", .writable = true},
                                  {.host = copy, .guest = "/src", .writable = true}};
        if (repository_) mounts.push_back(attach_history(*repository_, copy, engine_));
        fs::create_directories(scratch / "out");
        write_embedded("python/call_backend.py", scratch);

        Strings requirements = plan_.project.build_requires;
        for (int round = 0;; ++round) {
            fs::remove(scratch / "requires.json");
            write_file(scratch / "request.json", to_text({{"kind", request_.kind},
                                                          {"backend", plan_.project.backend},
                                                          {"backend_path", plan_.project.backend_path},
                                                          {"config_settings", settings_.config_settings},
                                                          {"installed", requirements}}));
            const Job job = job_with(requirements, mounts);
            const Outcome outcome = engine_.run(job);
            const Strings made =
                expand_glob(scratch / "out", request_.kind == "wheel" ? "*.whl" : "*.tar.gz");
            if (outcome.ok() && made.size() == 1) return scratch / "out" / made[0];
            if (!outcome.ok() || round == 3 || !fs::exists(scratch / "requires.json")) fail(outcome, job);
            append(requirements,
                   parse_json_object(read_text(scratch / "requires.json")).value("requires", Strings()));
        }
    }

    [[noreturn]] void fail(const Outcome& outcome, const Job& job) {
        Problem problem{.exit = Exit::build,
                        .message = fmt::format("the backend {} {}", plan_.project.backend,
                                               outcome.ok() ? "left no " + request_.kind : "failed"),
                        .hint =
                            "it runs offline, with no CUDA, on the files that git does not ignore; "
                            "`wheel.env` and `wheel.cores_in` may help",
                        .output = last_lines(outcome.output, 25)};
        if (contains(outcome.output, "Multiple top-level packages")) {
            problem.hint = R"(name your packages in pyproject.toml: [tool.setuptools] packages = ["demo"])";
        }
        explain_ending(problem, outcome, settings_.timeout_seconds, 1);
        fail_keeping(work_, std::move(problem), outcome.output, engine_.command_line(job));
    }

    const Plan& plan_;
    const BackendRequest& request_;
    const BuildOptions& options_;
    Engine& engine_;
    const WheelSettings& settings_ = plan_.recipe.wheel;
    // All of the repository is copied: with less, git would call the tree dirty, and the version would
    // change.
    const std::optional<Repository> repository_ = find_repository(plan_.recipe.source);
    const fs::path top_ = repository_ ? repository_->top : plan_.recipe.source;
    const HostPython python_ = host_python(engine_, request_.python);
    const Image image_ =
        engine_.builtin_image({.python = request_.python.empty() ? default_python : request_.python,
                               .packages = settings_.packages});
    WorkFolder work_{"backend"};
};

}  // namespace

fs::path run_backend(const Plan& plan, const BackendRequest& request, const BuildOptions& options,
                     Engines& engines, const fs::path& folder) {
    return Backend(plan, request, options, engines.get()).build(folder);
}

}  // namespace relctl
