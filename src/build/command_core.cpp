// A core that the project's own build makes, in a private copy of the sources.
#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "binary/elf_layout.hpp"
#include "build/failure.hpp"
#include "build/launcher.hpp"
#include "build/product.hpp"
#include "build/result_cache.hpp"
#include "engine/helpers.hpp"
#include "policy/sidecar.hpp"
#include "recipe/values.hpp"
#include "wheel/draft.hpp"

namespace relctl {
namespace {

constexpr const char* step_name = "command";
constexpr int torch_refused = 97;  // As in python/check_torch.py.

// torch's dialect cannot say everything. The nearest list is given then, and the gate compares.
ArchList nearest_plain_list(const ArchList& archs, bool ptx_needs_cubin) {
    ArchList plain;
    for (const Target& target : CorePlan::shipped_targets(archs)) {
        plain.stages[target.arch].insert(target);
        if (ptx_needs_cubin) plain.stages[target.arch].insert({.arch = target.arch});
    }
    return plain;
}

Environment build_variables(const Workshop& workshop) {
    const CorePlan& core = workshop.core;
    const Toolchain& tools = workshop.tools;
    const std::string jobs = std::to_string(workshop.options.jobs);
    Environment variables{{"CC", tools.get("cc")},
                          {"CXX", tools.get("cxx")},
                          {"MAX_JOBS", jobs},
                          {"CMAKE_BUILD_PARALLEL_LEVEL", jobs},
                          {"RELCTL_TAG", core.tag},
                          {"RELCTL_MACHINE", core.machine},
                          {"RELCTL_PYTHON", core.python}};
    if (!core.cuda.empty()) {
        variables.insert(
            {{"CUDA_HOME", tools.get("cuda_home")},
             {"CUDA_PATH", tools.get("cuda_home")},
             {"CUDACXX", tools.nvcc()},
             {"CUDAHOSTCXX", tools.get("cxx")},
             {"FORCE_CUDA", "1"},
             {"RELCTL_CUDA", core.cuda.first(2).text()},
             {"CUDAARCHS",
              format_archs(nearest_plain_list(core.archs(), false), Dialect::cmake).value_or("")},
             {"TORCH_CUDA_ARCH_LIST",
              format_archs(nearest_plain_list(core.archs(), true), Dialect::torch).value_or("")},
             {"RELCTL_GENCODE", join(gencode_flags(core.archs()), " ")}});
    }
    for (const char* language : {"C", "CXX", "CUDA"}) {
        variables[fmt::format("CMAKE_{}_COMPILER_LAUNCHER", language)] =
            core.launcher.empty() ? "" : tools.get(core.launcher);
    }
    std::erase_if(variables, [](const auto& variable) { return variable.second.empty(); });
    return variables;
}

class CommandBuild {
public:
    CommandBuild(Workshop& workshop, const CommandSettings& settings)
        : workshop_(workshop), settings_(settings) {}

    Product run() {
        const Strings files = settings_.inputs.empty()
                                  ? project_files(root_, workshop_.options.result_folders())
                                  : files_matching(root_, settings_.inputs);
        Product product;
        for (const std::string& file : files) product.inputs[file] = sources_.hash(file);
        if (settings_.inputs.empty() || has(settings_.inputs, ".git")) repository_ = find_repository(root_);
        if (repository_ && !fs::equivalent(repository_->top, root_)) repository_.reset();

        const Json key = key_for(files);
        std::string reason;
        std::optional<StepResult> result = cache_.restore(step_name, key, scratch_, reason);
        product.was_cached = result.has_value();
        if (!result) {
            say(fmt::format("{}: running its command, because {}", core_.id, reason));
            copy_sources(root_, files, copy_);
            sources_.require_untouched(product.inputs, core_.id);
            result = build();
            result->inputs.files = product.inputs;
            cache_.store(step_name, key, *result, scratch_);
        }
        product.seconds[step_name] = result->seconds;
        for (const auto& [name, digest] : result->outputs) {
            const auto [folder, inner] = cut(name, "/");
            if (folder != "outputs") continue;
            (inner.ends_with(".whl") && !contains(inner, "/") ? product.wheel : product.files[inner]) =
                scratch_ / name;
        }
        return product;
    }

private:
    [[nodiscard]] Json key_for(const Strings& files) const {
        Json key = workshop_.identity();
        key["command"] = {settings_.setup,    settings_.command, settings_.outputs,
                          core_.torch.text(), core_.tag,         core_.machine,
                          core_.python,       core_.library,     core_.vendor};
        key["targets"] = gencode_flags(core_.archs());
        key["list of inputs"] = with_modes(root_, files);
        key["git revision"] = repository_ ? history_digest(*repository_) : "";
        key["SOURCE_DATE_EPOCH"] = release_time();
        return key;
    }

