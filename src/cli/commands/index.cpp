#include <fmt/format.h>

#include "commands/all.hpp"
#include "site/site.hpp"

namespace relctl {
namespace {

Report report_site(SiteUpdate update, const std::string& out) {
    Report report{.json = {{"added", update.added}, {"known", update.known}, {"indexes", update.indexes}},
                  .verdicts = std::move(update.check.verdicts),
                  .findings = std::move(update.check.findings),
                  .shows_only_findings = true};
    report.exit = exit_of(report);
    if (report.exit != Exit::ok) {
        report.text = "nothing was indexed\n";
        return report;
    }
    report.text =
        fmt::format("added {} to {}{}\n", counted(update.added.size(), "file"), printable(out),
                    update.known.empty() ? "" : fmt::format("; it had {} already", update.known.size()));
    for (const std::string& index : update.indexes) report.text += "  index: " + printable(index) + "\n";
    return report;
}

}  // namespace

Subcommand index_command() {
    const auto flags = std::make_shared<SiteOptions>();
    return {
        .name = "index",
        .summary = "Add wheels to a static package index, with a page for its users",
        .example = "dist --out site",
        .flags = {{.names = "PATH",
                   .target = &flags->check.paths,
                   .help = "Wheels, sdists or folders of them",
                   .is_required = true},
                  {.names = "--out",
                   .target = &flags->out,
                   .value_name = "DIR",
                   .help = "The site, new or from an earlier run",
                   .is_required = true},
                  {"--base-url", &flags->base_url, "URL", "Link to the files there, and do not copy them"},
                  {.names = "--metadata-out",
                   .target = &flags->metadata_out,
                   .value_name = "DIR",
                   .help = "Receives the metadata files, which you upload beside the wheels",
                   .needs = "--base-url"},
                  {"--recipe", &flags->check.recipe, "FILE",
                   "Check them against this recipe, with its waivers"},
                  {"--exclude", &flags->check.exclude, "GLOB", "A library that is left outside on purpose"}},
        .run = [flags] { return report_site(update_site(*flags), flags->out); }};
}

}  // namespace relctl
