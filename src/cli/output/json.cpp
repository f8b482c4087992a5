#include "artifact/builds.hpp"
#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "gpu/vendor.hpp"
#include "output/layout.hpp"
#include "output/render.hpp"

namespace relctl {
namespace {

Json json_of(const Finding& finding) {
    Json result{{"rule", finding.rule->name},
                {"severity", severity_name(finding.severity)},
                {"path", finding.path},
                {"message", message_of(finding)},
                {"hint", finding.hint}};
    if (!finding.other_paths.empty()) result["other_paths"] = finding.other_paths;
    if (!finding.output.empty()) result["output"] = finding.output;
    if (!finding.waived.empty()) result["waived"] = finding.waived;
    return result;
}

Json findings_json(const std::vector<Finding>& findings) {
    return map_each(findings, [](const Finding& finding) { return json_of(finding); });
}

Json gpu_json(const GpuCode& code, const Gpu& gpu, const CudaTables& tables) {
    const GpuFit fit = fit_gpu(code.groups, gpu, tables);
    Json result = fit_json(fit);
    if (fit.grade == Grade::d || !fit.hollow.empty()) result["kernels_left_out"] = kernel_names(fit.left_out);
    const bool needs_no_flag = fit.grade == Grade::a || fit.grade == Grade::c ||
                               (!fit.hollow.empty() && fit.hollow.size() == fit.left_out.size());
    const std::optional<std::string> mend =
        needs_no_flag ? std::nullopt : rules_of(gpu.vendor()).flag_for(gpu, compiler_of(code.groups), tables);
    if (mend) result["mend"] = *mend;
    return result;
}

Json binary_json(const MemberFacts& binary, const Verdict& verdict) {
    const ElfFacts& elf = *binary.elf;
    Json result{{"path", binary.name},      {"size", binary.size},   {"sha256", binary.sha256},
                {"machine", elf.machine},   {"needed", elf.needed},  {"search_path", elf.search_path},
                {"images", Json::object()}, {"gpus", Json::object()}};
    for (const auto& [target, totals] : elf.gpu.images) {
        result["images"][target.text()] = totals.count;
        result["image_bytes"][target.text()] = totals.bytes;
    }
    if (!binary.has_kernels()) return result;
    if (const Strings users = users_of_kernels(*verdict.artifact, binary.name); !users.empty())
        result["used_by"] = users;
    result["compiler"] = compiler_of(elf.gpu.groups).text();
    for (const Gpu& gpu : verdict.gpus()) {
        if (has_code_of(gpu.vendor(), elf.gpu.groups))
            result["gpus"][gpu.id()] = gpu_json(elf.gpu, gpu, verdict.tables);
    }
    for (const auto& [name, totals] : elf.gpu.kernels) {
        result["kernels"].push_back(
            {{"name", demangle(name)}, {"symbol", name}, {"bytes", totals.bytes}, {"copies", totals.copies}});
    }
    return result;
}

Json merging_json(const Verdict& verdict) {
    const Json builds = map_each(verdict.builds, [](const Verdict& each) {
        const MergedBuild& build = *each.artifact->build;
        return Json{{"id", build.id},
                    {"abi", build.abi_tag},
                    {"torch", build.torch},
                    {"cuda", build.cuda},
                    {"files", build.files},
                    {"binaries", map_each(each.artifact->binaries(), [&](const MemberFacts* binary) {
                         return binary_json(*binary, each);
                     })}};
    });
    const Json differences = map_each(verdict.artifact->merged->differences, [](const BuildDifference& each) {
        return Json{{"what", each.what}, {"copies", each.copies}, {"extra_bytes", each.extra_bytes}};
    });
    return {{"builds", builds}, {"differences", differences}};
}

Json json_of(const Report& report, const Verdict& verdict) {
    const ArtifactFacts& artifact = *verdict.artifact;
    Json result{
        {"path", artifact.path},
        {"kind",
         std::array{"wheel", "sdist", "library", "cores"}.at(static_cast<std::size_t>(artifact.kind))},
        {"ok", verdict.ok()},
        {"verdict", outcome_in(report, verdict)},
        {"size", artifact.size},
        {"platform",
         {{"claimed", verdict.claimed},
          {"computed", verdict.computed.empty() ? Json() : Json(verdict.computed)}}},
        {"binaries", map_each(artifact.binaries(),
                              [&](const MemberFacts* binary) { return binary_json(*binary, verdict); })},
        {"findings", findings_json(verdict.findings)},
        {"unproven",
         map_each(verdict.unproven,
                  [](const Unproven& each) { return Json{{"what", each.what}, {"why", each.why}}; })},
        {"notes", map_each(verdict.unproven, [](const Unproven& each) { return text_of(each); })}};
    for (const Tried& each : verdict.trials) {
        result["trials"].push_back({{"python", each.python},
                                    {"system", each.system},
                                    {"versions", each.versions},
                                    {"packages", each.packages},
                                    {"passed", each.steps},
                                    {"optional_modules", each.optional_modules},
                                    {"cached", each.was_cached}});
        if (!each.build.empty()) result["trials"].back()["build"] = each.build;
    }
    if (artifact.is_merged()) result.update(merging_json(verdict));
    if (!verdict.changes.empty()) result["changes"] = verdict.changes;
    for (std::size_t i = 0; report.is_inspection && i < artifact.members.size(); ++i) {
        const MemberFacts& member = artifact.members[i];
        result["members"].push_back(
            {{"path", member.name}, {"size", member.size}, {"packed_size", member.packed_size}});
    }
    return result;
}

Json json_of(const Problem& problem) {
    Json result{{"message", problem.message},
                {"hint", problem.hint},
                {"notes", problem.notes},
                {"output", problem.output}};
    if (problem.location) {
        result.update({{"file", problem.location->file},
                       {"line", problem.location->line},
                       {"column", problem.location->column}});
    }
    return result;
}

}  // namespace

std::string render_json(const Report& report) {
    // Cores are no file that a script could name, so their findings also stand at the top level.
    std::vector<Finding> findings = report.findings;
    for (const Verdict& verdict : report.verdicts) {
        if (verdict.artifact->kind == ArtifactKind::cores) append(findings, verdict.findings);
    }
    Json document{{"schema", report_schema},
                  {"ok", report.exit == Exit::ok},
                  {"error", nullptr},
                  {"findings", findings_json(findings)},
                  {"artifacts", map_each(report.verdicts,
                                         [&](const Verdict& verdict) { return json_of(report, verdict); })}};
    document.update(report.json);
    return to_text(document);
}

Report report_of(const Error& error) {
    Json first = json_of(error.problems()[0]);
    first["problems"] = map_each(error.problems(), [](const Problem& problem) { return json_of(problem); });
    return {.exit = error.exit(), .json = {{"error", first}}};
}

}  // namespace relctl
