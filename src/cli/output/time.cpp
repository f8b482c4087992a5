#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/target.hpp"
#include "output/layout.hpp"
#include "output/render.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_files_timed = 5;
constexpr double least_seconds_for_table = 5;

struct Times {
    double all = 0;
    std::map<Arch, double> of_arch;  // Making its PTX, and assembling that.

    void add(const StageTiming& spent) {
        all += spent.cost.seconds;
        if (const std::optional<Target> target = Target::parse(spent.name.stage))
            of_arch[target->arch] += spent.cost.seconds;
    }
};

Strings time_row(const std::string& title, Times times, const Times& total) {
    Strings row{title, fmt::format("{:.1f}", times.all)};
    for (const auto& [arch, seconds] : total.of_arch) {
        row.push_back(fmt::format("{:.1f}", times.of_arch[arch]));
        times.all -= times.of_arch[arch];
    }
    row.push_back(fmt::format("{:.1f}", std::max(times.all, 0.0)));
    return row;
}

// A line for each reason. Every build links, so that is no news.
std::string uncached_text(const TimeAccount& account) {
    std::map<Reason::Kind, std::pair<std::size_t, Strings>> counts;
    for (const StageTiming& spent : account.ran) {
        if (!spent.not_cached || spent.not_cached->kind == Reason::Kind::links) continue;
        auto& [count, subjects] = counts[spent.not_cached->kind];
        ++count;
        subjects.push_back(spent.not_cached->subject.empty() ? spent.name.file : spent.not_cached->subject);
    }
    std::string text;
    for (auto& [kind, each] : counts) {
        sort_unique(each.second);
        text += fmt::format("{} not cached, because {}: {}\n", each.first, Reason{kind}.text(),
                            printable(join_some(each.second)));
    }
    return text;
}

}  // namespace

std::string time_text(const TimeAccount& account) {
    std::map<std::string, Times> by_file;
    Times total;
    for (const StageTiming& spent : account.ran) {
        by_file[spent.name.file].add(spent);
        total.add(spent);
    }
    if (account.reused == 0 && total.all < least_seconds_for_table) return uncached_text(account);
    std::string text =
        fmt::format("compilers ran for {:.1f} s, in {}; {} more came from the cache or another cell\n",
                    total.all, counted(account.ran.size(), "stage"), account.reused) +
        uncached_text(account);
    if (total.all < least_seconds_for_table) return text;
    std::vector<std::pair<std::string, Times>> files(by_file.begin(), by_file.end());
    std::ranges::stable_sort(files, std::greater(), [](const auto& file) { return file.second.all; });
    Table table{{"seconds", "all"}};
    for (const auto& [arch, seconds] : total.of_arch) table[0].push_back("for " + arch.dotted());
    table[0].emplace_back("host");
    files.resize(std::min(files.size(), most_files_timed));
    for (const auto& [file, times] : files) table.push_back(time_row(file, times, total));
    if (by_file.size() > 1)
        table.push_back(time_row(fmt::format("all {} files", by_file.size()), total, total));
    return text + format_table(table);
}

Json time_json(const TimeAccount& account) {
    const auto stage_json = [](const StageTiming& spent) {
        Json json{{"core", spent.core},
                  {"file", spent.name.file},
                  {"stage", spent.name.stage},
                  {"seconds", spent.cost.seconds},
                  {"memory", spent.cost.memory}};
        if (spent.not_cached)
            json["not_cached"] = {{"reason", spent.not_cached->name()},
                                  {"subject", spent.not_cached->subject}};
        return json;
    };
    return {{"ran", map_each(account.ran, stage_json)}, {"reused", account.reused}};
}

}  // namespace relctl
