#include <fmt/format.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/quantity.hpp"
#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "engine/engines.hpp"
#include "gpu/driver.hpp"
#include "helpers/programs.hpp"
#include "output/layout.hpp"
#include "toolchain/toolchain.hpp"

namespace relctl {
namespace {

struct EngineStatus {
    std::string name;
    std::string problem;  // Empty if it works.
    std::string remedy;
};

struct Diagnosis {
    std::vector<EngineStatus> engines;
    std::vector<Toolchain> toolkits;  // Those installed on this machine.
    Strings builders;                 // The built-in ones that have been made.
    Driver driver;
    std::optional<fs::path> micromamba;
    fs::path cache;
    std::optional<std::string> cache_problem;
    std::uint64_t free_bytes = 0;
    unsigned jobs = 0;

    [[nodiscard]] bool can_build() const;
};

std::vector<Toolchain> find_toolkits(Strings homes) {
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        homes.push_back(environment_variable(variable).value_or(""));
    }
    if (const std::optional<fs::path> nvcc = find_program("nvcc")) {
        homes.push_back(nvcc->parent_path().parent_path().string());
    }
    for (const char* pattern : {"usr/local/cuda*", "opt/cuda"}) {
        for (const std::string& found : expand_glob("/", pattern)) homes.push_back("/" + found);
    }
    const std::unique_ptr<Engine> host = open_host();
    std::vector<fs::path> seen;
    std::vector<Toolchain> toolkits;
    for (const std::string& home : homes) {
        if (home.empty() || !is_executable(fs::path(home) / "bin/nvcc") ||
            std::ranges::contains(seen, fs::canonical(home))) {
            continue;
        }
        seen.push_back(fs::canonical(home));
        toolkits.push_back(probe_toolchain(
            *host, {}, {.cuda = Version{{0, 0}}, .cuda_homes = {fs::absolute(home).string()}}));
    }
    return toolkits;
}

bool Diagnosis::can_build() const {
    return !cache_problem &&
           std::ranges::any_of(engines, [](const EngineStatus& engine) { return engine.problem.empty(); });
}

// Looks, and downloads nothing.
Diagnosis diagnose(const Strings& cuda_homes) {
    Diagnosis diagnosis{.toolkits = find_toolkits(cuda_homes),
                        .driver = query_driver(builtin_cuda_tables()),
                        .micromamba = find_helper("micromamba"),
                        .cache = cache_root(),
                        .cache_problem = cache_problem(),
                        .jobs = default_jobs()};
    Engines engines("auto");
    for (const std::string name : {"docker", "podman", "bwrap"}) {
        if (name == "bwrap" && !find_helper(name)) {
            diagnosis.engines.push_back({.name = name,
                                         .problem = "bwrap is not installed",
                                         .remedy = "`relctl build` fetches it, or install bubblewrap"});
            continue;
        }
        const Engines::Attempt& attempt = engines.attempt(name);
        diagnosis.engines.push_back({.name = name, .problem = attempt.problem, .remedy = attempt.remedy});
    }
    diagnosis.builders = map_each(CacheEntry::all_in(Section::builders), std::mem_fn(&CacheEntry::name));
    fs::path existing = diagnosis.cache;
    while (!fs::exists(existing)) existing = existing.parent_path();
    diagnosis.free_bytes = fs::space(existing).available;
    return diagnosis;
}

void add_toolkit(const Toolchain& tools, Table& rows, Json& list) {
    const Nvcc nvcc = tools.nvcc.value_or(Nvcc());
    Json toolkit{{"path", nvcc.home},
                 {"version", nvcc.version.text()},
                 {"host_compiler", tools.cxx ? tools.cxx->version : ""}};
    rows.push_back({"toolkit", fmt::format("CUDA {} in {}", nvcc.version.text(), nvcc.home)});
    for (const std::string tool : {"nvlink", "fatbinary", "bin2c"}) {
        toolkit[tool] = std::ranges::contains(nvcc.programs, tool);
        rows.push_back({"  " + tool, std::ranges::contains(nvcc.programs, tool)
                                         ? "found"
                                         : "missing; hint: install the whole nvcc package"});
    }
    rows.push_back({"  host compiler", tools.cxx ? tools.cxx->version : "missing; hint: install g++"});
    list.push_back(toolkit);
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

}  // namespace

Subcommand doctor_command() {
    const auto flags = std::make_shared<Strings>();
    return {.name = "doctor",
            .summary = "Report this machine's engines, toolkits, driver and GPUs",
            .example = "--format json",
            .flags = {{"--cuda-home", flags.get(), "DIR", "Also look at this toolkit"}},
            .run = [flags] { return report_diagnosis(diagnose(*flags)); }};
}

}  // namespace relctl
