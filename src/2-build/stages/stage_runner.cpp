// Takes each stage of a call from the store, or has the executor run it and then stores it.
//
// A tool's key is its command, its variables and the files that it is given. All else that it reads is
// traced, and checked before its result is used again. So nothing ties a result to an image, a Python or a
// torch but the files themselves: the same PTX gives the same cubin in every cell.

#include "stages/stage_runner.hpp"

#include <csignal>
#include <fmt/format.h>
#include <future>
#include <list>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "secrets/scan.hpp"

namespace relctl {
namespace {

// cicc and fatbinary leave these too, and nothing reads them.
bool is_unused(const std::string& name) {
    return matches_any({"*.cudafe1.c", "*.cudafe1.gpu", "*.fatbin"}, name);
}

// Of `# 1 "a.h" 1 3`, which enters a system header, `a.h" 1 3`.
Strings entering_markers(std::string_view text) {
    Strings markers;
    for (std::size_t start = 0; (start = search(text, "\n# 1 \"", start)) != std::string_view::npos;) {
        start += 6;
        const std::string_view marker = text.substr(start, text.find('\n', start) - start);
        if (marker.contains("\" 1")) markers.emplace_back(marker);
    }
    return markers;
}

// A stage's preprocessor, or its main command.
struct Tool {
    const CallStage& stage;
    const ToolCommand& command;
    double chain_seconds = 0;
    StageReport& report;
    Strings files = intermediates_in(command.line);
    Strings inputs;  // Those of the files that it reads.
};

class StageRunner {
public:
    StageRunner(const CallPlan& plan, const Call& call, Environment variables, const StageServices& services)
        : plan_(plan), call_(call), services_(services), variables_(std::move(variables)) {}

    OrReason<StagesResult> run() {
        const std::vector<CallStage>& stages = plan_.stages;
        std::vector<double> chains(stages.size());
        for (std::size_t index = chains.size(); index-- > 0;) {
            chains[index] += services_.expected_seconds(stages[index]);
            for (const std::size_t earlier : stages[index].after)
                chains[earlier] = std::max(chains[earlier], chains[index]);
        }
        std::vector<std::shared_future<bool>> done;
        for (std::size_t index = 0; index < stages.size(); ++index) {
            const auto earlier = map_each(stages[index].after, [&](std::size_t each) { return done[each]; });
            done.emplace_back(std::async(
                stages.size() > 1 ? std::launch::async : std::launch::deferred, [&, index, earlier] {
                    return std::ranges::all_of(earlier, [](const auto& each) { return each.get(); }) &&
                           run_stage(stages[index], chains[index]);
                }));
        }
        for (const auto& each : done) each.wait();
        for (const auto& each : done) each.get();
        if (refusal_) return std::unexpected(*refusal_);
        end_.err = plan_.warnings;
        for (const auto& [order, result] : results_) {
            end_.out += result.out;
            end_.err += result.err;
            append(end_.markers, result.markers);
        }
        return std::move(end_);
    }

private:
    [[nodiscard]] std::string variable(const std::string& name, const std::string& otherwise) const {
        return call_.environment.contains(name) ? call_.environment.at(name) : otherwise;
    }

    [[nodiscard]] ToolContext context_of(const Tool& tool) const {
        return {files_, tool.command, variable("SOURCE_DATE_EPOCH", ""), variable("PWD", call_.folder)};
    }

    bool run_stage(const CallStage& stage, double chain_seconds) {
        StageReport report;
        Tool main{.stage = stage, .command = stage.command, .chain_seconds = chain_seconds, .report = report};
        std::ranges::copy_if(main.files, std::back_inserter(main.inputs), [&](const std::string& name) {
            return name == stage.preprocessed || std::ranges::any_of(stage.after, [&](std::size_t earlier) {
                       return std::ranges::contains(intermediates_in(plan_.stages[earlier].command.line),
                                                    name);
                   });
        });
        std::optional<Tool> preprocessor;
        std::optional<StageResult> text = StageResult();
        if (stage.preprocessor) {
            preprocessor.emplace(stage, *stage.preprocessor, chain_seconds, report);
            const std::string key = key_of(*preprocessor, "");
            text = find_or_run(*preprocessor, key, [&] { return execute(*preprocessor, key); });
            if (!text) return false;
        }
        const std::string key = key_of(main, text->text_hash);
        report.was_reused = true;
        const std::optional<StageResult> result = find_or_run(main, key, [&]() -> std::optional<StageResult> {
            report.was_reused = false;
            // The preprocessed text is not stored, so it is made again if the store stood in for it.
            const bool lacks_text = preprocessor && !fs::exists(files_.intermediates / stage.preprocessed);
            const std::optional<StageResult> again = lacks_text ? execute(*preprocessor, "") : text;
            return again ? execute(main, key_of(main, again->text_hash)) : std::nullopt;
        });
        if (result) services_.on_done(stage, report);
        return result.has_value();
    }

