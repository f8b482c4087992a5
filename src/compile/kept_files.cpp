#include "compile/kept_files.hpp"

#include <fmt/format.h>
#include <ranges>

#include "base/paths.hpp"
#include "compile/compiler_commands.hpp"
#include "stages/nvcc_listing.hpp"

namespace relctl {
namespace {

KeptFile kept_of_unit(const TranslationUnit& unit, const fs::path& scratch) {
    KeptFile file{.source = unit.source, .object = scratch / unit.object()};
    const auto& stages = unit.group->archs.stages;
    for (const auto& [stage, targets] : stages) {
        const std::string pattern = stages.size() > 1 ? "/*.compute_" + stage.text() + ".ptx" : "/*.ptx";
        for (const std::string& name : expand_glob(scratch, "keep/" + unit.name + pattern))
            file.ptx[stage] = scratch / name;
        for (const Target& target : targets) {
            const fs::path script = scratch / "steps" / fmt::format("{}.{}.sh", unit.name, target.text());
            if (target.kind == CodeKind::cubin && fs::exists(script))
                file.assemblers[target] = split_once(read_text(script), "\n").second;
        }
    }
    return file;
}

void add_kept_of_call(const KeptCall& call, std::vector<KeptFile>& files) {
    const std::string start =
        fmt::format("exec 9<{}\n{}", shell_quote(call.intermediates_in_job), export_all(call.plan.variables));
    KeptFile file;
    for (const CallStage& stage : call.plan.stages) {
        const std::optional<Target> target = Target::parse(stage.name);
        if (!target && stage.name != "host code") continue;
        const Strings outputs = intermediates_in(stage.script.substr(stage.script.rfind(" -o ") + 1));
        const fs::path output = call.intermediates / (outputs.empty() ? "" : outputs[0]);
        if (target && target->kind == CodeKind::cubin) file.assemblers[*target] = start + stage.script;
        if (target && output.extension() == ".ptx") file.ptx[target->arch] = output;
        if (target) continue;
        file.source = base_name(stage.file) == base_name(call.file) ? call.file : stage.file;
        file.object = output;
        files.push_back(std::exchange(file, {}));
    }
}

}  // namespace

std::vector<KeptFile> kept_files(const BuildSpec& core, const BuildOutput& output, const Sandbox& sandbox) {
    std::vector<KeptFile> files;
    if (core.compiled() != nullptr) {
        for (const TranslationUnit& unit : units_of(core)) {
            if (unit.is_cuda() && unit.group->archs == core.archs())
                files.push_back(kept_of_unit(unit, sandbox.scratch()));
        }
        return files;
    }
    for (const KeptCall& call : output.kept) {
        const bool is_relocatable = std::ranges::any_of(
            call.plan.stages, [](const CallStage& stage) { return stage.script.contains(" --device-c "); });
        if (!is_relocatable &&
            std::ranges::is_permutation(call.plan.targets, target_names(core.archs().targets())))
            add_kept_of_call(call, files);
    }
    std::erase_if(files, [&](const KeptFile& file) {
        return !std::ranges::equal(file.ptx | std::views::keys, core.archs().stages | std::views::keys);
    });
    return files;
}

}  // namespace relctl
