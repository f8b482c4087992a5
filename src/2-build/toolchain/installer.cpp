#include "toolchain/installer.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/patterns.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"
#include "packaging/names.hpp"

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

std::optional<fs::path> uv_for(const HostPython& python) {
    return python.is_builders ? helper("uv") : find_helper("uv");
}

Command uv_for_packages(const fs::path& uv, const std::string& action, const HostPython& python,
                        const TorchSource& torch, const WorkFolder& work) {
    Command command = uv_command(uv, action, python.program, {.torch = torch}, work.path());
    append(command.arguments, {"--python-platform", python.machine + "-manylinux_2_28"});
    return command;
}

[[noreturn]] void fail_to_get(const std::string& program, const PackageRequest& request,
                              const TorchSource& torch, const Outcome& outcome) {
    const std::string output = outcome.all_output();
    if (const Strings unbuilt = find_each("Failed to (?:download and )?build `([^`@ ]+)", output);
        !unbuilt.empty() && output.contains("build backend")) {
        throw Error(
            Exit::host,
            fmt::format(
                "the build requires {}, which has no wheel, and whose sdist does not build on this machine",
                unbuilt[0]),
            "that sdist is built outside the builder, with no settings from the recipe: build its wheel "
            "yourself, and name the wheel's folder in UV_FIND_LINKS",
            last_lines(output, 12));
    }
    throw Error(Exit::host,
                fmt::format("{} could not install {}", program, hide_addresses(join(request.asks))),
                lower(output).contains("hash mismatch")
                    ? "a file is not the locked one: check the index, or run `relctl lock --upgrade`"
                : has_match("depends on .* and you require", output)
                    ? "these requirements contradict each other: widen the one in `build-system.requires` or "
                      "`pip`, or leave this cell out"
                : torch.cuda_on_own_index && !torch.index
                    ? "this torch comes from PyTorch's own index: check the network, or set `torch_index`"
                    : "check the requirements, the network and pip's or uv's configuration",
                last_lines(output, 12));
}

// The project's bounds on setuptools, if they contradict torch's. pip never puts those two together: it
// installs the first for the build, and the second beside the user's torch.
Strings setuptools_against_torch(const PackageRequest& request, const Outcome& outcome) {
    if (outcome.ok() ||
        !has_match(R"(torch\S* depends on setuptools\b)", join(split(outcome.all_output()), " ")))
        return {};
    return find_each(R"((?i)^(setuptools *[<>=!~].*))", join(request.asks, "\n"));
}

// From a requirements file that uv wrote.
Pins pins_with_hashes(const std::string& text, const Strings& asks) {
    Pins pins;
    for (const std::string& line : split_lines(replace_all(text, "\\\n", ""))) {
        if (!is_word(line.substr(0, 1))) continue;
        std::string pin(trim(split_once(line, " --hash").first));
        // uv has filled in any variable of an address, and that may be a token.
        const std::string* direct = find_first(asks, [&](const std::string& ask) {
            return ask.contains("${") && escaped_name(name_of_pin(ask)) == escaped_name(name_of_pin(pin));
        });
        Strings& hashes = pins[direct != nullptr ? *direct : pin];
        for (const std::string& word : split(line)) {
            if (word.starts_with("--hash=sha256:")) hashes.push_back(split_once(word, ":").second);
        }
    }
    return pins;
}

std::string requirements_text(const Pins& pins) {
    std::string text;
    for (const auto& [pin, hashes] : pins) text += join(joined({pin}, hashes), " --hash=sha256:") + "\n";
    return text;
}

}  // namespace

PackageRequest python_request(const HostPython& python, Strings requirements, const TorchSource& torch) {
    sort_unique(requirements);
    const std::string source = torch.index               ? torch.title
                               : torch.cuda_on_own_index ? "cuda=" + torch.cuda_on_own_index->text()
                                                         : "";
    return {.kind = "python",
            .platform = std::string(trim(join({python.version, python.machine, source}, " "))),
            .asks = std::move(requirements)};
}

std::optional<Pins> choose_python_packages(const HostPython& python, const PackageRequest& request,
                                           const TorchSource& torch, bool use_cache) {
    const Lock* lock = python.lock;
    if (request.asks.empty()) return Pins();
    if (const Pins* locked = lock != nullptr ? lock->find(request) : nullptr) return *locked;
    if (lock != nullptr) lock->warn_of_lack(request);
    const std::optional<fs::path> uv = uv_for(python);
    if (!uv) return std::nullopt;
    const WorkFolder work("resolve");
    write_file(work.path() / "asked.in", join(request.asks, "\n"));
    // uv keeps the versions that its output has already, where they fit.
    std::string preferred;
    for (const auto& [name, pin] : lock != nullptr ? lock->preferences_for(request) : Environment()) {
        if (!pin.contains('@')) preferred += pin + "\n";
    }
    write_file(work.path() / "chosen.txt", preferred);
    Command command = uv_for_packages(*uv, "compile", python, torch, work);
    // uv keeps an index's pages for as long as their headers allow, where pip asks each time.
    if (!use_cache) command.arguments.emplace_back("--refresh");
    append(command.arguments,
           {"--generate-hashes", "--no-header", "--no-annotate", "-o", "chosen.txt", "asked.in"});
    Outcome outcome = run_installer(command, join_some(request.asks), work.path());
    if (const Strings own = setuptools_against_torch(request, outcome); !own.empty()) {
        warn(fmt::format(
            "this torch asks for another setuptools than the project's {}; the build uses the project's",
            join(own)));
        write_file(work.path() / "overrides.txt", join(own, "\n"));
        append(command.arguments, {"--overrides", "overrides.txt"});
        outcome = run_installer(command, join_some(request.asks), work.path());
    }
    if (!outcome.ok()) fail_to_get("uv", request, torch, outcome);
    return pins_with_hashes(read_text(work.path() / "chosen.txt"), request.asks);
}

void install_python_packages(const HostPython& python, const PackageRequest& request,
                             const std::optional<Pins>& pins, const TorchSource& torch,
                             const fs::path& folder) {
    say("fetching " + hide_addresses(join(request.asks)));
    const WorkFolder work("install");
    const std::optional<fs::path> uv = uv_for(python);
    Command command =
        uv ? uv_for_packages(*uv, "install", python, torch, work) : pip_command(python, torch, work.path());
    const fs::path list = work.path() / "wanted.txt";
    write_file(list, pins ? requirements_text(*pins) : join(request.asks, "\n"));
    append(command.arguments, {"--target", folder.string(), "-r", list.string()});
    if (pins) command.arguments.emplace_back("--no-deps");
    // From a mirror that sends no cache headers, uv would fetch and keep a torch's 5 GB again.
    Command offline = command;
    offline.arguments.emplace_back("--offline");
    const bool is_all_hashed =
        pins && std::ranges::none_of(*pins, [](const auto& pin) { return pin.second.empty(); });
    if (!uv || !is_all_hashed || !run_installer(offline, join_some(request.asks), work.path()).ok()) {
        const Outcome outcome = run_installer(command, join_some(request.asks), work.path());
        if (!outcome.ok()) fail_to_get(uv ? "uv" : "pip", request, torch, outcome);
    }
    make_scripts_portable(folder / "bin");
}

}  // namespace relctl
