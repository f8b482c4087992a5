#include "cache/cache.hpp"

#include <fmt/format.h>

#include "base/quantity.hpp"
#include "cache/usage.hpp"
#include "commands/all.hpp"
#include "output/layout.hpp"

namespace relctl {
namespace {

struct CacheFlags {
    std::string action = "show";
    bool all = false;
    std::optional<int> unused_days;
    std::optional<std::string> max_size;
};

Report report_cache(const std::vector<CacheSection>& sections, std::optional<std::uint64_t> freed) {
    Report report{.json = {{"path", cache_root().string()}}};
    Table rows;
    for (const CacheSection& section : sections) {
        rows.push_back({section.name, fmt::format("{:>6}", section.entries),
                        fmt::format("{:>9}", format_size(section.bytes))});
        report.json["sections"].push_back(
            {{"name", section.name}, {"entries", section.entries}, {"bytes", section.bytes}});
    }
    report.text = printable(cache_root().string()) + "\n" + format_table(rows) +
                  (freed ? "freed " + format_size(*freed) + "\n" : "");
    if (freed) report.json["freed_bytes"] = *freed;
    return report;
}

Report show_or_prune(const CacheFlags& flags) {
    const PruneOptions options{.toolchains_too = flags.all,
                               .unused_days = flags.unused_days,
                               .max_size = flags.max_size.transform(parse_size)};
    if (flags.action != "prune" && (flags.all || options.unused_days || options.max_size)) {
        throw Error(Exit::usage, "those flags are for pruning", "run `relctl cache prune` with them");
    }
    const std::optional<std::uint64_t> freed =
        flags.action == "prune" ? std::optional(prune_cache(options)) : std::nullopt;
    return report_cache(cache_usage(), freed);
}

}  // namespace

Subcommand cache_command() {
    const auto flags = std::make_shared<CacheFlags>();
    return {.name = "cache",
            .summary = "Show or prune the cache",
            .example = "prune --max-size 5GB",
            .flags = {{.names = "ACTION",
                       .target = &flags->action,
                       .help = "With neither flag below, prune removes every cached result",
                       .choices = {"show", "prune"}},
                      {"--all", &flags->all, "", "Toolchains too"},
                      {.names = "--older-than",
                       .target = &flags->unused_days,
                       .value_name = "DAYS",
                       .help = "Remove what has not been used for this many days",
                       .range = {{0, 100000}}},
                      {"--max-size", &flags->max_size, "SIZE",
                       "Remove the least recently used results, down to this size"}},
            .run = [flags] { return show_or_prune(*flags); }};
}

}  // namespace relctl
