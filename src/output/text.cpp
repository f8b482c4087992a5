#include "output/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/host.hpp"
#include "output/layout.hpp"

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

std::string format_verdict(const Verdict& verdict, bool colour) {
    std::string text = fmt::format("{}: {}\n", printable(title_of(verdict)),
                                   paint(outcome_of(verdict), verdict.ok() ? green : red, colour));
    if (!verdict.computed.empty()) text += "  platform: " + printable(platform_of(verdict)) + "\n";
    for (const std::string& change : verdict.changes) text += "  changed: " + printable(change) + "\n";
    for (const Tried& each : verdict.trials) text += "  tried: " + printable(text_of(each)) + "\n";
    for (const Unproven& each : verdict.unproven) text += "  unproven: " + printable(text_of(each)) + "\n";
    if (const GpuMatrix matrix = gpu_matrix(verdict); !matrix.table.empty()) {
        text += "\n" + format_table(matrix.table) + fmt::format("  ({})\n", grade_key);
        for (const std::string& line : matrix.legend) text += "  " + printable(line) + "\n";
    }
    return text + (verdict.findings.empty() ? "" : "\n") + format_findings(verdict.findings, "  ", colour);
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
    for (const Verdict& verdict : report.verdicts) parts.push_back(format_verdict(verdict, colour));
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
