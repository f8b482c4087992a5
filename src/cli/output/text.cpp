#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include <unistd.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "output/layout.hpp"
#include "output/render.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_warnings_of_a_rule = 5;
constexpr std::size_t most_errors_of_a_rule = 50;
constexpr const char* red = "1;31";
constexpr const char* green = "1;32";
constexpr const char* yellow = "1;33";

std::string paint(const std::string& text, const char* code, bool colour) {
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
}

std::string format_findings(const std::vector<Finding>& findings, std::string_view indent, bool colour) {
    std::map<std::pair<Severity, std::string_view>, std::size_t> counts;
    const auto most = [](Severity severity) {
        return severity == Severity::error ? most_errors_of_a_rule : most_warnings_of_a_rule;
    };
    std::string text;
    for (const Finding& finding : findings) {
        if (finding.waived.empty() &&
            ++counts[{finding.severity, finding.rule->name}] > most(finding.severity)) {
            continue;
        }
        const std::string label = fmt::format("{}[{}]", severity_name(finding.severity), finding.rule->name);
        const std::string place = finding.path.empty() || finding.message.contains(finding.path)
                                      ? ""
                                      : printable(finding.path) + ": ";
        text += fmt::format("{}{}: {}{}\n", indent,
                            paint(label, finding.severity == Severity::error ? red : yellow, colour), place,
                            printable(message_of(finding)));
        for (const std::string& line : split_lines(finding.waived.empty() ? finding.output : ""))
            text += fmt::format("{}  | {}\n", indent, printable(replace_all(line, "\t", "    ")));
        if (!finding.hint.empty() && finding.waived.empty()) {
            text += fmt::format("{}  hint: {}\n", indent, printable(finding.hint));
        }
    }
    for (const auto& [kind, count] : counts) {
        if (count <= most(kind.first)) continue;
        text += fmt::format("{}and {} more of {}[{}]; --format json lists all\n", indent,
                            count - most(kind.first), severity_name(kind.first), kind.second);
    }
    return text;
}

std::string format_gpus(const Verdict& verdict, bool only_promised) {
    const GpuMatrix matrix = gpu_matrix(verdict);
    const Table table = matrix.table(only_promised);
    if (table.empty()) return {};
    std::string text = "\n" + format_table(table) + fmt::format("  ({})\n", grade_key);
    for (const std::string& line : matrix.legend) text += "  " + printable(line) + "\n";
    return text;
}

std::string format_merging(const Verdict& verdict) {
    std::string text;
    for (const auto& [label, remark] : merging_remarks(*verdict.artifact))
        text += fmt::format("  {}: {}\n", label, printable(remark));
    return text;
}

std::string format_verdict(const Report& report, const Verdict& verdict, bool colour) {
    const char* tone = verdict.ok() ? green : red;
    std::string text = fmt::format("{}: {}\n", printable(title_of(verdict)),
                                   paint(outcome_in(report, verdict), tone, colour && !report.is_inspection));
    text += format_findings(verdict.findings, "  ", colour);
    if (report.shows_only_findings) return text;
    if (!verdict.computed.empty()) text += "  platform: " + printable(platform_of(verdict)) + "\n";
    if (const std::string gpus = gpu_summary(verdict); !gpus.empty()) text += "  GPUs: " + gpus + "\n";
    text += format_merging(verdict);
    for (const std::string& change : verdict.changes) text += "  changed: " + printable(change) + "\n";
    for (const Tried& each : verdict.trials) text += "  tried: " + printable(text_of(each)) + "\n";
    for (const Unproven& each : verdict.unproven) text += "  unproven: " + printable(text_of(each)) + "\n";
    const bool lacks_gpu = std::ranges::contains(verdict.findings, &rule::gpu_coverage, &Finding::rule);
    return text + (report.is_inspection || lacks_gpu ? format_gpus(verdict, !report.is_inspection) : "");
}

std::string trials_in_brief(const Verdict& verdict) {
    if (verdict.trials.empty()) return verdict.artifact->wheel_name ? "no" : "";
    const bool has_tests = std::ranges::any_of(
        verdict.trials[0].steps, [](const std::string& step) { return step.starts_with("the "); });
    const bool has_gpu = join(verdict.trials[0].steps).contains("with the GPU");
    const bool has_imports = join(verdict.trials[0].steps).contains("import");
    return std::string(has_tests     ? "tests"
                       : has_imports ? "imports"
                                     : "install") +
           (has_gpu ? " on the GPU" : "") + (verdict.trials[0].system.contains("qemu") ? " under qemu" : "");
}

