#include <fmt/format.h>

#include "commands/all.hpp"
#include "site/site.hpp"

namespace relctl {
namespace {

Report report_site(SiteUpdate update, const std::string& out) {
    Report report{.json = {{"added", update.added},
                           {"known", update.known},
                           {"indexes", update.indexes},
                           {"left_out", update.left_out},
                           {"withdrawn", update.withdrawn}},
                  .verdicts = std::move(update.check.verdicts),
                  .findings = std::move(update.check.findings),
                  .shows_only_findings = true};
    report.exit = exit_of(report);
    if (report.exit != Exit::ok) {
        report.text = "nothing was indexed\n";
        return report;
    }
    if (!update.indexes.empty())
        report.text =
            fmt::format("added {} to {}{}\n", counted(update.added.size(), "file"), printable(out),
                        update.known.empty() ? "" : fmt::format("; it had {} already", update.known.size()));
    for (const std::string& index : update.indexes) report.text += "  index: " + printable(index) + "\n";
    if (!update.left_out.empty()) update.withdrawn["left out, as removed before:"] = update.left_out;
    for (const auto& [what, names] : update.withdrawn) {
        for (const std::string& name : names) report.text += fmt::format("{} {}\n", what, name);
    }
    if (report.text.empty()) report.text = "nothing changed\n";
    return report;
}

}  // namespace

Subcommand index_command() {
    const auto flags = std::make_shared<SiteOptions>();
    return {
        .name = "index",
        .summary = "Add wheels to a static package index, with a page for its users",
        .example = "dist --out site",
        .flags =
            {{.names = "PATH", .target = &flags->check.paths, .help = "Wheels, sdists or folders of them"},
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
             {"--recipe", &flags->check.recipe, "FILE", "Check them against this recipe, with its waivers"},
             {"--exclude", &flags->check.exclude, "GLOB", "A library that is left outside on purpose"},
             {"--links-page", &flags->link_page, "NAME",
              "Also list these files on that page, for --find-links"},
             {"--yank", &flags->withdrawals.yank, "GLOB",
              "Yank these files, this label or this version; a pin still installs it"},
             {.names = "--reason",
              .target = &flags->withdrawals.reason,
              .value_name = "TEXT",
              .help = "The reason that installers show for a yanked file",
              .needs = "--yank"},
             {"--unyank", &flags->withdrawals.unyank, "GLOB",
              "Undo --yank or --remove; to restore a removed file, also pass the file"},
             {"--remove", &flags->withdrawals.remove, "GLOB", "Delete them, and keep them out of later runs"},
             {.names = "--keep",
              .target = &flags->withdrawals.nightlies,
              .value_name = "N",
              .help = "Delete all but the last N nightlies of each label",
              .range = {{1, 100000}}}},
        .run = [flags] { return report_site(update_site(*flags), flags->out); }};
}

}  // namespace relctl
