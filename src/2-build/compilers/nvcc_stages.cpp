// nvcc is a driver. For each source it runs, one after another:
//
//   the front end   the preprocessor and cudafe++, which separates host code from device code
//   stage 1         for each virtual arch, the preprocessor and cicc, which make PTX
//   stage 2         for each real arch, ptxas, which makes a cubin from that PTX
//   fatbinary       which packs those
//   the host code   the host compiler
//
// and then it may link. A stage waits for those that first name the files that it names.

#include <set>

#include "base/lists.hpp"
#include "compilers/cicc.hpp"
#include "compilers/gcc.hpp"
#include "compilers/nvcc_listing.hpp"

namespace relctl {
namespace {

using Tool = NvccListing::Tool;

ToolCommand with_gcc_key(ToolCommand preprocessor, const std::string& output) {
    if (const std::optional<Strings> words = shell_words(preprocessor.line)) {
        const ToolCommand command = gcc_command(*words, output);
        preprocessor.key = command.key;
        preprocessor.search_folders = command.search_folders;
        preprocessor.unnamed_folders = command.unnamed_folders;
    }
    return preprocessor;
}

class Splitter {
public:
    OrReason<CallPlan> split(const NvccListing& listing) {
        for (const NvccListing::Line& line : listing.lines) {
            ++order_;
            if (plan_.link.empty() && add(line)) continue;
            // What is left is the link, if all of the sources are done.
            if (refusal_ || line.tool == Tool::nvcc || !is_between_sources() || plan_.stages.empty())
                return std::unexpected(refusal_.value_or(Reason{Reason::Kind::unknown_listing}));
            plan_.link += line.text + "\n";
        }
        if (plan_.stages.empty() || !is_between_sources() || (plan_.depfile && objects_.size() > 1))
            return because(Reason::Kind::other_job);
        plan_.variables = listing.variables;
        plan_.warnings = listing.warnings;
        if (!plan_.link.empty()) plan_.link.insert(0, export_all(plan_.variables));
        return plan_;
    }

private:
    [[nodiscard]] bool is_between_sources() const { return first_of_source_ == plan_.stages.size(); }

    // The front end has the host code include the stub of one target.
    [[nodiscard]] bool is_included(const std::string& stub) const {
        return std::ranges::any_of(plan_.stages, [&](const CallStage& stage) {
            return stage.command.line.contains(" --stub_file_name \"" + stub + "\"");
        });
    }

    bool add(const NvccListing::Line& line) {
        const Strings files = intermediates_in(line.text);
        const ToolCommand command{
            .line = line.text, .order = order_, .reads_sources = line.tool == Tool::preprocessor};
        switch (line.tool) {
            case Tool::preprocessor:
                return files.size() == 1 && !owners_.contains(files[0]) &&
                       preprocessors_.emplace(files[0], with_gcc_key(command, files[0])).second;
            case Tool::dependencies:
                plan_.outputs.emplace_back("depfile", split_once(line.text, " > ").second);
                plan_.depfile.emplace();
                return true;
            case Tool::front_end:
                return add_stage("front end", command, files);
            case Tool::cicc:
            case Tool::ptxas:
                return add_stage(line.arch(), command, files);
            case Tool::fatbinary:
                if (!is_between_sources()) plan_.targets = line.targets();
                return add_stage("fat binary", command, files);
            case Tool::remove:
                return true;
            default:
                return add_host_code(line);
        }
    }

    bool add_stage(const std::string& name, const ToolCommand& command, const Strings& files) {
        if (command.line.contains(" --orig_src_file_name \""))
            source_ = split_once(split_once(command.line, " --orig_src_file_name \"").second, "\"").first;
        CallStage stage{.file = source_, .name = name, .command = command};
        for (const std::string& file : files) {
            if (auto preprocessor = preprocessors_.extract(file)) {
                stage.preprocessed = file;
                stage.preprocessor = preprocessor.mapped();
            }
            const auto [owner, is_new] = owners_.emplace(file, plan_.stages.size());
            if (owner->second < first_of_source_) return false;  // Two sources have one name.
            if (!is_new) stage.after.push_back(owner->second);
            if (!is_new || file == stage.preprocessed) stage.inputs.push_back(file);
        }
        if (!stage.preprocessor && stage.after.empty()) return false;
        stage.ptx = ptx_stage_of(stage);
        plan_.stages.push_back(std::move(stage));
        return true;
    }

    bool add_host_code(const NvccListing::Line& line) {
        const std::optional<Strings> words = shell_words(line.text);
        if (!words || !std::ranges::contains(*words, "-c")) return false;
        const std::string name = "host" + std::to_string(order_);
        OrReason<CallPlan> host = plan_gcc_call(*words, name);
        // The preprocessors get the same flags, and would each write such a depfile.
        if (host && host->outputs.size() > 1) host = because(Reason::Kind::unknown_flag, "-Xcompiler -MD");
        if (!host) refusal_ = host.error();
        if (!host || !objects_.insert(host->outputs[0].second).second) return false;
        CallStage& stage = host->stages[0];
        stage.command.order = order_;
        if (!is_between_sources()) stage.file = source_;
        for (const std::string& file : intermediates_in(stage.command.line)) {
            if (owners_.contains(file)) stage.inputs.push_back(file);
        }
        for (std::size_t index = first_of_source_; index < plan_.stages.size(); ++index) {
            stage.after.push_back(index);
            if (std::optional<PtxStage>& ptx = plan_.stages[index].ptx)
                ptx->stub_is_in_debug_information = stage.command.names_folder && is_included(ptx->stub);
        }
        // A C or C++ source is preprocessed only for the depfile.
        for (const auto& [file, preprocessor] : std::exchange(preprocessors_, {})) {
            if (stage.preprocessor) return false;
            stage.preprocessed = file;
            stage.preprocessor = preprocessor;
        }
        plan_.stages.push_back(stage);
        append(plan_.outputs, host->outputs);
        first_of_source_ = plan_.stages.size();
        return true;
    }

    CallPlan plan_;
    std::optional<Reason> refusal_;
    std::map<std::string, ToolCommand> preprocessors_;  // Those that no stage has taken yet, by their output.
    std::map<std::string, std::size_t> owners_;         // The stage that first names each file.
    std::set<std::string> objects_;
    std::string source_;
    std::size_t order_ = 0;
    std::size_t first_of_source_ = 0;
};

}  // namespace

OrReason<CallPlan> split_nvcc_listing(const std::string& listing) {
    return Splitter().split(NvccListing::parse(listing));
}

}  // namespace relctl
