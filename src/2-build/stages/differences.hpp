#pragma once

#include "stages/forecast.hpp"
#include "stages/stage_inputs.hpp"

namespace relctl {

using PathTest = std::function<bool(const std::string&)>;

// What a stage was compiled from, as far as that explains why two cells did not share it.
struct StageTraits {
    Strings flags;
    FileHashes files;
    FileHashes device_code;        // Of each file that its kernels reach, if it was compiled for that key.
    std::string hidden_attribute;  // One that leaves it without that key.
};

void add_traits(std::optional<StageTraits>& traits, const ToolCommand& command, const StageInputs& inputs);

// Why a stage ran, though another cell had run it.
struct Difference {
    enum class Kind : std::uint8_t {
        compiler,
        source,
        python_header,
        kernel_header,  // The kernels reach code of it that differs.
        kernel_macro,   // The project's kernels come out differently.
        attribute,
        header,
        line_info,
        relocatable,  // Such code is named after its object and its macros.
        flag
    };

    Kind kind = Kind::header;
    std::string subject;  // The file or the flag.

    [[nodiscard]] std::string name() const;  // For JSON.
    auto operator<=>(const Difference&) const = default;
};

// Nothing if they do not differ.
std::optional<Difference> difference_between(const StageTraits& ours, const StageTraits& theirs,
                                             const PathTest& is_source);

// The traits with which each core of a project last ran each stage. Any thread may use it.
class StageHistory {
public:
    // Unless `may_read`, it knows only of this run.
    StageHistory(const fs::path& project, bool may_read) : project_(project.string()), may_read_(may_read) {}

    // Records them, and gives those of the other core that are most like them.
    std::optional<StageTraits> exchange(const std::string& core, const StageName& name,
                                        const StageTraits& traits, const PathTest& is_source);

private:
    const std::string project_;
    const bool may_read_;
    const std::string run_ = random_suffix();
    std::mutex mutex_;
};

}  // namespace relctl