    // A set-up step that is a string runs in the build's own shell, so what it exports stays set.
    [[nodiscard]] std::string script() const {
        std::string text = script_of(settings_.setup) + "\n";
        if (!core_.torch.empty()) {
            // After the set-up step, which may be what installs torch.
            write_embedded("python/check_torch.py", scratch_);
            text += shell_join({"python", workshop_.scratch_in_job() + "/check_torch.py", core_.torch.text(),
                                core_.cuda.first(1).text()}) +
                    "\n";
        }
        return text + shell_join(settings_.command) + "\n";
    }

    Job make_job() {
        Job job = workshop_.job();
        job.folder = workshop_.engine.path_of(
            job.mounts.emplace_back(Mount{.host = copy_, .guest = "/src", .writable = true}));
        if (repository_) job.mounts.push_back(attach_history(*repository_, copy_, workshop_.engine));
        job.environment.merge(build_variables(workshop_));
        job.may_change_image = !core_.image.empty() && !settings_.setup.empty();
        write_file(scratch_ / "command.sh", script());
        job.arguments = {"/bin/sh", "-e", workshop_.scratch_in_job() + "/command.sh"};
        job.on_line = [this](const std::string& line) {
            if (!trim(line).empty()) show_status(fmt::format("{}: {}", core_.id, line.substr(0, 400)));
        };
        return core_.launcher.empty() ? job : with_launcher(std::move(job), workshop_);
    }

    StepResult build() {
        // An output of an earlier build by hand must not pass for this one's.
        for (const std::string& pattern : settings_.outputs) {
            for (const std::string& file : files_matching(copy_, {pattern})) {
                if (!is_native_code(copy_ / file)) continue;
                // A pattern that reaches everywhere also meets libraries that the build needs.
                if (pattern.starts_with("**")) {
                    prebuilt_[file] = sources_.hash(file);
                } else {
                    fs::remove(copy_ / file);
                }
            }
        }
        const Job job = make_job();
        const Stopwatch watch;
        const Outcome outcome = workshop_.engine.run(job);
        if (outcome.status == torch_refused && !core_.torch.empty()) {
            throw Error(Exit::usage, fmt::format("{}: {}", core_.id, last_lines(outcome.output, 1)),
                        "name a fitting torch in `pip`, or change `torch` or `cuda`");
        }
        StepResult result{.seconds = {{"all", watch.seconds()}}};
        Problem problem{.exit = Exit::build, .output = last_lines(outcome.output)};
        if (outcome.ok()) {
            problem.message = collect_outputs(result);
            problem.hint = "make `outputs` name what the command writes, relative to the source folder";
            if (!prebuilt_.empty()) {
                problem.hint += fmt::format(
                    "; {} came with the sources and counts only if it is rebuilt: delete it, or have git "
                    "ignore it",
                    prebuilt_.begin()->first);
            }
            if (problem.message.empty()) return with_libraries_to_vendor(std::move(result));
        } else {
            problem.message = core_.id + ": its command failed" +
                              (outcome.timed_out ? "" : fmt::format(" with status {}", outcome.status));
            problem.hint = fmt::format("it sees {}, {}",
                                       settings_.inputs.empty() ? "the files that git does not ignore"
                                                                : "only the files in `inputs`",
                                       core_.network ? "and the variables in `env` and `pass_env`"
                                                     : "and has no network unless `network` is true");
            explain_ending(problem, outcome, core_.timeout_seconds, workshop_.options.jobs);
        }
        workshop_.fail(problem, outcome.output, job);
    }

