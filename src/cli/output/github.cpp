#include <fmt/format.h>

#include "base/lists.hpp"
#include "output/layout.hpp"
#include "output/render.hpp"

namespace relctl {
namespace {

// With no line break left, text cannot start a workflow command of its own.
std::string as_message(const std::string& text) {
    return replace_all(replace_all(printable(text), "%", "%25"), "##[", "## [");
}

std::string as_property(const std::string& text) {
    return replace_all(replace_all(as_message(text), ":", "%3A"), ",", "%2C");
}

std::string annotation(const Finding& finding, const std::string& artifact) {
    Strings parts{artifact, finding.path,
                  message_of(finding) + (finding.hint.empty() ? "" : ". Hint: " + finding.hint)};
    std::erase(parts, "");
    return fmt::format("::{} title={}::[{}] {}\n", severity_name(finding.severity),
                       as_property(fmt::format("relctl {}", finding.rule->name)), finding.rule->name,
                       replace_all(as_message(join(parts, ": ")), "::", ": :"));
}

std::string log_line(const std::string& text) {
    return "relctl: " + replace_all(as_message(text), "::", ": :") + "\n";
}

std::string as_markdown(const std::string& text) {
    std::string escaped;
    for (const char character : printable(text)) {
        const bool is_markup = std::string_view("&<>|`*[]\\~#!@$").contains(character);
        escaped += is_markup ? fmt::format("&#{};", static_cast<int>(character)) : std::string(1, character);
    }
    return replace_all(escaped, "__", "_&#95;");
}

std::string markdown_table(const Table& table) {
    std::string text;
    for (const Strings& row : table) {
        text += "| " + join(map_each(row, as_markdown), " | ") + " |\n";
        if (&row == table.data()) text += "| " + join(Strings(row.size(), "---"), " | ") + " |\n";
    }
    return text + "\n";
}

std::string findings_table(const std::vector<Finding>& findings) {
    constexpr std::size_t most_rows = 200;  // GitHub drops a summary above 1 MiB.
    Table table{{"severity", "rule", "path", "finding", "remedy"}};
    for (const Finding& finding : findings) {
        if (table.size() <= most_rows) {
            table.push_back({severity_name(finding.severity), std::string(finding.rule->name), finding.path,
                             message_of(finding), finding.hint});
        }
    }
    return findings.empty() ? "" : markdown_table(table);
}

}  // namespace

std::string render_annotations(const Report& report) {
    std::string text;
    for (const Verdict& verdict : report.verdicts) {
        for (const Finding& finding : verdict.findings) {
            text += annotation(finding, verdict.artifact->file_name);
        }
        text += log_line(title_of(verdict) + ": " + outcome_in(report, verdict));
        for (const Tried& each : verdict.trials) text += log_line("  tried: " + text_of(each));
        for (const Unproven& each : verdict.unproven) text += log_line("  unproven: " + text_of(each));
    }
    for (const Finding& finding : report.findings) text += annotation(finding, "");
    return text;
}

std::string render_step_summary(const Report& report) {
    std::string text;
    for (const Verdict& verdict : report.verdicts) {
        text += fmt::format("### {}: {}\n\n{}\n\n", as_markdown(title_of(verdict)),
                            outcome_in(report, verdict), as_markdown(platform_of(verdict)));
        if (const std::string gpus = gpu_summary(verdict); !gpus.empty()) text += "GPUs: " + gpus + "\n\n";
        if (const Table table = gpu_matrix(verdict).table(!report.is_inspection); !table.empty()) {
            text += markdown_table(table) + grade_key + "\n\n";
        }
        text += findings_table(verdict.findings);
        for (const Tried& each : verdict.trials) text += "Tried: " + as_markdown(text_of(each)) + "\n\n";
        for (const Unproven& each : verdict.unproven)
            text += "Unproven: " + as_markdown(text_of(each)) + "\n\n";
    }
    return text + findings_table(report.findings);
}

}  // namespace relctl
