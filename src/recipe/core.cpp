#include "recipe/core.hpp"

#include "base/lists.hpp"

namespace relctl {
namespace {

Json without_defaults(const Json& object) {
    Json kept = Json::object();
    for (const auto& [key, value] : object.items()) {
        const bool is_blank = value.is_string() ? value.get<std::string>().empty() : value.empty();
        if (!is_blank && value != false) kept[key] = value;
    }
    return kept;
}

Json settings_of(const SourceGroup& group) {
    return without_defaults({{"sources", group.sources},
                             {"archs", format_archs(group.archs, Dialect::rules_cuda).value_or("")},
                             {"defines", group.defines},
                             {"nvcc_flags", group.nvcc_flags},
                             {"cxx_flags", group.cxx_flags},
                             {"c_flags", group.c_flags}});
}

}  // namespace

std::vector<Target> CorePlan::shipped_targets(const ArchList& archs) {
    std::vector<Target> targets = archs.targets();
    for (Target& target : targets) {
        if (target.kind == CodeKind::lto) target.kind = CodeKind::cubin;
    }
    sort_unique(targets);
    return targets;
}

Json settings_of(const CorePlan& core) {
    const CompileSettings& compile = core.compile;
    const CommandSettings command = core.command.value_or(CommandSettings{});
    Json settings = settings_of(core.groups.at(0));
    for (std::size_t i = 1; i < core.groups.size(); ++i) {
        settings["groups"].push_back(settings_of(core.groups[i]));
    }
    settings.update(without_defaults({{"tag", core.tag},
                                      {"python", core.python},
                                      {"machine", core.machine},
                                      {"cuda", core.cuda.text()},
                                      {"image", core.image},
                                      {"packages", core.packages},
                                      {"pip", core.pip},
                                      {"torch", core.torch.text()},
                                      {"env", core.env},
                                      {"pass_env", core.pass_env},
                                      {"include_dirs", compile.include_dirs},
                                      {"libraries", compile.libraries},
                                      {"library_dirs", compile.library_dirs},
                                      {"link_flags", compile.link_flags},
                                      {"rdc", compile.rdc},
                                      {"lto", compile.lto},
                                      {"compiler", compile.clang ? "clang" : ""},
                                      {"compress", compile.compress},
                                      {"command", command.command},
                                      {"setup", command.setup},
                                      {"inputs", command.inputs},
                                      {"outputs", command.outputs},
                                      {"dest", core.dest},
                                      {"library", core.library},
                                      {"abi", core.abi ? Json(*core.abi) : Json()},
                                      {"sidecar", core.sidecar_entries},
                                      {"vendor", core.vendor},
                                      {"external", core.external}}));
    return settings;
}

Subject predicted_subject(const CorePlan& core) {
    const Strings& flags = core.groups.at(0).nvcc_flags;
    const bool asks_for_zstd = std::ranges::any_of(flags, [](const std::string& flag) {
        return matches_any({"*-compress-mode=size", "*-compress-mode=balance"}, flag);
    });
    CodeGroup group{.compiler = core.cuda};
    for (const Target& target : CorePlan::shipped_targets(core.archs())) {
        group.code.push_back({.target = target,
                              .ptx_isa = target.kind == CodeKind::ptx ? core.toolkit.ptx : Version{},
                              .zstd = core.compile.compress || asks_for_zstd});
    }
    return {.name = core.id,
            .core = core.id,
            .groups = {group},
            .promise = core.promise,
            .required = core.required};
}

bool is_source_file(const std::string& path) {
    return has(Strings{".cu", ".cpp", ".cc", ".cxx", ".c"}, fs::path(path).extension().string());
}

}  // namespace relctl
