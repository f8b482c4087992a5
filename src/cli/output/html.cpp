#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/markup.hpp"
#include "output/layout.hpp"
#include "output/render.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_bars = 15;

constexpr const char* page_start = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>relctl report</title><style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { border-top: 1px solid #8886; padding-top: 1rem; font-size: 1.2rem } h3 { font-size: 1rem; margin-bottom: .4rem }
.wide { overflow-x: auto } table { border-collapse: collapse }
th, td { padding: .25rem .7rem; text-align: left; border-bottom: 1px solid #8884 }
.matrix th, .matrix td, .size { white-space: nowrap } .size { text-align: right } .bars { width: 100% } .bars .track { width: 35% }
.kept, .passed { background: #2a43 } .warning, .waived { background: #e904 } .broken, .error, .failed { background: #e334 } .excused, .read { background: #8882 }
summary { cursor: pointer; margin: .5rem 0 } pre { white-space: pre-wrap }
.tag { padding: .1rem .5rem; border-radius: .3rem; white-space: nowrap } .bar { height: .8rem; min-width: 1px; background: #48c }
li { margin-bottom: .5rem } small { opacity: .75 }
</style></head><body>
)";

std::string folded(const std::string& summary, const std::string& html, bool is_open) {
    return html.empty() ? ""
                        : fmt::format("<details{}><summary>{}</summary>{}</details>\n",
                                      is_open ? " open" : "", summary, html);
}

std::string rows_html(const GpuMatrix& matrix, bool promised) {
    const std::array classes{"", "kept", "excused", "waived", "broken"};
    std::string html;
    for (const GpuMatrix::Row& row : matrix.rows) {
        if (row.is_promised != promised) continue;
        html += "<tr><th>" + escape_html(row.gpu) + "</th>";
        for (const auto& [text, standing] : row.cells) {
            const char* name = classes.at(std::to_underlying(standing));
            html += fmt::format(R"(<td class="{}">{} <small>{}</small></td>)", name, escape_html(text),
                                standing > Standing::kept ? name : "");
        }
        html += "</tr>\n";
    }
    if (html.empty()) return {};
    return fmt::format(
        R"(<div class="wide"><table class="matrix"><tr><th>{}</th><th>{}</th></tr>{}</table></div>)",
        promised ? "Promised GPU" : "GPU", join(map_each(matrix.columns, escape_html), "</th><th>"), html);
}

std::string matrix_html(const GpuMatrix& matrix) {
    if (matrix.rows.empty()) return {};
    const std::string promised = rows_html(matrix, true);
    std::string html =
        promised + folded("GPUs that nobody promised", rows_html(matrix, false), promised.empty());
    html += fmt::format("<p><small>{}", grade_key);
    for (const std::string& line : matrix.legend) html += "<br>" + escape_html(line);
    return html + "</small></p>\n";
}

std::string bars_html(const std::string& title, const std::vector<Portion>& shares) {
    if (shares.empty()) return {};
    std::string html = fmt::format(R"(<h3>{}</h3><table class="bars">)", escape_html(title));
    for (std::size_t i = 0; i < std::min(shares.size(), most_bars); ++i) {
        const double width = 100.0 * static_cast<double>(shares[i].bytes) /
                             static_cast<double>(std::max<std::uint64_t>(shares[0].bytes, 1));
        html += fmt::format(
            R"(<tr><td>{} <small>{}</small></td><td class="size">{}</td><td class="track"><div class="bar" style="width:{:.1f}%"></div></td></tr>)"
            "\n",
            escape_html(shares[i].name), escape_html(shares[i].detail), format_size(shares[i].bytes), width);
    }
    return html + "</table>\n";
}

std::string findings_html(const std::vector<Finding>& findings) {
    if (findings.empty()) return {};
    std::string html = "<ul>";
    for (const Finding& finding : findings) {
        html += fmt::format(
            R"(<li><span class="tag {0}">{0}: {1}</span> <code>{2}</code> {3}<br><small>{4}</small>{5}</li>)"
            "\n",
            severity_name(finding.severity), finding.rule->name, escape_html(finding.path),
            escape_html(message_of(finding)), escape_html(finding.hint),
            finding.output.empty()
                ? ""
                : "<pre>" + join(map_each(split_lines(finding.output), escape_html), "\n") + "</pre>");
    }
    return html + "</ul>\n";
}

std::string outcome_html(const Report& report, const Verdict& verdict) {
    return fmt::format(R"(<span class="tag {}">{}</span>)",
                       !verdict.ok()          ? "failed"
                       : report.is_inspection ? "read"
                                              : "passed",
                       outcome_in(report, verdict));
}

std::string summary_html(const Report& report) {
    const char* verdict = report.exit != Exit::ok ? "failed" : report.is_inspection ? "read" : "passed";
    std::string html =
        fmt::format(R"(<h1>relctl <span class="tag {0}">{0}{1}</span></h1>)", verdict,
                    report.exit == Exit::ok && !report.is_inspection ? unproven_in(report.verdicts) : "");
    if (report.verdicts.size() < 2) return html;
    html += "<table><tr><th>File</th><th>Result</th><th>GPUs</th></tr>\n";
    for (const Verdict& each : report.verdicts) {
        html += fmt::format(R"(<tr><td><a href="#file-{}">{}</a></td><td>{}</td><td>{}</td></tr>)",
                            &each - report.verdicts.data(), escape_html(title_of(each)),
                            outcome_html(report, each), escape_html(gpu_summary(each)));
    }
    return html + "</table>\n";
}

}  // namespace

std::string render_html(const Report& report) {
    std::string html = page_start + summary_html(report) + findings_html(report.findings);
    for (const Verdict& verdict : report.verdicts) {
        html += fmt::format(R"(<h2 id="file-{}">{} {}</h2>)", &verdict - report.verdicts.data(),
                            escape_html(title_of(verdict)), outcome_html(report, verdict));
        html += findings_html(verdict.findings) + matrix_html(gpu_matrix(verdict));
        if (!verdict.computed.empty()) html += "<p>Platform: " + escape_html(platform_of(verdict)) + "</p>\n";
        for (const auto& [label, remark] : merging_remarks(*verdict.artifact))
            html += "<p>" + escape_html(label + ": " + remark) + "</p>\n";
        for (const std::string& change : verdict.changes)
            html += "<p>Changed: " + escape_html(change) + "</p>\n";
        for (const Tried& each : verdict.trials) html += "<p>Tried: " + escape_html(text_of(each)) + "</p>\n";
        for (const Unproven& each : verdict.unproven)
            html += "<p>Unproven: " + escape_html(text_of(each)) + "</p>\n";
        std::string sizes = bars_html("Largest members", bytes_by_member(*verdict.artifact));
        for (const MemberFacts* binary : verdict.artifact->binaries()) {
            sizes += bars_html("GPU code of " + binary->name, bytes_by_target(binary->elf->gpu));
            sizes += bars_html("Kernels of " + title_of(*verdict.artifact, *binary),
                               bytes_by_kernel(binary->elf->gpu));
        }
        html += folded("Where the bytes go", sizes, report.is_inspection);
    }
    return html + "</body></html>\n";
}

}  // namespace relctl
