#include "trial/builds.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "compile/python_requirements.hpp"
#include "engine/engines.hpp"
#include "packaging/pythons.hpp"
#include "rules/trials.hpp"
#include "trial/trial.hpp"

namespace relctl {
namespace {

bool is_picked_beside(const ArtifactFacts& view, const std::optional<InstalledTorch>& torch) {
    const MergedBuild& build = *view.build;
    const MergedBuilds& merged = *view.merged;
    if (build.torch.empty() || (!merged.differ_in("torch") && !merged.differ_in("cuda"))) return true;
    const int major = Version::parse(build.cuda).value_or(Version()).part(0);
    return torch && (!merged.differ_in("torch") || torch->release.text() == build.torch) &&
           (!merged.differ_in("cuda") || torch->cuda.value_or(Version()).part(0) == major);
}

// With no recipe to say where the build's torch came from.
TorchSource usual_torch_source(const ArtifactFacts& view) {
    const TorchReleases& releases = builtin_torch_releases();
    const auto release = releases.find(Version::parse(view.build->torch).value_or(Version()));
    const WheelName& name = view.wheel_name.value();
    if (release == releases.end() || !view.merged->differ_in("cuda")) return {};
    const auto choice =
        choose_torch_build(release->second, oldest_python_of(name).value_or(default_python),
                           linux_machine(name.platforms[0]).value_or(""), Version::parse(view.build->cuda));
    const auto* build = std::get_if<TorchBuild>(&choice);
    return {.cuda_on_own_index = build != nullptr && !build->is_on_pypi ? build->cuda : std::nullopt};
}

Candidate candidate_for(const Verdict& verdict, const Candidate& wheel, const Plan* plan) {
    const ArtifactFacts& view = *verdict.artifact;
    Candidate build{.verdict = verdict,
                    .expected = wheel.expected.of_build(view),
                    .cores = wheel.cores,
                    .dependencies_from = wheel.dependencies_from,
                    .sources = wheel.sources};
    build.verdict.findings.clear();
    PackageSources& sources = build.dependencies_from;
    sources.torch = plan != nullptr ? TorchSource() : usual_torch_source(view);
    if (plan != nullptr) describe_cores(build, *plan, view.build->cores);
    if (view.merged->differ_in("cuda") && view.build->cuda == "none" && !sources.torch.index)
        sources.torch.is_for_cpu = true;
    // PyPI has a torch for only one of the wheel's CUDAs.
    if (view.merged->differ_in("cuda") &&
        (sources.torch.index || sources.torch.cuda_on_own_index || sources.torch.is_for_cpu))
        sources.is_only_pypi = false;
    return build;
}

void keep_those_that_fit(Candidate& wheel, const std::string& lender) {
    const std::string python = host_place(*open_host(), lender).python;
    const Outcome found =
        run({.arguments = {lender, "-c", "import importlib.util as u; print(u.find_spec('torch').origin)"},
             .separate_errors = true});
    const std::optional<InstalledTorch> torch =
        found.ok() ? installed_torch(fs::path(std::string(trim(found.output))).parent_path().parent_path())
                   : std::nullopt;
    Strings others;
    std::erase_if(wheel.builds, [&](const Candidate& each) {
        const ArtifactFacts& view = each.facts();
        const bool fits = is_picked_beside(view, torch) &&
                          (!view.merged->differ_in("python") || view.build->abi_tag == abi_tag(python));
        if (!fits) others.push_back(view.build->id);
        return !fits;
    });
    if (wheel.builds.empty()) {
        wheel.verdict.findings.push_back(
            {.rule = &rule::untried,
             .path = "install",
             .message = fmt::format("none of its builds is for Python {} with {}", python,
                                    torch ? "torch " + torch->release.text() : "no torch"),
             .hint = "name another --python; its builds are " + join_some(others, 12)});
    } else if (!others.empty()) {
        wheel.verdict.unproven.push_back(
            {"that it works with its builds " + join_some(others), "--borrow-packages was given"});
    }
}

}  // namespace

void split_into_builds(Candidate& wheel, const TrialSettings& settings) {
    wheel.builds = map_each(wheel.verdict.builds,
                            [&](const Verdict& each) { return candidate_for(each, wheel, settings.plan); });
    Strings elsewhere;
    std::erase_if(wheel.builds, [&](const Candidate& each) {
        const MergedBuild& build = *each.facts().build;
        const bool is_elsewhere =
            settings.plan != nullptr && std::ranges::contains(settings.plan->tried_elsewhere, build.cores);
        if (is_elsewhere) elsewhere.push_back(build.id);
        return is_elsewhere;
    });
    if (!elsewhere.empty()) {
        wheel.verdict.unproven.push_back({.what = "that it works with its builds " + join_some(elsewhere),
                                          .why = "another --part tries those",
                                          .cause = Unproven::Cause::not_tried});
    }
    if (settings.lender && !wheel.builds.empty()) keep_those_that_fit(wheel, *settings.lender);
}

void lead_to_build(const ArtifactFacts& build, Installation& installation) {
    if (build.build == nullptr) return;
    // Nothing else tells two toolkits of one major apart, or any two where there is no torch.
    if (build.merged->differ_in("cuda")) installation.set_variable(cuda_choice_variable, build.build->cuda);
    const std::optional<InstalledTorch> torch = installed_torch(installation.site_packages());
    if (!torch || is_picked_beside(build, torch)) return;
    throw Error(
        Exit::host,
        fmt::format("the trial installed torch {} for {}, and with that the wheel would not pick this build",
                    torch->release.text(), torch->cuda ? "CUDA " + torch->cuda->text() : "no CUDA"),
        "give the recipe's `torch_index` an index that has this torch for that CUDA");
}

void gather_builds(Candidate& wheel) {
    if (wheel.builds.empty()) return;
    const Findings gathered =
        findings_of_builds(map_each(wheel.builds, [](const Candidate& each) { return &each.verdict; }));
    Verdict& verdict = wheel.verdict;
    append(verdict.findings, gathered.all);
    std::erase_if(verdict.unproven, std::mem_fn(&Unproven::is_shown_by_loading));
    append(verdict.unproven, gathered.unproven);
    for (const Candidate& build : wheel.builds) {
        for (const Tried& each : build.verdict.trials)
            verdict.trials.emplace_back(each).build = build.facts().build->id;
    }
}

}  // namespace relctl
