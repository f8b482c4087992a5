// Runs a compiler call stage by stage, each from the cache if it can be.
//
// A stage's key is its script, its variables and the intermediate files that it is given. All else that it
// reads is traced, and checked before its result is used again. So nothing ties a result to an image, a
// Python or a torch but the files themselves: the same PTX gives the same cubin in every cell.

#include "stages/call_run.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "secrets/scan.hpp"
#include "stages/nvcc_listing.hpp"

namespace relctl {
namespace {

// A stage is given only what compilers read, so that a cell's other variables need not be in its key.
Environment compiler_variables(Environment variables) {
    static const Strings read = split(
        "PATH LD_LIBRARY_PATH LANG LC_* TZ CPATH *_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_* CCC_* "
        "CLANG_* "
        "NVCC_* NVVM* LIBNVVM* CICC_* CUDAFE_* PTXAS_* CCACHE_* CONDA_BUILD_SYSROOT");
    std::erase_if(variables, [](const auto& variable) { return !matches_any(read, variable.first); });
    return variables;
}

// cicc leaves these too, and nothing reads them.
bool is_unused(const std::string& name) {
    return matches_any({"*.cudafe1.c", "*.cudafe1.gpu", "*.fatbin"}, name);
}

std::vector<double> chain_seconds(const CallPlan& plan,
                                  const std::function<double(const CallStage&)>& seconds_of) {
    std::vector<double> chains(plan.stages.size());
    for (std::size_t index = chains.size(); index-- > 0;) {
        chains[index] += seconds_of(plan.stages[index]);
        for (const std::size_t earlier : plan.stages[index].after)
            chains[earlier] = std::max(chains[earlier], chains[index]);
    }
    return chains;
}

}  // namespace

// A stage's preprocessor, or the rest of it.
struct CallRun::Part {
    const CallStage& stage;
    std::string name;  // Of its script and its logs.
    std::string script;
    bool is_preprocessor = false;
    double chain_seconds = 0;
    Strings files = intermediates_in(script);
    Strings given;  // Those of the files that earlier stages made.
    Cost& cost;
};

CallRun::CallRun(Caller& caller, Pool& pool, const CallSettings& settings, std::size_t number)
    : caller_(caller),
      pool_(pool),
      settings_(settings),
      folder_(settings.scratch / "calls" / std::to_string(number)),
      folder_in_job_(fmt::format("{}/calls/{}", settings.scratch_in_job, number)),
      files_{.root = caller.root(),
             .folder = caller.call().folder,
             .intermediates = folder_ / "files",
             .memo = pool.hashes} {
    fs::create_directories(files_.intermediates);
    const Environment& environment = caller.call().environment;
    if (environment.contains("SOURCE_DATE_EPOCH")) time_ = environment.at("SOURCE_DATE_EPOCH");
}

CallRun::~CallRun() {
    if (!settings_.keeps_files) remove_tree(folder_);
}

std::string CallRun::shown(const std::string& path) const {
    std::string whole = fs::absolute(path, files_.folder).lexically_normal().string();
    for (const std::string& folder : settings_.source_folders) {
        if (whole.starts_with(folder + "/")) return settings_.secrets.hide(whole.substr(folder.size() + 1));
    }
    return settings_.secrets.hide(std::move(whole));
}

std::string CallRun::write_script(const std::string& name, const std::string& script) const {
    write_file(folder_ / name,
               fmt::format("call={}\nexec 9<\"$call/files\"\n{}", shell_quote(folder_in_job_), script));
    return folder_in_job_ + "/" + name;
}

std::optional<std::string> CallRun::ask_nvcc() {
    const std::string script =
        fmt::format("exec {} --dryrun --keep --keep-dir \"$call/files\" >\"$call/listing\" 2>&1 </dev/null\n",
                    shell_join(caller_.call().words));
    if (caller_.run(write_script("ask", script)).status != 0) return std::nullopt;
    return replace_all(read_text(folder_ / "listing"), folder_in_job_ + "/files/", call_folder);
}

int CallRun::run_whole(const Strings& words, const StageName& name) {
    const std::string script = fmt::format(
        "status=0\n{} 2>\"$call/errors\" 9<&- || status=$?\ncat \"$call/errors\" >&2\nexit $status\n",
        shell_join(words));
    const ErrandEnd end =
        pool_.run(caller_, {.core = settings_.core,
                            .name = name,
                            .script_in_job = write_script("whole", script),
                            .errors = folder_ / "errors",
                            .chain_seconds = pool_.forecast.cost_of(name).seconds,
                            // A launcher's server compiles, perhaps on another machine.
                            .memory = settings_.launcher ? settings_.memory.value_or(0) : settings_.memory});
    if (end.status == 0) pool_.note_ran({settings_.core, name, end.cost});
    return end.status;
}

std::optional<int> CallRun::run_stages(const CallPlan& plan) {
    variables_ = plan.variables;
    variables_.merge(compiler_variables(caller_.call().environment));
    variables_["TMPDIR"] = call_folder;
    holds_secret_ =
        settings_.secrets.find_in(join(caller_.call().words, " ") + export_all(variables_)).has_value();
    const std::vector<double> chains = chain_seconds(plan, [&](const CallStage& stage) {
        pool_.forecast.expect(settings_.core, {shown(stage.file), stage.name});
        return pool_.forecast.cost_of({shown(stage.file), stage.name}).seconds;
    });
    std::vector<std::shared_future<bool>> outcomes;
    for (std::size_t index = 0; index < plan.stages.size(); ++index) {
        const auto earlier =
            map_each(plan.stages[index].after, [&](std::size_t each) { return outcomes[each]; });
        outcomes.emplace_back(std::async(std::launch::async, [&, index, earlier] {
            return std::ranges::all_of(earlier, [](const auto& each) { return each.get(); }) &&
                   run_stage(plan, index, chains[index]);
        }));
    }
    for (const auto& outcome : outcomes) outcome.wait();
    const bool is_done = std::ranges::all_of(outcomes, [](const auto& outcome) { return outcome.get(); });
    // The compiler's own word on a failure is the right one. But one that was killed twice would be again.
    if (!is_done && !failure_.value().was_killed) return std::nullopt;
    std::string printed;
    std::string warned;
    for (const auto& [index, log] : logs_) {
        printed += log.first;
        warned += log.second;
    }
    if (!is_done) warned += "relctl: a compiler died due to signal 9\n";
    write_file(folder_ / "printed", printed);
    write_file(folder_ / "warned", warned);
    const std::string replay = std::string(printed.empty() ? "" : "cat \"$call/printed\"\n") +
                               (warned.empty() ? "" : "cat \"$call/warned\" >&2\n");
    return caller_.run(write_script("ending", replay + (is_done ? plan.ending : "exit 137\n"))).status;
}

// nvcc names a file by its target only where there are several, so names count by their place.
std::string CallRun::key_of(const Part& part, const std::string& script) const {
    std::string key = script;
    for (std::size_t place = 0; place < part.files.size(); ++place) {
        const std::string& name = part.files[place];
        const bool is_given = std::ranges::contains(part.given, name) && name != part.stage.preprocessed;
        key = replace_all(
            key, std::string(call_folder) + name + "\"",
            fmt::format("<{} {}>\"", place, is_given ? sha256_of_file(files_.intermediates / name) : ""));
    }
    return export_all(variables_) + key;
}

bool CallRun::run_stage(const CallPlan& plan, std::size_t index, double chain_seconds) {
    const CallStage& stage = plan.stages[index];
    Cost cost;
    const auto part_of = [&](const std::string& script, bool is_preprocessor) {
        Part part{.stage = stage,
                  .name = fmt::format("{}{}", index, is_preprocessor ? ".pre" : ""),
                  .script = script,
                  .is_preprocessor = is_preprocessor,
                  .chain_seconds = chain_seconds,
                  .cost = cost};
        std::ranges::copy_if(part.files, std::back_inserter(part.given), [&](const std::string& name) {
            return (!is_preprocessor && name == stage.preprocessed) ||
                   std::ranges::any_of(stage.after, [&](std::size_t earlier) {
                       return std::ranges::contains(intermediates_in(plan.stages[earlier].script), name);
                   });
        });
        return part;
    };
    const Part preprocessor = part_of(stage.preprocessor.value_or(""), true);
    const Part rest = part_of(stage.script, false);
    std::optional<StageResult> first = StageResult();
    if (stage.preprocessor) {
        const StageCache::Claim claim(pool_.cache,
                                      files_.folder + "\n" + key_of(preprocessor, preprocessor.script));
        first = claim.restore(files_, preprocessor.files, time_).or_else([&] {
            return execute(preprocessor, &claim);
        });
        if (!first) return false;
    }
    const StageCache::Claim claim(pool_.cache,
                                  first->digest + "\n" + key_of(rest, stage.key.value_or(stage.script)));
    std::optional<StageResult> second = claim.restore(files_, rest.files, time_);
    const bool is_reused = second.has_value();
    if (!second) {
        const bool needs_text =
            stage.preprocessor && !stage.key && !fs::exists(files_.intermediates / stage.preprocessed);
        const std::optional<StageResult> again = needs_text ? execute(preprocessor, nullptr) : first;
        second = again ? execute(rest, again->digest == first->digest ? &claim : nullptr) : std::nullopt;
        if (!second) return false;
    }
    const StageName name{shown(stage.file), stage.name};
    pool_.forecast.settle(settings_.core, name);
    if (is_reused) pool_.note_reused();
    if (!is_reused || cost.seconds > 0)
        pool_.note_ran({settings_.core, {name.file, is_reused ? "preprocessor" : name.stage}, cost});
    const std::scoped_lock lock(mutex_);
    logs_[index] = {first->printed + second->printed, first->warned + second->warned};
    return true;
}

bool CallRun::holds_secret(const fs::path& file) {
    // From here on it would be in forms that no search finds, such as the numbers of an array in PTX.
    if (!settings_.secrets.empty() && find_secret(file, "", settings_.secrets)) holds_secret_ = true;
    return holds_secret_;
}

std::optional<StageInputs> CallRun::traced_inputs(const Part& part) const {
    const fs::path log = folder_ / (part.name + ".trace");
    auto accesses = fs::exists(log) ? parse_trace(as_text(MappedFile(log).bytes())) : std::nullopt;
    if (!accesses || (part.is_preprocessor && matches_any({"*__DATE__*", "*__TIME*"}, part.script)))
        return std::nullopt;
    return inputs_of({.accesses = std::move(*accesses),
                      .own_folder = folder_in_job_,
                      .keyed = part.files,
                      .is_preprocessor = part.is_preprocessor,
                      .time = time_},
                     files_);
}

std::optional<StageResult> CallRun::execute(const Part& part, const StageCache::Claim* claim) {
    if (const std::scoped_lock lock(mutex_); failure_) return std::nullopt;
    // With no SHELL, bash reads /etc/passwd, which Podman writes for each container.
    Strings command{"env", "-i", "SHELL=/bin/sh"};
    for (const auto& [name, value] : variables_) command.push_back(fmt::format("{}={}", name, value));
    if (!time_.empty()) command.push_back("SOURCE_DATE_EPOCH=" + time_);
    const std::string path = folder_in_job_ + "/" + part.name;
    append(command, {settings_.scratch_in_job + "/trace", path + ".trace", "/bin/sh", "-e", path + ".sh"});
    write_file(folder_ / (part.name + ".sh"), part.script);
    const std::string script = fmt::format("exec {0} >\"$call/{1}.out\" 2>\"$call/{1}.err\" </dev/null\n",
                                           shell_join(command), part.name);
    const ErrandEnd end = pool_.run(caller_, {.core = settings_.core,
                                              .name = {shown(part.stage.file), part.stage.name},
                                              .script_in_job = write_script(part.name, script),
                                              .errors = folder_ / (part.name + ".err"),
                                              .chain_seconds = part.chain_seconds,
                                              .memory = settings_.memory});
    if (end.status != 0) {
        const std::scoped_lock lock(mutex_);
        if (!failure_) failure_ = end;
        return std::nullopt;
    }
    part.cost = {.seconds = part.cost.seconds + end.cost.seconds,
                 .memory = std::max(part.cost.memory, end.cost.memory)};
    StageResult result{.printed = read_text(folder_ / (part.name + ".out")),
                       .warned = read_text(folder_ / (part.name + ".err"))};
    std::optional<StageInputs> inputs = traced_inputs(part);
    for (std::size_t place = 0; place < part.files.size(); ++place) {
        const std::string& name = part.files[place];
        const fs::path file = files_.intermediates / name;
        if (std::ranges::contains(part.given, name) || is_unused(name) || !fs::exists(file)) continue;
        const MappedFile content(file);
        const auto holds = [&](std::string_view text) {
            return search(as_text(content.bytes()), text) != std::string_view::npos;
        };
        if (holds_secret(file)) inputs.reset();
        if (name != part.stage.preprocessed) {
            result.outputs[std::to_string(place)] = sha256(content.bytes());
            if (inputs && holds(files_.folder)) inputs->folder = files_.folder;
        } else {
            // The assembler looks for these files by the flags that this text stands for.
            result.digest =
                sha256(content.bytes()) + (holds(".incbin") || holds(".include ") ? sha256(part.script) : "");
        }
    }
    if (inputs) result.inputs = std::move(*inputs);
    // The entry also lists the paths that were read.
    if (claim != nullptr && inputs && !holds_secret_ &&
        (settings_.secrets.empty() ||
         !settings_.secrets.find_in(result.printed + result.warned + to_text(result.inputs))))
        claim->store(result, files_, part.files);
    return result;
}

}  // namespace relctl