    static bool is_native_code(const fs::path& path) {
        return fs::is_regular_file(path) &&
               (path.extension() == ".whl" || has_elf_magic(MappedFile(path).bytes()));
    }

    // The copy is gone by the time of a cache hit, so what may be vendored from it is kept too.
    [[nodiscard]] StepResult with_libraries_to_vendor(StepResult result) const {
        for (const std::string& file : core_.vendor.empty() ? Strings() : list_files(copy_)) {
            const std::string name = base_name(file);
            if (!contains(name, ".so") || !matches_any(core_.vendor, name) ||
                !is_within(copy_ / file, copy_) || !is_native_code(copy_ / file)) {
                continue;
            }
            copy_contents(copy_ / file, scratch_ / "built" / name);
            result.outputs["built/" + name] = sha256_of_file(copy_ / file);
        }
        return result;
    }

    // Returns what is wrong, if anything.
    std::string collect_outputs(StepResult& result) const {
        std::map<std::string, std::string> origins;
        for (const std::string& pattern : settings_.outputs) {
            Strings matches = files_matching(copy_, {pattern});
            std::erase_if(matches, [&](const std::string& file) {
                return prebuilt_.contains(file) && prebuilt_.at(file) == hash_of_source(copy_ / file);
            });
            if (matches.empty()) {
                return fmt::format("{}: its command ended with status 0, but left no {}", core_.id, pattern);
            }
            for (const std::string& match : expand_glob(copy_, pattern)) {
                // A folder keeps its own name, and what is in it keeps its place.
                const std::size_t start = match.size() - base_name(match).size();
                for (const std::string& file : matches) {
                    if (file != match && !file.starts_with(match + "/") && !match.empty()) continue;
                    const auto [first, is_new] = origins.emplace(file.substr(start), file);
                    if (!is_new && first->second != file) {
                        return fmt::format("{}: the outputs {} and {} have one name", core_.id, first->second,
                                           file);
                    }
                }
            }
        }
        // A project may write its own sidecar beside the library, and not think of it as an output.
        const std::string sidecar = join_path(folder_of(origins.begin()->second), sidecar_name);
        if (fs::exists(copy_ / sidecar) && !contains(origins.begin()->first, "/")) {
            origins.emplace(sidecar_name, sidecar);
        }
        for (const auto& [name, file] : origins) {
            if (!is_within(copy_ / file, copy_) || !fs::is_regular_file(copy_ / file)) {
                return fmt::format("{}: the output {} is a link to something that is not a file of the build",
                                   core_.id, file);
            }
            copy_contents(copy_ / file, scratch_ / "outputs" / name);
            result.outputs["outputs/" + name] = sha256_of_file(copy_ / file);
            if (is_executable(copy_ / file)) result.executables.push_back("outputs/" + name);
        }
        return {};
    }

    Workshop& workshop_;
    const CommandSettings& settings_;
    const CorePlan& core_ = workshop_.core;
    const fs::path root_ = workshop_.plan.recipe.source;
    const fs::path scratch_ = workshop_.scratch();
    const fs::path copy_ = workshop_.work.path() / "src";
    SourceView sources_{root_};
    ResultCache cache_{sources_, root_.string() + core_.id, workshop_.options.use_cache};
    std::optional<Repository> repository_;
    FileHashes prebuilt_;
};

}  // namespace

Product run_core_command(Workshop& workshop, const CommandSettings& settings) {
    return CommandBuild(workshop, settings).run();
}

}  // namespace relctl
