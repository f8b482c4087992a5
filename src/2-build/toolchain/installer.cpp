#include "toolchain/installer.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"

namespace relctl {
namespace {

// For a job in an image that has no uv, and may reach nothing but its own index.
Command pip_command(const HostPython& python, const TorchSource& torch, const fs::path& scratch) {
    if (torch.index || torch.cuda_on_own_index)
        throw Error(Exit::host, "this torch is not on PyPI, and only uv can fetch it", "install uv");
    // PEP 600's hook. pip runs on this machine's glibc, but must choose wheels for the oldest.
    write_file(scratch / "_manylinux.py",
               "def manylinux_compatible(major, minor, arch):\n    return (major, minor) <= (2, 28)\n");
    return {.arguments = {python.program.string(), "-m", "pip", "install", "--no-input",
                          "--disable-pip-version-check"},
            .environment = {
                {"PYTHONPATH", scratch.string()}, {"PIP_USER", "0"}, {"PIP_REQUIRE_VIRTUALENV", "0"}}};
}

}  // namespace

void install_python_packages(const HostPython& python, const Strings& requirements, const TorchSource& torch,
                             const fs::path& folder, bool use_cache) {
    const std::string wanted = hide_addresses(join(requirements));
    say("fetching " + wanted);
    const WorkFolder work("install");
    const std::optional<fs::path> uv = python.is_builders ? helper("uv") : find_helper("uv");
    Command command = uv ? uv_command(*uv, "install", python.program, {.torch = torch}, work.path())
                         : pip_command(python, torch, work.path());
    if (uv) append(command.arguments, {"--python-platform", python.machine + "-manylinux_2_28"});
    // uv keeps an index's pages for as long as their headers allow, where pip asks each time.
    if (uv && !use_cache) command.arguments.emplace_back("--refresh");
    append(command.arguments, joined({"--target", folder.string(), "--"}, requirements));
    if (const Outcome outcome = run_installer(command, join_some(requirements), work.path()); !outcome.ok()) {
        throw Error(Exit::host, fmt::format("{} could not install {}", uv ? "uv" : "pip", wanted),
                    torch.cuda_on_own_index && !torch.index
                        ? "this torch comes from PyTorch's own index: check the network, or set `torch_index`"
                        : "check the requirements, the network and pip's or uv's configuration",
                    last_lines(outcome.output, 12));
    }
    make_scripts_portable(folder / "bin");
}

}  // namespace relctl
