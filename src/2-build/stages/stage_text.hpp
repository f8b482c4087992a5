#pragma once

#include "stages/tool_runner.hpp"

namespace relctl {

// The preprocessed text of a stage. It is too large to store, so while the store stands in for the
// preprocessor there is only its hash.
class StageText {
public:
    // `main` is the tool that reads it. If `may_leave_out_python`, Pythons share the hash where they can.
    StageText(const Tool& main, bool may_leave_out_python, ToolRunner& tools, const JobFiles& files);

    // These are false if the preprocessor failed. A stage that has none needs nothing.
    bool find();
    bool make();  // The file itself. That changes the hash if a header has just changed.

    [[nodiscard]] std::string hash() const;
    [[nodiscard]] const StageInputs& inputs() const { return result_.inputs; }

private:
    void add_digests(StageResult& result) const;
    bool take(std::optional<StageResult> result);

    const CallStage& stage_;
    const bool may_leave_out_python_;
    ToolRunner& tools_;
    const JobFiles& files_;
    std::optional<Tool> preprocessor_;
    StageResult result_;
};

}  // namespace relctl
