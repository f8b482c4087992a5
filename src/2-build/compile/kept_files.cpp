#include "compile/kept_files.hpp"

#include <fmt/format.h>
#include <ranges>

#include "base/paths.hpp"

namespace relctl {
namespace {

void add_kept_of_call(const KeptCall& call, std::vector<KeptFile>& files) {
    const std::string start =
        fmt::format("exec 9<{}\n{}", shell_quote(call.intermediates_in_job), export_all(call.plan.variables));
    KeptFile file;
    for (const CallStage& stage : call.plan.stages) {
        const std::optional<Target> target = Target::parse(stage.name);
        if (!target && !stage.command.reads_sources) continue;
        const Strings outputs =
            intermediates_in(stage.command.line.substr(stage.command.line.rfind(" -o ") + 1));
        const fs::path output = call.intermediates / (outputs.empty() ? "" : outputs[0]);
        if (target && target->kind == CodeKind::cubin) file.assemblers[*target] = start + stage.command.line;
        if (target && output.extension() == ".ptx") file.ptx[target->arch] = output;
        if (target) continue;
        file.source = base_name(stage.file) == base_name(call.file) ? call.file : stage.file;
        file.object = output;
        files.push_back(std::exchange(file, {}));
    }
}

}  // namespace

std::vector<KeptFile> kept_files(const BuildSpec& core, const BuildOutput& output) {
    std::vector<KeptFile> files;
    for (const KeptCall& call : output.kept) {
        const bool is_relocatable = std::ranges::any_of(call.plan.stages, [](const CallStage& stage) {
            return stage.command.line.contains(" --device-c ");
        });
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
