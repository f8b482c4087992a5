#include "verify/installed_cores.hpp"

#include "artifact/sidecar.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "release/load_test.hpp"

namespace relctl {

std::string InstalledCore::path_in(const CleanEnvironment& environment) const {
    return (environment.site_packages() / installed_path(trials.library)).string();
}

std::vector<InstalledCore> find_cores(const ArtifactFacts& wheel, const Expectations& expected,
                                      const std::optional<Plan>& plan) {
    std::vector<InstalledCore> cores;
    const Roles roles = expected.roles_in(wheel);
    for (const MemberFacts* binary : wheel.binaries()) {
        const CoreExpectation* wanted = expected.core_of(binary->name);
        const MemberFacts* file = wheel.member(
            wanted != nullptr ? wanted->sidecar : join_path(folder_of(binary->name), sidecar_name));
        const Json sidecar = Json::parse(file != nullptr ? file->text.value_or("") : "", nullptr, false);
        const bool is_main = text_at(sidecar, "sha256") == binary->sha256 ||
                             (wanted != nullptr && wanted->library == binary->name);
        const bool is_library =
            binary->elf->kind == ElfFacts::Kind::library && roles.at(binary->name) != Role::vendored;
        if (!is_main && (file != nullptr || !is_library || (plan && !binary->has_kernels()))) continue;
        const Version compiler = compiler_of(binary->elf->gpu.groups);
        InstalledCore core{.trials = {.tag = wanted != nullptr && plan ? plan->core(wanted->id).tag
                                                                       : text_at(sidecar, "tag"),
                                      .library = binary->name,
                                      .toolkit = compiler.first(2).text(),
                                      .compiler = text_at(sidecar, "compiler")},
                           .groups = binary->elf->gpu.groups};
        if (core.trials.tag.empty()) core.trials.tag = base_name(binary->name);
        if (core.trials.compiler.empty()) core.trials.compiler = compiler.text();
        if (wanted != nullptr) core.groups = wanted->without_special(core.groups);
        cores.push_back(std::move(core));
    }
    return cores;
}

std::vector<Finding> load_in_builder(std::vector<InstalledCore>& cores, const Verdict& wheel,
                                     Engine& engine) {
    const std::vector<LoadResult> loads = load_libraries(
        wheel, map_each(cores, [](const InstalledCore& core) { return core.trials.library; }), engine, false);
    for (std::size_t i = 0; i < cores.size(); ++i) {
        Trial& trial = cores[i].trials.load;
        if (!loads[i].skipped.empty()) {
            trial.detail = loads[i].skipped;
        } else if (!loads[i].failure.empty()) {
            trial = {.result = Trial::Result::failed, .detail = loads[i].failure};
        } else {
            trial = {.result = Trial::Result::passed,
                     .detail = engine.is_isolated() ? "on glibc 2.28" : "on this machine"};
        }
    }
    std::vector<Finding> findings;
    report_loads(loads, findings);
    return findings;
}

// This can fail for want of what the package loads first, such as torch, so only a pass counts.
void load_where_installed(InstalledCore& core, const CleanEnvironment& environment) {
    const Outcome outcome =
        environment.run({"python", "-c", python_load_script, core.path_in(environment)}, {}, 300);
    core.trials.load = outcome.ok() ? Trial{.result = Trial::Result::passed, .detail = "on this machine"}
                                    : Trial{.detail = last_lines(outcome.output, 1)};
}

}  // namespace relctl