    [[nodiscard]] std::string key_of(const Tool& tool, const std::string& preprocessed) const {
        std::string command = tool.command.key;
        // nvcc names a file by its target only where there are several, so names count by their place.
        for (std::size_t place = 0; place < tool.files.size(); ++place) {
            const std::string& name = tool.files[place];
            const bool is_hashed =
                std::ranges::contains(tool.inputs, name) && name != tool.stage.preprocessed;
            command = replace_all(command, std::string(call_folder) + name + "\"",
                                  fmt::format("<{} {}>\"", place,
                                              is_hashed ? sha256_of_file(files_.intermediates / name) : ""));
        }
        Json key{
            {"format", 3}, {"command", command}, {"variables", variables_}, {"preprocessed", preprocessed}};
        // A key keeps only so many results, and projects have many a main.c.
        if (tool.command.reads_sources && tool.inputs.empty())
            key["source"] = files_.look_at(tool.stage.file).content.hash;
        // A compiler skips a folder that it was given before, and may then take its headers for the system's.
        const Strings inodes = map_each(tool.command.search_folders, [&](const std::string& folder) {
            return files_.look_at(folder).inode;
        });
        for (const std::string& inode : inodes)
            key["same folders"].push_back(std::ranges::find(inodes, inode) - inodes.begin());
        if (export_all(variables_).contains("_INCLUDE_PATH=") || variables_.contains("CPATH"))
            key["search folders"] = tool.command.search_folders;
        return digest_of(key);
    }

    // Calls with one key wait for each other, as one's result may serve all. After a miss, a call waits only
    // for those with the same changed inputs.
    std::optional<StageResult> find_or_run(const Tool& tool, const std::string& key,
                                           const std::function<std::optional<StageResult>()>& run_it) {
        const ToolContext context = context_of(tool);
        const auto restore = [&](const StageResult& stored) {
            return stored.inputs.changes(context, 1).empty() &&
                   std::ranges::all_of(stored.outputs, [&](const auto& output) {
                       return services_.store.fetch(
                           output.second, files_.intermediates / tool.files.at(std::stoul(output.first)));
                   });
        };
        std::optional<KeyLocks::Lock> lock(std::in_place, services_.locks, key);
        std::optional<StageInputs> latest;
        std::optional<StageResult> result = services_.store.find(key, [&](const StageResult& stored) {
            if (!latest) latest = stored.inputs;
            return restore(stored);
        });
        if (!result && latest) {
            lock.emplace(services_.locks, key + join(latest->changes(context, SIZE_MAX)) + "\n");
            result = services_.store.find(key, restore);
        }
        if (!result) return run_it();
        keep(tool, *result,
             services_.lists_accesses ? result->inputs.accesses(context) : std::vector<Access>());
        return result;
    }

    void keep(const Tool& tool, const StageResult& result, const std::vector<Access>& accesses) {
        const std::scoped_lock lock(mutex_);
        results_[tool.command.order] = result;
        if (services_.lists_accesses) append(end_.accesses, accesses);
    }

