// A core that the project's own build makes, in a private copy of the sources.
#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "binary/elf_layout.hpp"
#include "build/failure.hpp"
#include "build/launcher.hpp"
#include "build/product.hpp"
#include "build/result_cache.hpp"
#include "build/secret_scan.hpp"
#include "engine/helpers.hpp"
#include "policy/sidecar.hpp"
#include "recipe/keys.hpp"
#include "recipe/values.hpp"
#include "sources/gaps.hpp"
#include "sources/version_variables.hpp"
#include "wheel/draft.hpp"

namespace relctl {
namespace {

constexpr const char* step_name = "command";
constexpr int torch_refused = 97;  // As in python/check_torch.py.

// A dialect cannot say everything. The nearest list is given then, and the gate compares.
ArchList nearest_list(const ArchList& archs, Dialect dialect) {
    ArchList plain;
    for (Target target : CorePlan::shipped_targets(archs)) {
        if (dialect == Dialect::torch && target.arch.variant == Variant::family)
            target.arch.variant = Variant::plain;
        plain.stages[target.arch].insert(target);
        if (dialect == Dialect::torch) plain.stages[target.arch].insert({.arch = target.arch});
    }
    return plain;
}

std::string spell_archs(const CorePlan& core, Dialect dialect) {
    const ArchList nearest = nearest_list(core.archs(), dialect);
    std::string text = format_archs(nearest, dialect).value_or("");
    if (dialect == Dialect::torch && !core.torch.empty() &&
        nearest.targets() != CorePlan::shipped_targets(core.archs())) {
        warn(fmt::format(
            "{}: torch cannot be asked for {}, so TORCH_CUDA_ARCH_LIST is {}; change `archs`, or pass "
            "$RELCTL_GENCODE to nvcc",
            core.id, format_archs(core.archs()), text));
    }
    return text;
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
        variables.insert({{"CUDA_HOME", tools.get("cuda_home")},
                          {"CUDA_PATH", tools.get("cuda_home")},
                          {"CUDACXX", tools.nvcc()},
                          {"CUDAHOSTCXX", tools.get("cxx")},
                          {"FORCE_CUDA", "1"},
                          {"RELCTL_CUDA", core.cuda.first(2).text()},
                          {"CUDAARCHS", spell_archs(core, Dialect::cmake)},
                          {"TORCH_CUDA_ARCH_LIST", spell_archs(core, Dialect::torch)},
                          {"RELCTL_GENCODE", join(gencode_flags(core.archs()), " ")}});
    }
    for (const char* language : {"C", "CXX", "CUDA"}) {
        variables[fmt::format("CMAKE_{}_COMPILER_LAUNCHER", language)] =
            core.launcher.empty() ? "" : tools.get(core.launcher);
    }
    std::erase_if(variables, [](const auto& variable) { return variable.second.empty(); });
    return variables;
}

// Of these sorted files, the one at the path or those under it.
std::span<const std::string> files_at(const std::string& path, const Strings& files) {
    if (path.empty()) return files;
    if (const auto same = std::ranges::equal_range(files, path); !same.empty()) return same;
    return {std::ranges::lower_bound(files, path + '/'),
            std::ranges::lower_bound(files, path + char{'/' + 1})};
}

class CommandBuild {
public:
    CommandBuild(Workshop& workshop, const CommandSettings& settings)
        : workshop_(workshop), settings_(settings) {}

    Product run() {
        warn_of_gaps(snapshot_);
        if (core_.makes_wheel()) require_project_files(snapshot_, workshop_.plan.recipe.wheel.project);
        const Json key = cache_key();
        const std::optional<std::string> untraced = untraced_input();
        std::string reason = untraced.value_or("");
        std::optional<StepResult> result =
            untraced ? std::nullopt : cache_.restore(step_name, key, scratch_, reason);
        Product product{.was_cached = result.has_value()};
        if (!result) {
            say(fmt::format("{}: running its command, because {}", core_.id, reason));
            result = build();
        }
        // The secrets may be others than when it was cached.
        for (const auto& [name, digest] : result->outputs) {
            refuse_secrets(scratch_ / name, cut(name, "/").second, workshop_.secrets);
        }
        if (!product.was_cached && !untraced) cache_.store(step_name, key, *result, scratch_);
        product.inputs = snapshot_.facts;
        product.inputs.history = result->inputs.history;
        product.seconds[step_name] = result->seconds;
        for (const auto& [name, digest] : result->outputs) {
            const auto [folder, inner] = cut(name, "/");
            if (folder != "outputs") continue;
            if (!inner.ends_with(".whl") || contains(inner, "/")) {
                product.files[inner] = scratch_ / name;
            } else if (const fs::path other = std::exchange(product.wheel, scratch_ / name); !other.empty()) {
                throw Error(Exit::build,
                            fmt::format("{}: its command left two wheels, {} and {}", core_.id,
                                        other.filename().string(), inner),
                            "make `outputs` name the project's own");
            }
        }
        if (!product.wheel.empty()) require_whole_project(product.wheel);
        return product;
    }

private:
    // What the command may read that nothing here can follow.
    [[nodiscard]] std::optional<std::string> untraced_input() const {
        if (core_.network) return "what it fetches over the network cannot be traced";
        if (!workshop_.engine.is_isolated()) return "what it reads of this machine cannot be traced";
        return std::nullopt;
    }

