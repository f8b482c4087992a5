#include "compile/step_graph.hpp"

#include "compile/command_variables.hpp"

namespace relctl {
namespace {

Step command_step(const BuildSpec& core, const CommandSettings& settings, const Toolchain& tools,
                  const std::string& scratch) {
    // A `setup` that is a string runs in the build's own shell, so what it exports stays set.
    Step step{.name = "command",
              .title = "command",
              .variables = command_variables(core, tools),
              .setup = settings.setup.empty() ? "" : script_of(settings.setup) + "\n"};
    // After `setup`, which may be what installs torch.
    if (settings.torch) {
        step.commands.push_back({"python", scratch + "/check_torch.py", settings.torch->text(),
                                 core.cuda_version().value_or(Version{}).first(1).text()});
    }
    step.commands.push_back(settings.command);
    return step;
}

}  // namespace

std::string Step::script() const { return setup + join(map_each(commands, shell_join), "\n") + "\n"; }

StepGraph plan_steps(const BuildSpec& core, const Toolchain& tools, const std::string& scratch) {
    if (const CommandSettings* settings = core.command())
        return {command_step(core, *settings, tools, scratch)};
    const std::vector<TranslationUnit> units = units_of(core);
    StepGraph steps = map_each(units, [&](const TranslationUnit& unit) {
        return Step{.name = unit.name,
                    .title = unit.source,
                    .commands = {compile_command(core, tools, unit, scratch)},
                    .output = unit.object(),
                    .unit = unit};
    });
    steps.push_back({.name = "link",
                     .title = "link",
                     .after = map_each(units, std::mem_fn(&TranslationUnit::name)),
                     .commands = link_commands(core, tools, units, scratch),
                     .output = linked_library});
    return steps;
}

Toolchain usual_toolchain(const BuildSpec& core) {
    Toolchain tools{.cc = Program{.path = "gcc"},
                    .cxx = Program{.path = "g++"},
                    .clang = Program{.path = "clang++"},
                    .sccache = Program{.path = "sccache"}};
    if (core.cuda) {
        const std::string home = "/usr/local/cuda";
        tools.nvcc = Nvcc{.home = home,
                          .takes_seed = core.cuda->version >= Version{{12, 9}},
                          .include_folders = {home + "/include"},
                          .library_folders = {home + "/lib64", home + "/lib64/stubs"}};
    }
    return tools;
}

}  // namespace relctl
