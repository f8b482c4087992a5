#include "compile/step_graph.hpp"

#include <fmt/format.h>

#include "compile/backend_call.hpp"
#include "compile/command_variables.hpp"

namespace relctl {
namespace {

// A second CUDA_HOME, which differs from the toolkit's only in its nvcc.
std::string shadow_toolkit(const Nvcc& nvcc, const std::string& scratch) {
    return fmt::format(R"(mkdir -p {1}/cuda/bin
for entry in {0}/* {0}/bin/*; do
    [ -e {1}/cuda"${{entry#{0}}}" ] || ln -s "$entry" {1}/cuda"${{entry#{0}}}"
done
ln -sf ../../force-archs.sh {1}/cuda/bin/nvcc
export RELCTL_NVCC={0}/bin/nvcc CUDA_HOME={1}/cuda CUDA_PATH={1}/cuda CUDACXX={1}/cuda/bin/nvcc
export PATH={1}/cuda/bin:"$PATH"
)",
                       shell_quote(nvcc.home), shell_quote(scratch));
}

// A `setup` that is a string runs in the build's own shell, so what it exports stays set.
std::string setup_script(const BuildSpec& core, const std::string& scratch) {
    const Strings& setup = core.own_build()->setup;
    if (setup.empty()) return {};
    std::string script =
        fmt::format(". {0}/around-setup.sh\nbefore_setup {0}\n{1}\n", shell_quote(scratch), script_of(setup));
    for (const std::string& variable : split(core.cuda ? "CC CXX CUDAHOSTCXX" : "CC CXX")) {
        if (!core.environment.env.contains(variable)) script += "follow_" + lower(variable) + "\n";
    }
    return script;
}

Step own_build_step(const BuildSpec& core, const OwnBuild& settings, const Toolchain& tools,
                    const std::string& scratch) {
    const char* name = core.backend() != nullptr ? "backend" : "command";
    Step step{.name = name, .title = name, .variables = command_variables(core, tools)};
    step.setup = setup_script(core, scratch);
    if (settings.forces_archs && tools.nvcc)
        step.setup.insert(tools.nvcc->comes_from_setup ? step.setup.size() : 0,
                          shadow_toolkit(*tools.nvcc, scratch));
    // After `setup`, which may be what installs torch.
    if (settings.torch) {
        step.commands.push_back({"python", scratch + "/check_torch.py", settings.torch->text(),
                                 core.cuda_version().value_or(Version{}).first(1).text()});
    }
    if (const BackendSettings* backend = core.backend()) {
        if (!backend->project.empty()) step.commands.push_back({"cd", "./" + backend->project});
        step.commands.push_back(backend_command("python", scratch));
    } else {
        step.commands.push_back(core.command()->command);
    }
    if (core.setup_changes_image() && !core.placement.vendor.empty())
        step.commands.push_back({"keep_installed_libraries", scratch});
    return step;
}

}  // namespace

std::string Step::script() const { return setup + join(map_each(commands, shell_join), "\n") + "\n"; }

StepGraph plan_steps(const BuildSpec& core, const Toolchain& tools, const std::string& scratch) {
    if (const OwnBuild* settings = core.own_build()) return {own_build_step(core, *settings, tools, scratch)};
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
