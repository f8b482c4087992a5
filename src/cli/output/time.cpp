#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/target.hpp"
#include "output/layout.hpp"
#include "output/render.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_files_timed = 5;
constexpr std::size_t most_causes = 5;
constexpr double least_seconds_for_cause = 0.3;
constexpr double least_seconds_for_table = 5;

struct Times {
    double all = 0;
    std::map<Arch, double> of_arch;  // Making its PTX, and assembling that.

    void add(const StageTiming& spent) {
        all += spent.cost.processor_seconds;
        const std::string& stage = spent.name.stage;  // Such as "sm_90" or "key of compute_90".
        if (const std::optional<Target> target = Target::parse(stage.substr(stage.rfind(' ') + 1)))
            of_arch[target->arch] += spent.cost.processor_seconds;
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
        text += fmt::format("{} not cached, because {}: {}\n", counted(each.first, "call"),
                            Reason{kind}.text(), printable(join_some(each.second)));
    }
    return text;
}

std::string cause_and_cure(const Difference& difference, bool has_kernels) {
    const std::string subject = printable(difference.subject);
    switch (difference.kind) {
        case Difference::Kind::compiler:
            return fmt::format("the {} differs", subject);
        case Difference::Kind::source:
            return subject + " differs; if the build writes it, include it only where it is needed";
        case Difference::Kind::python_header:
            return subject == "Python.h"
                       ? "Python.h differs; include it only in the file that has the bindings"
                       : subject + " brings in Python.h; a file with no bindings can include torch/all.h";
        case Difference::Kind::kernel_header:
            return "the kernels use code that differs, from " + subject;
        case Difference::Kind::kernel_macro:
            return "the kernels use macros or constants that differ, from headers such as " + subject;
        case Difference::Kind::attribute:
            return fmt::format("the kernels use `{}`, whose effect shows only in a full compile{}", subject,
                               subject.ends_with("likely") ? "; __builtin_expect can be shared" : "");
        case Difference::Kind::header:
            return fmt::format("headers such as {} differ; {}", subject,
                               has_kernels ? "move the kernels to a file that includes only what they use"
                                           : "including fewer of them makes it quicker");
        case Difference::Kind::line_info:
            return "-lineinfo has the lines of headers that differ; set `line_info: project`";
        case Difference::Kind::relocatable:
            return "with -rdc its symbols depend on its object's path and its -D flags, which differ; make "
                   "those the same in every cell";
        case Difference::Kind::flag:
            return fmt::format("the flag {} differs; {}", subject,
                               subject.starts_with("-std=") ? "pass the same one for every torch"
                                                            : "pass it only to the files that need it");
    }
    std::unreachable();
}

// A line for each cause, the costliest first.
std::string unshared_text(const TimeAccount& account) {
    struct Group {
        double seconds = 0;
        Strings files;
        bool has_host_code_alone = true;
    };
    std::map<Difference, Group> by_cause;
    for (const StageTiming& spent : account.ran) {
        if (!spent.not_shared) continue;
        Group& group = by_cause[*spent.not_shared];
        group.seconds += spent.cost.processor_seconds;
        group.files.push_back(spent.name.file);
        if (Target::parse(spent.name.stage)) group.has_host_code_alone = false;
    }
    std::vector<std::pair<Difference, Group>> groups(by_cause.begin(), by_cause.end());
    std::ranges::stable_sort(groups, std::greater(), [](const auto& each) { return each.second.seconds; });
    groups.resize(std::min(groups.size(), most_causes));
    std::erase_if(groups, [](const auto& each) { return each.second.seconds < least_seconds_for_cause; });
    std::string text;
    for (auto& [difference, group] : groups) {
        sort_unique(group.files);
        text += fmt::format("not shared, {:.1f} s: {}{}\n  {}\n", group.seconds,
                            group.has_host_code_alone ? "the host code of " : "",
                            printable(join_some(group.files)),
                            cause_and_cure(difference, !group.has_host_code_alone));
    }
    return text;
}

std::string shared_text(const TimeAccount& account) {
    if (account.shared_by_device_code == 0) return "";
    const auto proofs = std::ranges::count_if(
        account.ran, [](const StageTiming& spent) { return spent.name.stage.starts_with(proof_prefix); });
    return fmt::format(
        "{} reused the PTX of a cell with other headers and the same kernels{}\n",
        counted(account.shared_by_device_code, "stage"),
        proofs > 0 ? fmt::format("; {} compiled in full as a check gave the same PTX", proofs) : "");
}

std::string server_text(const TimeAccount& account) {
    std::size_t stages = 0;
    double seconds = 0;
    for (const StageTiming& spent : account.ran) {
        stages += spent.cost.remote_seconds > 0 ? 1 : 0;
        seconds += spent.cost.remote_seconds;
    }
    std::string text = stages > 0 ? fmt::format("servers ran {}, in {:.1f} processor seconds\n",
                                                counted(stages, "stage"), seconds)
                                  : "";
    for (const ServerFault& fault : account.server_faults)
        text +=
            fmt::format("{} at {}: {}\n", counted(fault.count, "fault"), printable(fault.server), fault.what);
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
    std::string reasons = server_text(account) + unshared_text(account) + uncached_text(account);
    if (account.reused == 0 && total.all < least_seconds_for_table) return reasons;
    std::string text =
        fmt::format(
            "compilers ran for {:.1f} processor seconds, in {}; {} more came from the cache or another "
            "cell, which saved {:.1f} s\n",
            total.all, counted(account.ran.size(), "stage"), account.reused, account.saved_seconds) +
        shared_text(account) + reasons;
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
                  {"processor_seconds", spent.cost.processor_seconds},
                  {"memory", spent.cost.memory}};
        if (spent.cost.remote_seconds > 0) json["remote_seconds"] = spent.cost.remote_seconds;
        if (spent.not_cached)
            json["not_cached"] = {{"reason", spent.not_cached->name()},
                                  {"subject", spent.not_cached->subject}};
        if (spent.not_shared)
            json["not_shared"] = {{"reason", spent.not_shared->name()},
                                  {"subject", spent.not_shared->subject}};
        return json;
    };
    const auto fault_json = [](const ServerFault& fault) {
        return Json{{"server", fault.server}, {"fault", fault.what}, {"count", fault.count}};
    };
    return {{"ran", map_each(account.ran, stage_json)},
            {"server_faults", map_each(account.server_faults, fault_json)},
            {"reused", account.reused},
            {"shared_by_device_code", account.shared_by_device_code},
            {"saved_seconds", account.saved_seconds}};
}

}  // namespace relctl
