// nvcc is a driver. For each source it runs, one after another:
//
//   the front end   the preprocessor and cudafe++, which separates host code from device code
//   stage 1         for each virtual arch, the preprocessor and cicc, which make PTX
//   stage 2         for each real arch, ptxas, which makes a cubin from that PTX
//   fatbinary       which packs those
//   the host code   the host compiler
//
// and then it may link. A stage waits for those that first name the files that it names.

#include "stages/nvcc_call.hpp"

#include <set>
#include <wordexp.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "stages/host_call.hpp"
#include "stages/job_files.hpp"
#include "stages/nvcc_listing.hpp"

namespace relctl {
namespace {

using Tool = NvccListing::Tool;

// Empty for a line that needs a shell for more than its quotes.
Strings words_of(const std::string& line) {
    wordexp_t expansion{};
    if (line.find_first_of("$`*?[") != std::string::npos || line.contains(" ~") ||
        wordexp(line.c_str(), &expansion, WRDE_NOCMD) != 0)
        return {};
    Strings words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
    wordfree(&expansion);
    return words;
}

std::optional<std::string> value_of(const Strings& words, const Strings& names) {
    for (std::size_t index = 1; index < words.size(); ++index) {
        const auto [name, value] = split_once(words[index], "=");
        if (std::ranges::contains(names, name))
            return words[index].contains('=') || index + 1 == words.size() ? value : words[index + 1];
    }
    return std::nullopt;
}

// nvcc works out dependencies itself, from the preprocessors' output. Here each preprocessor writes its own.
Strings dependency_flags(const Strings& words) {
    const bool has_all = value_of(words, {"-MD", "--generate-dependencies-with-compile"}).has_value();
    const auto target = value_of(words, {"-MT", "--dependency-target-name"}).or_else([&] {
        return value_of(words, {"-o", "--output-file"});
    });
    if (!target || (!has_all && !value_of(words, {"-MMD", "--generate-nonsystem-dependencies-with-compile"})))
        return {};
    Strings flags{has_all ? "-MD" : "-MMD", "-MQ", *target};
    if (value_of(words, {"-MP", "--generate-dependency-targets"})) flags.emplace_back("-MP");
    return flags;
}

class Splitter {
public:
    Splitter(const Strings& words, const std::string& listing)
        : listing_(NvccListing::parse(listing)), dependency_flags_(dependency_flags(words)) {}

    std::optional<CallPlan> split() {
        const auto count = std::ranges::count(listing_.lines, Tool::dependencies, &NvccListing::Line::tool);
        if (count != (dependency_flags_.empty() ? 0 : 1)) return std::nullopt;
        std::string links;
        for (const NvccListing::Line& line : listing_.lines) {
            if (line.tool == Tool::nvcc) return std::nullopt;
            if (line.tool == Tool::dependencies) {
                dependency_file_ = split_once(line.text, " > ").second;
            } else if (!links.empty() || !add(line)) {
                if (first_of_source_ == 0 || first_of_source_ != plan_.stages.size()) return std::nullopt;
                links += line.text + "\n";
            }
        }
        if (sources_ == 0 || objects_.size() != sources_ || first_of_source_ != plan_.stages.size())
            return std::nullopt;
        if (!dependency_file_.empty()) plan_.ending += hand_over(dependencies_, dependency_file_);
        plan_.variables = listing_.variables;
        if (!links.empty()) plan_.ending += export_all(plan_.variables) + links;
        return plan_;
    }

private:
    bool add(const NvccListing::Line& line) {
        const Strings files = intermediates_in(line.text);
        switch (line.tool) {
            case Tool::preprocessor:
                return files.size() == 1 && !owners_.contains(files[0]) &&
                       preprocessors_.emplace(files[0], line.text).second;
            case Tool::front_end:
                return add_stage("front end", line, files);
            case Tool::cicc:
            case Tool::ptxas:
                return add_stage(line.arch(), line, files);
            case Tool::fatbinary:
                plan_.targets = line.targets();
                return add_stage("fat binary", line, files);
            case Tool::remove:
                return true;
            default:
                return add_host_code(line);
        }
    }

    bool add_stage(const std::string& name, const NvccListing::Line& line, const Strings& files) {
        if (line.text.contains(" --orig_src_file_name \""))
            source_ = split_once(split_once(line.text, " --orig_src_file_name \"").second, "\"").first;
        CallStage stage{.file = source_, .name = name, .script = line.text + "\n"};
        for (const std::string& file : files) {
            if (auto preprocessor = preprocessors_.extract(file)) {
                stage.preprocessed = file;
                stage.preprocessor = preprocessor.mapped() + dependencies_of(file) + "\n";
            }
            const auto [owner, is_new] = owners_.emplace(file, plan_.stages.size());
            if (owner->second < first_of_source_) return false;  // Two sources have one name.
            if (!is_new) stage.after.push_back(owner->second);
        }
        if (!stage.preprocessor && stage.after.empty()) return false;
        plan_.stages.push_back(std::move(stage));
        return true;
    }

    std::string dependencies_of(const std::string& file) {
        if (dependency_flags_.empty()) return "";
        dependencies_.push_back(file + ".d");
        return " " + shell_join(dependency_flags_) + " -MF " + intermediate(dependencies_.back());
    }

    bool add_host_code(const NvccListing::Line& line) {
        const Strings words = words_of(line.text);
        std::optional<HostCall> call = words.empty() ? std::nullopt : HostCall::parse(words);
        // A wrapper, such as mpicxx, may go by variables that a stage is not given.
        if (!call || call->dependency_file || !matches_any({"*cc", "*++", "*clang", "*-[0-9]*"}, words[0]) ||
            base_name(words[0]).starts_with("mpi"))
            return false;
        const bool is_cuda = first_of_source_ != plan_.stages.size();
        const std::string name = "host" + std::to_string(++sources_);
        if (!is_cuda && !dependency_flags_.empty()) {
            call->dependency_flags = dependency_flags_;
            call->dependency_file = dependencies_.emplace_back(name + ".d");
        }
        CallStage stage = call->stage(name);
        if (is_cuda) stage.file = source_;
        for (std::size_t index = first_of_source_; index < plan_.stages.size(); ++index)
            stage.after.push_back(index);
        plan_.stages.push_back(std::move(stage));
        plan_.ending += hand_over({name + ".o"}, call->object);
        first_of_source_ = plan_.stages.size();
        preprocessors_.clear();
        objects_.insert(call->object);
        return true;
    }

    const NvccListing listing_;
    const Strings dependency_flags_;
    CallPlan plan_;
    std::map<std::string, std::string> preprocessors_;  // Those that no stage has taken yet, by their output.
    std::map<std::string, std::size_t> owners_;         // The stage that first names each file.
    std::set<std::string> objects_;
    std::string source_;
    std::size_t sources_ = 0;
    std::size_t first_of_source_ = 0;
    std::string dependency_file_;
    Strings dependencies_;
};

}  // namespace

bool may_split_nvcc_call(const Strings& words) {
    static const Strings whole = split(
        "- -v --verbose -V --version -h --help -dryrun --dryrun -keep* --keep* -save-temps --save-temps "
        "-time* --time* "
        "-run --run -clean --clean-targets -objtemp --objdir-as-tempdir -fdevice-time-trace* "
        "--fdevice-time-trace* -*=native");
    return std::ranges::none_of(words, [](const std::string& word) { return matches_any(whole, word); });
}

std::optional<CallPlan> plan_nvcc_call(const Strings& words, const std::string& listing) {
    if (native_flag_in(listing)) return std::nullopt;
    return Splitter(words, listing).split();
}

}  // namespace relctl
