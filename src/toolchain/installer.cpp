#include "toolchain/installer.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/pip_settings.hpp"

namespace relctl {
namespace {

// uv draws bars only on a terminal. Elsewhere it names each large file as it starts and as it ends.
class DownloadProgress {
public:
    void operator()(const std::string& line) {
        const Strings words = split(line, " ()");
        if (words.size() > 2 && words[0] == "Downloading") {
            try {
                const std::uint64_t size = parse_size(words[2] + (words.size() > 3 ? words[3] : ""));
                sizes_[words[1]] = size;
                total_ += size;
            } catch (const Malformed&) {
                return;  // Not a line that this knows.
            }
            show_status(
                fmt::format("downloading {} ({})", base_name(words[1]), format_size(sizes_[words[1]])));
        } else if (words.size() == 2 && words[0] == "Downloaded") {
            done_ += sizes_[words[1]];
            show_status(
                fmt::format("downloaded {}: {} of {}", words[1], format_size(done_), format_size(total_)));
        }
    }

private:
    std::map<std::string, std::uint64_t> sizes_;
    std::uint64_t total_ = 0;
    std::uint64_t done_ = 0;
};

std::string pip_configuration(const HostPython& python) {
    const Outcome listed =
        run({.arguments = {python.program.string(), "-m", "pip", "config", "list"}, .separate_errors = true});
    if (listed.ok() || listed.errors.contains("No module named pip")) return listed.output;
    throw Error(Problem{.exit = Exit::host,
                        .message = "pip's configuration could not be read",
                        .hint = "correct it, so that `pip config list` works",
                        .output = last_lines(listed.all_output(), 5)});
}

Command uv_command(const fs::path& uv, const HostPython& python, const TorchSource& torch,
                   const std::string& platform = host_machine() + "-manylinux_2_28") {
    const CacheEntry store(Section::python, sha256("uv").substr(0, 16));
    const UvSettings settings = translate_pip_settings(pip_configuration(python));
    Command command{.arguments = {uv.string(), "pip", "install", "--python", python.program.string(),
                                  "--python-platform", platform, "--cache-dir", store.claim().string(),
                                  "--link-mode", "hardlink", "--color", "never"},
                    .environment = settings.variables,
                    .unset = {"UV_TORCH_BACKEND", "UV_NO_CACHE", "UV_SYSTEM_PYTHON", "UV_COMPILE_BYTECODE"}};
    store.touch();
    append(command.arguments, settings.flags);
    if (torch.index) {
        // Such an index holds old copies of other packages too, so it must not be the only one for them.
        append(command.arguments, {"--index", *torch.index, "--index-strategy", "unsafe-first-match"});
    } else if (torch.cuda_on_own_index) {
        append(command.arguments,
               {"--torch-backend", "cu" + replace_all(torch.cuda_on_own_index->text(), ".", "")});
    }
    return command;
}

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

Outcome run_installer(Command command, const Strings& requirements, const fs::path& folder,
                      const fs::path& scratch) {
    append(command.arguments, joined({"--target", folder.string(), "--"}, requirements));
    command.environment.insert({{"PYTHONNOUSERSITE", "1"}, {"TMPDIR", scratch.string()}});
    command.activity = "still fetching " + join_some(requirements);
    command.on_line = DownloadProgress();
    for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
        if (fs::exists(bundle) && !environment_variable("SSL_CERT_FILE"))
            command.environment.emplace("SSL_CERT_FILE", bundle);
    }
    return run(command);
}

// Installers write the path of the Python that they ran for, which the container does not have.
void make_scripts_portable(const fs::path& bin) {
    for (const std::string& name : fs::is_directory(bin) ? names_in(bin) : Strings()) {
        if (!fs::is_regular_file(bin / name)) continue;
        const auto [first_line, rest] = split_once(read_text(bin / name), "\n");
        const bool is_wrapped = rest.starts_with("'''exec'");  // For a path that is long or has spaces.
        if (!first_line.starts_with("#!") || !(is_wrapped || first_line.contains("python"))) continue;
        write_file(bin / name,
                   "#!/usr/bin/env python3\n" + (is_wrapped ? split_once(rest, "' '''\n").second : rest),
                   true);
    }
}

}  // namespace

void install_python_packages(const HostPython& python, const Strings& requirements, const TorchSource& torch,
                             const fs::path& folder) {
    say("fetching " + join(requirements));
    const WorkFolder work("install");
    const std::optional<fs::path> uv = python.is_builders ? helper("uv") : find_helper("uv");
    Command command = uv ? uv_command(*uv, python, torch) : pip_command(python, torch, work.path());
    command.folder = uv ? work.path() : fs::path();  // Away from the [tool.uv] of whichever project is here.
    if (const Outcome outcome = run_installer(command, requirements, folder, work.path()); !outcome.ok()) {
        throw Error(Problem{
            .exit = Exit::host,
            .message = fmt::format("{} could not install {}", uv ? "uv" : "pip", join(requirements)),
            .hint = torch.cuda_on_own_index && !torch.index
                        ? "this torch comes from PyTorch's own index: check the network, or set `torch_index`"
                        : "check the requirements, the network and pip's or uv's configuration",
            .output = last_lines(outcome.output, 12)});
    }
    make_scripts_portable(folder / "bin");
}

std::optional<std::string> install_resolution(const Resolution& resolution, const fs::path& folder) {
    const WorkFolder work("resolve");
    // uv must be shown some Python, though not the one that it installs for.
    const std::optional<fs::path> at_hand = find_program("python3");
    const HostPython python{.program = at_hand ? *at_hand
                                               : obtain_builder({.python = default_python}).root /
                                                     builder_prefix / "bin/python3"};
    Command command = uv_command(helper("uv"), python, {}, resolution.machine + "-manylinux_2_39");
    append(command.arguments, {"--python-version", resolution.python, "--only-binary",
                               ":all:", "--resolution", resolution.lowest ? "lowest-direct" : "highest"});
    for (const std::string& links : resolution.find_links)
        append(command.arguments, {"--find-links", fs::absolute(links).string()});
    command.folder = work.path();
    const Outcome outcome = run_installer(command, resolution.requirements, folder, work.path());
    if (outcome.ok()) return std::nullopt;
    const std::string reason =
        split_once(outcome.output, "No solution found when resolving dependencies").second;
    if (!reason.empty()) return join(split(split_once(reason, "hint:").first), " ");
    throw Error(Problem{.exit = Exit::host,
                        .message = "uv could not fetch " + join_some(resolution.requirements),
                        .hint = "check the network and pip's or uv's configuration, or leave out --resolve",
                        .output = last_lines(outcome.output, 12)});
}

}  // namespace relctl
