// The reports of the commands that advise, or that look at this machine.
#include <fmt/format.h>

#include "base/lists.hpp"
#include "report/commands.hpp"
#include "report/layout.hpp"

namespace relctl {
namespace {

Json proposal_json(const Proposal& proposal) {
    return {{"archs", format_archs(proposal.archs)},
            {"targets", target_names(proposal.archs.targets())},
            {"seconds_saved", proposal.seconds_saved},
            {"bytes_saved", proposal.bytes_saved},
            {"steps", proposal.steps},
            {"changed_kernels", proposal.changed_kernels}};
}

std::string proposal_text(const std::string& title, const Proposal& proposal) {
    std::string text =
        fmt::format("  {}, saving {:.1f} s of processor time and {}:\n    archs: \"{}\"\n", title,
                    proposal.seconds_saved, format_size(proposal.bytes_saved), format_archs(proposal.archs));
    for (const std::string& step : proposal.steps) text += "      " + step + "\n";
    for (const auto& [target, kernels] : proposal.changed_kernels) {
        text += fmt::format("      would change on {}: {}\n", target, printable(join_some(kernels, 8)));
    }
    return text;
}

void add_toolkit(const Toolchain& tools, Table& rows, Json& list) {
    Json toolkit{{"path", tools.get("cuda_home")},
                 {"version", tools.nvcc_version().text()},
                 {"host_compiler", tools.get("cxx_version")}};
    rows.push_back(
        {"toolkit", fmt::format("CUDA {} in {}", tools.nvcc_version().text(), tools.get("cuda_home"))});
    for (const std::string tool : {"nvlink", "fatbinary", "bin2c"}) {
        toolkit[tool] = tools.has("has_" + tool);
        rows.push_back({"  " + tool, tools.has("has_" + tool)
                                         ? "found"
                                         : "missing; hint: install the whole nvcc package"});
    }
    rows.push_back(
        {"  host compiler", tools.has("cxx") ? tools.get("cxx_version") : "missing; hint: install g++"});
    list.push_back(toolkit);
}

}  // namespace

Report report_advice(const std::vector<Advice>& advice) {
    Report report;
    for (const Advice& core : advice) {
        if (!core.skipped.empty()) {
            report.text += fmt::format("{}: not tuned: {}\n", core.core, core.skipped);
            report.json["cores"].push_back({{"id", core.core}, {"skipped", core.skipped}});
            continue;
        }
        report.text += fmt::format("{}: {} for {}, {:.1f} s of processor time, {} of GPU code\n", core.core,
                                   counted(core.kernels, "kernel"), format_archs(core.archs), core.seconds,
                                   format_size(core.bytes));
        if (core.cheapest.steps.empty()) report.text += "  this list is already the cheapest\n";
        if (!core.same_code.steps.empty()) {
            report.text += proposal_text("with the same code on every GPU", core.same_code);
        }
        if (core.cheapest.archs != core.same_code.archs) {
            report.text += proposal_text("the cheapest", core.cheapest);
        }
        report.json["cores"].push_back({{"id", core.core},
                                        {"archs", format_archs(core.archs)},
                                        {"seconds", core.seconds},
                                        {"bytes", core.bytes},
                                        {"kernels", core.kernels},
                                        {"same_code", proposal_json(core.same_code)},
                                        {"cheapest", proposal_json(core.cheapest)}});
    }
    return report;
}

// Its job is to tell, so it succeeds whatever it finds. Scripts read `can_build`.
Report report_diagnosis(const Diagnosis& diagnosis) {
    const Driver& driver = diagnosis.driver;
    Report report{.json = {{"can_build", diagnosis.can_build()},
                           {"toolkits", Json::array()},
                           {"gpus", Json::array()},
                           {"builders", diagnosis.builders},
                           {"driver", driver.version.empty() ? Json() : Json(driver.version)},
                           {"cache", diagnosis.cache.string()},
                           {"free_bytes", diagnosis.free_bytes},
                           {"jobs", diagnosis.jobs}}};
    Table rows;
    for (const EngineStatus& engine : diagnosis.engines) {
        rows.push_back({"engine " + engine.name, engine.problem.empty() ? "works" : engine.problem});
        if (!engine.problem.empty()) rows.push_back({"", "hint: " + engine.remedy});
        report.json["engines"].push_back({{"name", engine.name},
                                          {"works", engine.problem.empty()},
                                          {"problem", engine.problem},
                                          {"hint", engine.remedy}});
    }
    for (const Toolchain& tools : diagnosis.toolkits) add_toolkit(tools, rows, report.json["toolkits"]);
    if (diagnosis.toolkits.empty()) {
        rows.push_back({"toolkit", "none; hint: only --engine host needs one, named by --cuda-home"});
    }
    rows.push_back({"builders", diagnosis.builders.empty() ? "none yet; `relctl build` makes them"
                                                           : join(diagnosis.builders)});
    rows.push_back({"micromamba", diagnosis.micromamba
                                      ? diagnosis.micromamba->string()
                                      : "missing; hint: `relctl build` fetches it, or install it"});
    rows.push_back(
        {"driver", driver.version.empty()
                       ? "none; hint: only `relctl verify` needs NVIDIA's driver, to run GPU code"
                       : fmt::format("{}, for CUDA up to {}", driver.version, driver.cuda.text())});
    for (const Device& device : driver.devices) {
        rows.push_back({"GPU", fmt::format("{} ({})", device.name, capability_text(device.capability))});
        report.json["gpus"].push_back(
            {{"name", device.name}, {"capability", capability_text(device.capability)}});
    }
    if (driver.devices.empty()) rows.push_back({"GPU", "none; hint: building and checking need none"});
    const bool is_short = diagnosis.free_bytes < 10 * gibibyte;
    rows.push_back(
        {"cache", fmt::format("{}, {} free{}", diagnosis.cache.string(), format_size(diagnosis.free_bytes),
                              is_short ? "; hint: builders take up to 10 GB" : "")});
    if (diagnosis.cache_problem) {
        rows.push_back(
            {"", *diagnosis.cache_problem + "; hint: set RELCTL_CACHE_DIR to a folder that you can write"});
    }
    report.json["cache_problem"] = diagnosis.cache_problem ? Json(*diagnosis.cache_problem) : Json();
    rows.push_back({"jobs", std::to_string(diagnosis.jobs)});
    report.text = format_table(rows, "");
    return report;
}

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

Report report_written(const std::vector<fs::path>& files) {
    const Strings names = map_each(files, [](const fs::path& file) { return file.string(); });
    return {
        .text = join(
            map_each(names, [](const std::string& name) { return "wrote " + printable(name) + "\n"; }), ""),
        .json = {{"files", names}}};
}

}  // namespace relctl