    [[nodiscard]] Json cache_key() const {
        Json key = workshop_.identity();
        key.update(settings_of(core_, Affects::build));
        key["repository"] = map_each(snapshot_.histories, [&](const History& history) {
            return fs::relative(history.top, root_).string();
        });
        key["SOURCE_DATE_EPOCH"] = release_time();
        key["version"] = version_variables_;
        return key;
    }

    // The command is too slow to run twice, as a backend is, so only modules are known to be missed.
    void require_whole_project(const fs::path& wheel) const {
        const Plan& plan = workshop_.plan;
        if (!core_.makes_wheel()) {
            if (settings_.inputs.empty()) return;
            throw Error(Exit::usage,
                        core_.id + ": its command makes a wheel, which needs all of the Python project",
                        "name the wheel in `outputs` by a pattern that ends in .whl");
        }
        std::vector<WithheldFile> files;
        try {
            files = withheld_files(snapshot_, plan.recipe.wheel.project, WheelDraft(wheel).member_names(),
                                   selection_.outputs);
        } catch (const Malformed&) {
            return;  // write_core_folder() reports an unsound wheel.
        }
        std::erase_if(files, [&](const WithheldFile& file) {
            return !file.path.ends_with(".py") || !fs::exists(root_ / folder_of(file.path) / "__init__.py");
        });
        report_withheld(files);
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

    Job make_job(const PrivateCopy& copy) {
        Job job = workshop_.job();
        job.folder = copy.mount_in(job);
        job.environment.merge(build_variables(workshop_));
        for (const auto& [name, value] : version_variables_) {
            if (!core_.env.contains(name)) job.environment[name] = value;
        }
        job.may_change_image = !core_.image.empty() && !settings_.setup.empty();
        write_file(scratch_ / "command.sh", script());
        job.arguments = {"/bin/sh", "-e", workshop_.scratch_in_job() + "/command.sh"};
        job.on_line = [this](const std::string& line) {
            if (!trim(line).empty())
                show_status(fmt::format("{}: {}", core_.id, workshop_.secrets.hide(line).substr(0, 400)));
        };
        return core_.launcher.empty() ? job : with_launcher(std::move(job), workshop_);
    }

    StepResult build() {
        const PrivateCopy copy(snapshot_, workshop_.work.path() / "src", workshop_.engine);
        copy_ = copy.root();
        // An output of an earlier build by hand must not pass for this one's.
        for (const std::string& pattern : settings_.outputs) {
            for (const std::string& file : files_matching(copy_, {pattern})) {
                if (!is_native_code(copy_ / file)) continue;
                // A pattern that reaches everywhere also meets libraries that the build needs.
                if (pattern.starts_with("**")) {
                    prebuilt_[file] = hash_of_source(copy_ / file);
                } else {
                    fs::remove(copy_ / file);
                }
            }
        }
        const Job job = make_job(copy);
        const Stopwatch watch;
        const Outcome outcome = run_job(job);
        if (outcome.status == torch_refused && !core_.torch.empty()) {
            throw Error(Exit::usage, fmt::format("{}: {}", core_.id, last_lines(outcome.output, 1)),
                        "name a fitting torch in `pip`, or change `torch` or `cuda`");
        }
        StepResult result{.inputs = snapshot_.facts, .seconds = {{"all", watch.seconds()}}};
        // A command that never asks git need not run again after a commit or a tag.
        const bool saw_our_copy = !job.may_change_image && workshop_.engine.shares_files(workshop_.image);
        if (saw_our_copy && !copy.history_was_read()) result.inputs.history.clear();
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
            explain_ending(problem, outcome, job, "timeout", workshop_.options.jobs);
        }
        workshop_.fail(problem, outcome.output, job);
    }

    [[nodiscard]] Outcome run_job(const Job& job) const {
        try {
            return workshop_.engine.run(job);
        } catch (const Error&) {
            if (interrupt_signal() != 0)
                say(core_.id + ": its command was stopped, and will start from the beginning");
            throw;
        }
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
                for (const std::string& file : files_at(match, matches)) {
                    const auto [first, is_new] = origins.emplace(file.substr(start), file);
                    if (!is_new && first->second != file) {
                        return fmt::format("{}: the outputs {} and {} have one name", core_.id, first->second,
                                           file);
                    }
                }
            }
        }
        if (origins.empty()) return core_.id + ": its outputs hold no file";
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
            if (is_executable(copy_ / file)) result.executables.insert("outputs/" + name);
        }
        return {};
    }

    Workshop& workshop_;
    const CommandSettings& settings_;
    const CorePlan& core_ = workshop_.core;
    const fs::path root_ = workshop_.plan.recipe.source;
    const fs::path scratch_ = workshop_.scratch();
    const Selection selection_ = selection_for(workshop_.plan, core_, workshop_.options);
    const Snapshot snapshot_ = take_snapshot(root_, selection_);
    const Environment version_variables_ = core_.makes_wheel() ? version_variables(snapshot_) : Environment();
    ResultCache cache_{[this](const SourceFacts& then) { return changes_between(then, snapshot_.facts); },
                       root_.string() + core_.id, workshop_.options.use_cache};
    fs::path copy_;
    FileHashes prebuilt_;
};

}  // namespace

Product run_core_command(Workshop& workshop, const CommandSettings& settings) {
    return CommandBuild(workshop, settings).run();
}

}  // namespace relctl
