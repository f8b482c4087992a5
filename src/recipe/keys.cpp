#include "recipe/keys.hpp"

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

// The key's value is a field of the core, of its first group, or of its compile or command settings.
template <auto Field>
Json core_field(const CorePlan& core) {
    return core.*Field;
}

template <auto Field>
Json group_field(const CorePlan& core) {
    return core.groups.at(0).*Field;
}

template <auto Field>
Json compile_field(const CorePlan& core) {
    return core.compile.*Field;
}

template <auto Field>
Json command_field(const CorePlan& core) {
    return core.command ? Json((*core.command).*Field) : Json();
}

Json archs_text(const ArchList& archs) { return format_archs(archs, Dialect::rules_cuda).value_or(""); }

Json other_groups(const CorePlan& core) {
    return map_each(std::span(core.groups).subspan(1), [](const SourceGroup& group) {
        return without_defaults({{"sources", group.sources},
                                 {"archs", archs_text(group.archs)},
                                 {"defines", group.defines},
                                 {"nvcc_flags", group.nvcc_flags},
                                 {"cxx_flags", group.cxx_flags},
                                 {"c_flags", group.c_flags}});
    });
}

}  // namespace

const std::vector<Key>& core_key_table() {
    using enum AppliesTo;
    using enum Affects;
    static const std::vector<Key> keys{
        {"cuda", all, build, [](const CorePlan& core) -> Json { return core.cuda.text(); }},
        {"archs", all, build, [](const CorePlan& core) { return archs_text(core.archs()); }, true},
        {"dest", all, folder, core_field<&CorePlan::dest>},
        {"library", all, build, core_field<&CorePlan::library>},
        {"abi", all, folder, [](const CorePlan& core) { return core.abi ? Json(*core.abi) : Json(); }},
        {"sidecar", all, folder, core_field<&CorePlan::sidecar_entries>},
        {"image", all, build, core_field<&CorePlan::image>},
        {"packages", all, build, core_field<&CorePlan::packages>},
        {"python", all, environment, core_field<&CorePlan::python>},
        {"pip", all, environment, core_field<&CorePlan::pip>},
        {"external", all, folder, core_field<&CorePlan::external>},
        {"vendor", all, build, core_field<&CorePlan::vendor>},
        {"env", all, environment, core_field<&CorePlan::env>},
        {"pass_env", all, environment, core_field<&CorePlan::pass_env>},
        {"network", all, environment, core_field<&CorePlan::network>},
        {"timeout", all, nothing, nullptr},
        {"support", all, nothing, nullptr},
        {"requires", all, nothing, nullptr},
        {"variant", all, nothing, nullptr},
        {"priority", all, nothing, nullptr},
        {"docker_host", all, nothing, nullptr},
        {"launcher", all, nothing, nullptr},
        {"sources", compiled, build, group_field<&SourceGroup::sources>},
        {"include_dirs", compiled, build, compile_field<&CompileSettings::include_dirs>},
        {"library_dirs", compiled, build, compile_field<&CompileSettings::library_dirs>},
        {"defines", compiled, build, group_field<&SourceGroup::defines>},
        {"nvcc_flags", compiled, build, group_field<&SourceGroup::nvcc_flags>, true},
        {"cxx_flags", compiled, build, group_field<&SourceGroup::cxx_flags>},
        {"c_flags", compiled, build, group_field<&SourceGroup::c_flags>},
        {"link_flags", compiled, build, compile_field<&CompileSettings::link_flags>},
        {"libraries", compiled, build, compile_field<&CompileSettings::libraries>},
        {"rdc", compiled, build, compile_field<&CompileSettings::rdc>, true},
        {"lto", compiled, build, compile_field<&CompileSettings::lto>, true},
        {"compiler", compiled, build,
         [](const CorePlan& core) -> Json { return core.compile.clang ? "clang" : ""; }, true},
        {"compress", compiled, build, compile_field<&CompileSettings::compress>, true},
        {"command", command, build, command_field<&CommandSettings::command>},
        {"setup", command, build, command_field<&CommandSettings::setup>},
        {"inputs", command, build, command_field<&CommandSettings::inputs>},
        {"outputs", command, build, command_field<&CommandSettings::outputs>},
        {"torch", command, build, [](const CorePlan& core) -> Json { return core.torch.text(); }},
        {"cross", command, build, command_field<&CommandSettings::cross>},
        {"groups", all, build, other_groups},
    };
    return keys;
}

Strings key_names(const std::function<bool(const Key&)>& wanted) {
    Strings names;
    for (const Key& key : core_key_table()) {
        if (!wanted || wanted(key)) names.emplace_back(key.name);
    }
    return names;
}

Json settings_of(const CorePlan& core, Affects level) {
    Json settings = Json::object();
    if (level >= Affects::build) settings = {{"tag", core.tag}, {"machine", core.machine}};
    for (const Key& key : core_key_table()) {
        if (key.value != nullptr && key.affects <= level) settings[key.name] = key.value(core);
    }
    return without_defaults(settings);
}

}  // namespace relctl