// What passing files have to remark, each thing once, under the numbers of its files.
std::string format_remarks(const std::vector<Verdict>& verdicts, bool colour) {
    std::map<std::string, std::vector<std::ptrdiff_t>> files;
    for (const auto& [index, verdict] : std::views::enumerate(verdicts)) {
        if (!verdict.ok()) continue;
        Strings remarks = map_each(verdict.unproven, [](const Unproven& each) {
            return "  unproven: " + printable(text_of(each)) + "\n";
        });
        for (const std::string& change : verdict.changes)
            remarks.push_back("  changed: " + printable(change) + "\n");
        if (verdict.artifact->is_merged()) remarks.push_back(format_merging(verdict));
        if (!verdict.findings.empty()) remarks.push_back(format_findings(verdict.findings, "  ", colour));
        for (const std::string& remark : remarks) files[remark].push_back(index + 1);
    }
    std::map<std::vector<std::ptrdiff_t>, std::string> remarks;
    for (const auto& [remark, numbers] : files) remarks[numbers] += remark;
    std::string text;
    for (const auto& [numbers, lines] : remarks)
        text += fmt::format(
            "\n{}:\n{}",
            numbers.size() == verdicts.size() ? "all" : fmt::format("{}", fmt::join(numbers, ", ")), lines);
    return text;
}

std::string format_release(const std::vector<Verdict>& verdicts, bool colour) {
    const bool was_tried =
        std::ranges::any_of(verdicts, [](const Verdict& each) { return !each.trials.empty(); });
    const bool has_gpus =
        std::ranges::any_of(verdicts, [](const Verdict& each) { return !gpu_summary(each).empty(); });
    Table table{{"", "file", "result", "tried", has_gpus ? "GPUs" : ""}};
    for (const Verdict& verdict : verdicts)
        table.push_back({std::to_string(table.size()), title_of(verdict), outcome_of(verdict),
                         trials_in_brief(verdict), gpu_summary(verdict)});
    if (!was_tried) {
        for (Strings& row : table) row.erase(row.begin() + 3);
    }
    return paint(outcome_of(verdicts), std::ranges::all_of(verdicts, &Verdict::ok) ? green : red, colour) +
           "\n" + format_table(table) + format_remarks(verdicts, colour);
}

std::string format_location(const Location& place) {
    const std::string margin(std::to_string(place.line).size(), ' ');
    const std::string line = printable(replace_all(place.line_text.substr(0, 300), "\t", " "));
    const auto column = std::min(static_cast<std::size_t>(std::max(place.column, 1) - 1), line.size());
    return fmt::format("{0}--> {1}:{2}:{3}\n{0} |\n{2} | {4}\n{0} | {5}{6}\n", margin, printable(place.file),
                       place.line, place.column, line, std::string(column, ' '),
                       std::string(static_cast<std::size_t>(std::clamp(place.length, 1, 200)), '^'));
}

}  // namespace

std::string render_text(const Report& report) {
    const bool colour = wants_colour(STDOUT_FILENO);
    Strings parts;
    const bool has_table = report.verdicts.size() > 1 && !report.is_inspection && !report.shows_only_findings;
    if (has_table) parts.push_back(format_release(report.verdicts, colour));
    for (const Verdict& verdict : report.verdicts) {
        const bool is_told =
            has_table ? verdict.ok() : report.shows_only_findings && verdict.findings.empty();
        if (!is_told) parts.push_back(format_verdict(report, verdict, colour));
    }
    parts.push_back(format_findings(report.findings, "", colour));
    parts.push_back(report.text);
    std::erase(parts, "");
    return join(parts, "\n");
}

std::string render_error(const Error& error, bool colour) {
    Strings parts;
    for (const Problem& problem : error.problems()) {
        std::string text = fmt::format("{}: {}\n", paint("error", red, colour), printable(problem.message));
        if (problem.location) text += format_location(*problem.location);
        for (const std::string& line : split_lines(problem.output)) {
            text += "   | " + printable(replace_all(line, "\t", "    ")) + "\n";
        }
        for (const std::string& note : problem.notes) text += "   = " + printable(note) + "\n";
        if (!problem.hint.empty()) text += "   = hint: " + printable(problem.hint) + "\n";
        parts.push_back(text);
    }
    return join(parts, "\n");
}

}  // namespace relctl
