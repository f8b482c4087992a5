#pragma once

#include "stages/job_files.hpp"
#include "stages/trace_log.hpp"

namespace relctl {

// Where and when a tool runs, as far as its key does not say.
struct ToolContext {
    const JobFiles& files;
    const ToolCommand& command;
    std::string time;         // SOURCE_DATE_EPOCH
    std::string folder_name;  // PWD, which may lead through a link.
};

// What a tool was seen to depend on, beyond its key: the compiler's own programs among them.
struct StageInputs {
    enum class Question : std::uint8_t {
        content,           // Of a path: a file's hash, "d" for a folder, and "-" for nothing.
        in_search_folder,  // The same for "N/name", in whichever folder is the Nth on the search path.
        link_target,
        names_in_folder,
        search_folder,  // The name of the Nth search folder, since something was found in it.
        copies,         // Which of some files with one content have one time, and which one inode.
        time,
        working_folder
    };

    // Each question, with its subject, and the answer when the tool ran.
    std::map<std::pair<Question, std::string>, std::string> answers;

    // The first `most` of those that now have another answer, each with it.
    [[nodiscard]] Strings changes(const ToolContext& context, std::size_t most) const;

    // As if the tool had just run.
    [[nodiscard]] std::vector<Access> accesses(const ToolContext& context) const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageInputs, answers)

// Why the tool may not have done what the call alone would: it ran a wrapper, or read what it was not given.
std::optional<Reason> reason_to_distrust(const std::vector<Access>& accesses, const JobFiles& files);

// `files_in_key` are the intermediate files that the key has. `is_in_output` searches the outputs and the
// messages.
OrReason<StageInputs> inputs_of(const std::vector<Access>& accesses, const ToolContext& context,
                                const Strings& files_in_key,
                                const std::function<bool(const std::string&)>& is_in_output);

}  // namespace relctl
