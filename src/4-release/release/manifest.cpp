#include "release/manifest.hpp"

#include "base/lists.hpp"
#include "release/requirements.hpp"
#include "sources/git.hpp"

namespace relctl {

Json make_manifest(const Plan& plan, const GatedCores& cores, const std::vector<Verdict>& verdicts) {
    const std::optional<fs::path> repository = find_repository(plan.recipe.source);
    const Revision revision = repository ? revision_of(*repository) : Revision();
    const auto describe_core = [&](const GatedCore& core) {
        const BuildInfo& info = core.info;
        const Strings stated = derived_requirements(core, plan);
        const Json derived = map_each(info.requirements, [&](const DerivedRequirement& each) {
            return Json{{"requirement", each.text()},
                        {"reason", each.reason},
                        {"overridden", !std::ranges::contains(stated, each.text())}};
        });
        return Json{{"id", info.id},
                    {"cell", core.spec->cell},
                    {"requires", derived},
                    {"python_packages", info.python_packages},
                    {"settings", info.settings},
                    {"toolchain", info.toolchain},
                    {"files", info.outputs},
                    {"inputs", info.inputs.files}};
    };
    const auto describe_file = [](const Verdict& verdict) {
        const ArtifactFacts& file = *verdict.artifact;
        const Json findings = map_each(verdict.findings, [](const Finding& finding) {
            return Json{{"rule", finding.rule->name},
                        {"path", finding.path},
                        {"message", finding.message},
                        {"waived", finding.waived}};
        });
        return Json{{"name", file.file_name},
                    {"index", index_name(verdict.index)},
                    {"size", file.size},
                    {"sha256", sha256_of_file(file.path)},
                    {"check",
                     {{"ok", verdict.ok()},
                      {"platform", verdict.computed},
                      {"warnings", findings},
                      {"unproven", map_each(verdict.unproven, std::mem_fn(&Unproven::what))}}}};
    };
    return {{"format", manifest_format},
            {"relctl", RELCTL_VERSION},
            {"source",
             {{"revision", repository ? Json(revision.commit) : Json()},
              {"description", repository ? Json(revision.description) : Json()}}},
            {"recipe", {{"name", plan.recipe.file.filename().string()}, {"sha256", plan.recipe.digest}}},
            {"cores", map_each(cores.all(), describe_core)},
            {"files", map_each(verdicts, describe_file)}};
}

}  // namespace relctl