    // Runs the tool, and stores its result if it has a key.
    std::optional<StageResult> execute(const Tool& tool, const std::string& key) {
        if (const std::scoped_lock lock(mutex_); refusal_ || end_.status != 0) return std::nullopt;
        const ToolContext context = context_of(tool);
        Environment variables = variables_;
        // An older loader would seek each library in a dozen more folders, and the tracer stops at each.
        variables.insert(
            {{"TMPDIR", std::string(call_folder)}, {"PWD", context.folder_name}, {"LD_HWCAP_MASK", "0"}});
        if (!context.time.empty()) variables["SOURCE_DATE_EPOCH"] = context.time;
        const ToolResult end = services_.executor.run(
            {services_.name_of(tool.stage), tool.command.line, variables, tool.chain_seconds});
        StageResult result{.out = end.out, .err = end.err};
        if (end.status == 128 + SIGKILL) result.err += "relctl: a compiler died due to signal 9\n";
        std::optional<Reason> refusal =
            end.accesses ? reason_to_distrust(*end.accesses, files_) : Reason{Reason::Kind::untraced};
        // The whole call says best what is wrong. But it would only run out of memory again.
        if (end.status != 0 && !refusal) refusal = Reason{Reason::Kind::stage_failed};
        if (refusal) {
            keep(tool, result, {});
            const std::scoped_lock lock(mutex_);
            if (end.lacked_memory) end_.status = end.status;
            if (!end.lacked_memory && !refusal_) refusal_ = refusal;
            return std::nullopt;
        }
        tool.report.cost = {.seconds = tool.report.cost.seconds + end.cost.seconds,
                            .memory = std::max(tool.report.cost.memory, end.cost.memory)};
        if (std::optional<Reason> reason = complete_and_store(tool, key, end.accesses.value(), result))
            tool.report.not_stored = std::move(reason);
        keep(tool, result, end.accesses.value());
        return result;
    }

    std::optional<Reason> complete_and_store(const Tool& tool, const std::string& key,
                                             const std::vector<Access>& accesses, StageResult& result) {
        const Secrets& secrets = services_.secrets;
        std::map<std::string, fs::path> outputs;
        std::list<MappedFile> contents;
        for (std::size_t place = 0; place < tool.files.size(); ++place) {
            const std::string& name = tool.files[place];
            const fs::path file = files_.intermediates / name;
            if (std::ranges::contains(tool.inputs, name) || is_unused(name) || !fs::exists(file)) continue;
            const std::string_view content = as_text(contents.emplace_back(file).bytes());
            // Later stages have it in forms that no search finds, such as the numbers of an array in PTX.
            if (!secrets.empty() && find_secret(file, "", secrets)) holds_secret_ = true;
            if (name == tool.stage.preprocessed) {
                result.text_hash = sha256(content);
                result.markers = entering_markers(content);
            } else {
                outputs[result.outputs[std::to_string(place)] = sha256(content)] = file;
            }
        }
        OrReason<StageInputs> inputs =
            inputs_of(accesses, context_of(tool), tool.files, [&](const std::string& text) {
                return (result.out + result.err).contains(text) ||
                       std::ranges::any_of(contents, [&](const MappedFile& each) {
                           return search(as_text(each.bytes()), text) != std::string_view::npos;
                       });
            });
        if (!inputs) return inputs.error();
        result.inputs = std::move(*inputs);
        if (holds_secret_ || (!secrets.empty() && secrets.find_in(to_bytes(result))))
            return Reason{Reason::Kind::secret};
        try {
            if (!key.empty()) services_.store.save(key, result, outputs);
        } catch (const Error& error) {
            return Reason{Reason::Kind::store_failed, error.what()};
        }
        return std::nullopt;
    }

    const CallPlan& plan_;
    const Call& call_;
    const StageServices& services_;
    const JobFiles& files_ = services_.files;
    const Environment variables_;
    std::atomic<bool> holds_secret_ =
        services_.secrets.find_in(join(call_.words, " ") + export_all(variables_)).has_value();
    std::mutex mutex_;
    std::map<std::size_t, StageResult> results_;  // In the order of their messages.
    std::optional<Reason> refusal_;
    StagesResult end_;
};

}  // namespace

OrReason<StagesResult> run_stages(const CallPlan& plan, const Call& call, const StageServices& services) {
    return compiler_variables(call.environment).and_then([&](Environment variables) {
        for (const auto& [name, value] : plan.variables) variables[name] = value;
        if (variables.contains("PATH") && !services.own_commands.empty())
            variables["PATH"] = replace_all(variables["PATH"], services.own_commands + ":", "");
        return StageRunner(plan, call, std::move(variables), services).run();
    });
}

}  // namespace relctl
