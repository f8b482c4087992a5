// A tool's key is its command, its variables and the files that it is given. All else that it reads is
// traced, and checked before its result is used again. So nothing ties a result to an image, a Python or a
// torch but the files themselves: the same PTX gives the same cubin in every cell.

#include "stages/tool_runner.hpp"

#include <csignal>
#include <fmt/format.h>
#include <list>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "secrets/scan.hpp"

namespace relctl {
namespace {

// cicc and fatbinary leave these too, and no later stage reads them.
bool is_unused(const std::string& name) {
    return matches_any({"*.cudafe1.c", "*.cudafe1.gpu", "*.fatbin"}, name);
}

}  // namespace

ToolRunner::ToolRunner(const Call& call, Environment variables, const StageServices& services)
    : call_(call),
      services_(services),
      files_(services.files),
      variables_(std::move(variables)),
      holds_secret_(services.secrets.find_in(join(call.words, " ") + export_all(variables_)).has_value()) {}

ToolContext ToolRunner::context_of(const Tool& tool) const {
    const auto variable = [&](const std::string& name, const std::string& otherwise) {
        return call_.environment.contains(name) ? call_.environment.at(name) : otherwise;
    };
    return {files_, tool.command, variable("SOURCE_DATE_EPOCH", ""), variable("PWD", call_.folder)};
}

std::string ToolRunner::key_of(const Tool& tool, const std::string& preprocessed) const {
    const Strings files = intermediates_in(tool.command.line);
    std::string command = tool.command.key;
    // nvcc names a file by its target only where there are several, so names count by their place.
    for (std::size_t place = 0; place < files.size(); ++place) {
        const std::string& name = files[place];
        const bool is_hashed = std::ranges::contains(tool.inputs, name) && name != tool.stage.preprocessed;
        command = replace_all(
            command, std::string(call_folder) + name + "\"",
            fmt::format("<{} {}>\"", place, is_hashed ? sha256_of_file(files_.intermediates / name) : ""));
    }
    Json key{{"format", 5}, {"command", command}, {"variables", variables_}, {"preprocessed", preprocessed}};
    // A key keeps only so many results, and projects have many a main.c.
    if (tool.command.reads_sources && tool.inputs.empty())
        key["source"] = files_.look_at(tool.stage.file).content.hash;
    // A compiler skips a folder that it was given before, and may then take its headers for the system's.
    const Strings inodes = map_each(tool.command.search_folders,
                                    [&](const std::string& folder) { return files_.look_at(folder).inode; });
    for (const std::string& inode : inodes)
        key["same folders"].push_back(std::ranges::find(inodes, inode) - inodes.begin());
    if (export_all(variables_).contains("_INCLUDE_PATH=") || variables_.contains("CPATH"))
        key["search folders"] = tool.command.search_folders;
    return digest_of(key);
}

bool ToolRunner::is_current(const Tool& tool, const StageResult& stored) const {
    return stored.inputs.changes(context_of(tool), 1).empty();
}

// Calls with one key wait for each other, as one's result may serve all. After a miss, a call waits only for
// those with the same changed inputs.
std::optional<StageResult> ToolRunner::find_or_run(
    const Tool& tool, const std::string& key, const std::function<std::optional<StageResult>()>& run_it) {
    const ToolContext context = context_of(tool);
    const Strings files = intermediates_in(tool.command.line);
    const auto restore = [&](const StageResult& stored) {
        return is_current(tool, stored) && std::ranges::all_of(stored.outputs, [&](const auto& output) {
                   return services_.store.fetch(output.second,
                                                files_.intermediates / files.at(std::stoul(output.first)));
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
    if (services_.lists_accesses) keep_accesses(result->inputs.accesses(context));
    return result;
}

std::optional<StageResult> ToolRunner::execute(const Tool& tool, const std::string& key) {
    if (const std::scoped_lock lock(mutex_); refusal_ || end_.status != 0) return std::nullopt;
    const ToolContext context = context_of(tool);
    Environment variables = variables_;
    // An older loader would seek each library in a dozen more folders, and the tracer stops at each.
    variables.insert(
        {{"TMPDIR", std::string(call_folder)}, {"PWD", context.folder_name}, {"LD_HWCAP_MASK", "0"}});
    if (!context.time.empty()) variables["SOURCE_DATE_EPOCH"] = context.time;
    // A preprocessor's text is needed here, and only running it shows what to send.
    const bool is_preprocessor = tool.command.reads_sources && !tool.digested.empty();
    const bool is_portable = !is_preprocessor && !holds_secret_;
    const ToolResult end = services_.executor.run(
        {tool.name, tool.command.line, variables, tool.chain_seconds,
         is_portable ? std::optional(tool.inputs) : std::nullopt, tool.command.reads_sources});
    if (end.was_cached && &tool.cost == &tool.report.cost) tool.report.was_cached_by_server = true;
    if (!end.was_cached) tool.cost.add(end.cost);
    StageResult result{.out = end.out,
                       .err = end.err,
                       .processor_seconds = end.cost.processor_seconds,
                       .memory = end.cost.memory};
    if (end.status == 128 + SIGKILL) result.err += "relctl: a compiler died due to signal 9\n";
    std::optional<Reason> refusal =
        end.accesses ? reason_to_distrust(*end.accesses, files_) : Reason{Reason::Kind::untraced};
    // The whole call says best what is wrong. But it would only run out of memory again.
    if (end.status != 0 && !refusal) refusal = Reason{Reason::Kind::stage_failed};
    if (refusal) {
        if (tool.may_fail) return std::nullopt;
        keep_messages(tool, result);
        const std::scoped_lock lock(mutex_);
        if (end.lacked_memory) end_.status = end.status;
        if (!end.lacked_memory && !refusal_) refusal_ = refusal;
        return std::nullopt;
    }
    if (tool.finish) tool.finish(result);
    if (std::optional<Reason> reason = complete(tool, end.accesses.value(), result)) {
        tool.report.not_stored = std::move(reason);
    } else if (!key.empty()) {
        save(tool, key, result);
    }
    if (services_.lists_accesses) keep_accesses(end.accesses.value());
    return result;
}

// Adds its outputs and its inputs. A reason means that it may not be stored.
std::optional<Reason> ToolRunner::complete(const Tool& tool, const std::vector<Access>& accesses,
                                           StageResult& result) {
    const Secrets& secrets = services_.secrets;
    const Strings files = intermediates_in(tool.command.line);
    std::list<MappedFile> contents;
    for (std::size_t place = 0; place < files.size(); ++place) {
        const std::string& name = files[place];
        const fs::path file = files_.intermediates / name;
        if (std::ranges::contains(tool.inputs, name) || is_unused(name) || !fs::exists(file)) continue;
        const Bytes content = contents.emplace_back(file).bytes();
        // Later stages have it in forms that no search finds, such as the numbers of an array in PTX.
        if (!secrets.empty() && find_secret(file, "", secrets)) holds_secret_ = true;
        if (name != tool.digested) result.outputs[std::to_string(place)] = sha256(content);
    }
    OrReason<StageInputs> inputs = inputs_of(accesses, context_of(tool), files, [&](const std::string& text) {
        return (result.out + result.err).contains(text) ||
               std::ranges::any_of(contents, [&](const MappedFile& each) {
                   return search(as_text(each.bytes()), text) != std::string_view::npos;
               });
    });
    if (!inputs) return inputs.error();
    result.inputs = std::move(*inputs);
    if (holds_secret_ || (!secrets.empty() && secrets.find_in(to_bytes(result))))
        return Reason{Reason::Kind::secret};
    return std::nullopt;
}

void ToolRunner::save(const Tool& tool, const std::string& key, const StageResult& result) const {
    if (holds_secret_) return;
    const Strings files = intermediates_in(tool.command.line);
    std::map<std::string, fs::path> outputs;
    for (const auto& [place, hash] : result.outputs)
        outputs[hash] = files_.intermediates / files.at(std::stoul(place));
    try {
        services_.store.save(key, result, outputs);
    } catch (const Error& error) {
        tool.report.not_stored = Reason{Reason::Kind::store_failed, error.what()};
    }
}

void ToolRunner::keep_accesses(const std::vector<Access>& accesses) {
    const std::scoped_lock lock(mutex_);
    append(end_.accesses, accesses);
}

void ToolRunner::keep_messages(const Tool& tool, const StageResult& result) {
    const std::scoped_lock lock(mutex_);
    messages_[tool.command.order] = {.out = result.out, .err = result.err, .markers = result.markers};
}

OrReason<StagesResult> ToolRunner::end() {
    if (refusal_) return std::unexpected(*refusal_);
    for (const auto& [order, each] : messages_) {
        end_.out += each.out;
        end_.err += each.err;
        append(end_.markers, each.markers);
    }
    return std::move(end_);
}

}  // namespace relctl
