#pragma once

#include "base/json.hpp"
#include "rules/judge.hpp"

namespace relctl {

// What the formats share: tables as rows of text, and the sentences that sum a verdict up.

using Table = std::vector<Strings>;  // The first row is the heading.

// Aligned columns. Text from an artifact cannot act on the terminal.
std::string format_table(const Table& table, std::string_view indent = "  ");

std::string fit_text(const GpuFit& fit);  // "A sm_90, driver 525"
Json fit_json(const GpuFit& fit);

// What a binary does with a GPU's promise. One that another core keeps is excused.
enum class Standing : std::uint8_t { unpromised, kept, excused, waived, broken };

// A row for each GPU that matters, and a column for each binary with kernels; binaries that fare
// alike share one.
struct GpuMatrix {
    struct Row {
        std::string gpu;
        bool is_promised = false;
        std::vector<std::pair<std::string, Standing>> cells;
    };
    Strings columns;
    std::vector<Row> rows;
    Strings legend;

    [[nodiscard]] Table table(bool only_promised) const;  // Empty where it has no such row.
};
GpuMatrix gpu_matrix(const Verdict& verdict);

// The GPUs that it serves, in a line: "8.0 8.6 9.0 from driver 525". With a promise, only those are named.
std::string gpu_summary(const Verdict& verdict);

// Of a merged wheel, each under a label: its builds, what they share, and what the rest costs.
std::vector<std::pair<std::string, std::string>> merging_remarks(const ArtifactFacts& artifact);

// Its name, and in a merged wheel what it is a copy of, or whose GPU code it holds.
std::string title_of(const ArtifactFacts& artifact, const MemberFacts& binary);

struct Portion {
    std::string name;
    std::uint64_t bytes = 0;
    std::string detail;
};
// Largest first.
std::vector<Portion> bytes_by_member(const ArtifactFacts& artifact);
std::vector<Portion> bytes_by_target(const GpuCode& code);
std::vector<Portion> bytes_by_kernel(const GpuCode& code);

std::string title_of(const Verdict& verdict);
std::string outcome_of(const Verdict& verdict);  // "failed, 2 errors"
std::string outcome_of(const std::vector<Verdict>& verdicts);
// The end of such a line: ", not tried". Empty where all is proven.
std::string unproven_in(const std::vector<Unproven>& unproven);
std::string unproven_in(const std::vector<Verdict>& verdicts);  // "1 of 4 files failed"
std::string platform_of(const Verdict& verdict);                // Empty where there is none.
std::string severity_name(Severity severity);
std::string message_of(const Finding& finding);  // With its waiver.
inline std::string text_of(const Unproven& unproven) { return unproven.what + ", because " + unproven.why; }
std::string text_of(const Tried& tried);

constexpr const char* grade_key =
    "A native, with PTX for later GPUs; B some from PTX; C native, no PTX; D some kernels missing; F none";

}  // namespace relctl
