#include "output/html.hpp"

#include <fmt/format.h>

#include "output/layout.hpp"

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
.A, .passed { background: #2a43 } .B { background: #38d3 } .C { background: #8883 } .D, .warning { background: #e904 } .F, .error, .failed { background: #e334 }
.tag { padding: .1rem .5rem; border-radius: .3rem; white-space: nowrap } .bar { height: .8rem; min-width: 1px; background: #48c }
li { margin-bottom: .5rem } small { opacity: .75 }
</style></head><body><h1>relctl report</h1>
)";

std::string escape(const std::string& text) {
    std::string escaped;
    for (const char character : printable(text)) {
        escaped += std::string_view("&<>\"'").contains(character)
                       ? fmt::format("&#{};", static_cast<int>(character))
                       : std::string(1, character);
    }
    return escaped;
}

std::string matrix_html(const GpuMatrix& matrix) {
    if (matrix.table.empty()) return {};
    std::string html = R"(<h3>GPUs</h3><div class="wide"><table class="matrix">)";
    for (const Strings& row : matrix.table) {
        html += "<tr>";
        for (const std::string& cell : row) {
            const bool is_heading = &row == matrix.table.data() || &cell == row.data();
            html += is_heading ? "<th>" + escape(cell) + "</th>"
                               : fmt::format(R"(<td class="{}">{}</td>)", cell[0], escape(cell));
        }
        html += "</tr>\n";
    }
    html += fmt::format("</table></div><p><small>{}", grade_key);
    for (const std::string& line : matrix.legend) html += "<br>" + escape(line);
    return html + "</small></p>\n";
}

std::string bars_html(const std::string& title, const std::vector<Share>& shares) {
    if (shares.empty()) return {};
    std::string html = fmt::format(R"(<h3>{}</h3><table class="bars">)", escape(title));
    for (std::size_t i = 0; i < std::min(shares.size(), most_bars); ++i) {
        const double width = 100.0 * static_cast<double>(shares[i].bytes) /
                             static_cast<double>(std::max<std::uint64_t>(shares[0].bytes, 1));
        html += fmt::format(
            R"(<tr><td>{} <small>{}</small></td><td class="size">{}</td><td class="track"><div class="bar" style="width:{:.1f}%"></div></td></tr>)"
            "\n",
            escape(shares[i].name), escape(shares[i].detail), format_size(shares[i].bytes), width);
    }
    return html + "</table>\n";
}

std::string findings_html(const std::vector<Finding>& findings) {
    if (findings.empty()) return {};
    std::string html = "<h3>Findings</h3><ul>";
    for (const Finding& finding : findings) {
        html += fmt::format(
            R"(<li><span class="tag {0}">{0}: {1}</span> <code>{2}</code> {3}<br><small>{4}</small></li>)"
            "\n",
            severity_name(finding.severity), finding.rule->name, escape(finding.path),
            escape(message_of(finding)), escape(finding.hint));
    }
    return html + "</ul>\n";
}

}  // namespace

std::string render_html(const Report& report) {
    std::string html = page_start + findings_html(report.findings);
    for (const Verdict& verdict : report.verdicts) {
        html += fmt::format(R"(<h2>{} <span class="tag {}">{}</span></h2><p>{}</p>)"
                            "\n",
                            escape(title_of(verdict)), verdict.ok() ? "passed" : "failed",
                            outcome_of(verdict), escape(platform_of(verdict)));
        for (const std::string& change : verdict.changes) html += "<p>Changed: " + escape(change) + "</p>\n";
        for (const Tried& each : verdict.trials) html += "<p>Tried: " + escape(text_of(each)) + "</p>\n";
        for (const Unproven& each : verdict.unproven)
            html += "<p>Unproven: " + escape(text_of(each)) + "</p>\n";
        html += matrix_html(gpu_matrix(verdict)) + findings_html(verdict.findings) +
                bars_html("Largest members", bytes_by_member(*verdict.artifact));
        for (const MemberFacts* binary : verdict.artifact->binaries()) {
            html += bars_html("GPU code of " + binary->name, bytes_by_target(binary->elf->gpu));
            html += bars_html("Kernels of " + binary->name, bytes_by_kernel(binary->elf->gpu));
        }
    }
    return html + "</body></html>\n";
}

}  // namespace relctl
