#include "trial/installation.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "helpers/programs.hpp"
#include "packaging/pythons.hpp"
#include "toolchain/system.hpp"
#include "trial/lending.hpp"

namespace relctl {

Installation::Installation(Place place, Resolver resolver)
    : place_(std::move(place)),
      resolver_(std::move(resolver)),
      site_packages_(prefix_ / "lib" / ("python" + resolver_.python) / "site-packages") {
    for (const fs::path& folder : {site_packages_, prefix_ / "bin", tools().host})
        fs::create_directories(folder);
    fs::create_directory_symlink("lib", prefix_ / "lib64");
}

void Installation::install(const Strings& pins) {
    resolver_.install(pins, "--prefix", prefix_);
    make_scripts_portable(prefix_ / "bin");
}

// Past the store of packages, which would otherwise keep every wheel that was ever tried.
std::optional<std::string> Installation::install_wheel(const fs::path& wheel) {
    const Outcome outcome = relctl::run(
        {.arguments = {helper("uv").string(), "pip", "install", "--quiet", "--no-config", "--no-index",
                       "--no-deps", "--color", "never", "--cache-dir", (work_.path() / "store").string(),
                       "--python", place_.program.string(), "--python-platform",
                       fmt::format("{}-manylinux_2_{}", resolver_.machine, resolver_.glibc.part(1)),
                       "--prefix", prefix_.string(), fs::absolute(wheel).string()},
         .folder = work_.path(),
         .environment = {{"TMPDIR", work_.path().string()}},
         .inherit_environment = false});
    make_scripts_portable(prefix_ / "bin");
    if (outcome.ok()) return std::nullopt;
    if (outcome.output.contains("No space left")) fail_on_file("write", prefix_, ENOSPC);
    return last_lines(outcome.output, 10);
}

void Installation::borrow_packages() {
    lend_packages(place_.program.string(), site_packages_, prefix_ / "bin");
}

void Installation::add_driver_stubs() {
    if (!place_.foreign) stubs_ = obtain_driver_stubs();
}

std::string Installation::provide(const std::string& name, std::string_view text) {
    write_file(tools().host / name, text);
    return join_path(place_.engine->path_of(tools()), name);
}

// The same files serve inside the system, and on this machine beside its GPU.
void Installation::point_at_python(const Engine& engine, const std::string& prefix) const {
    const fs::path base = place_.foreign         ? foreign_python
                          : engine.is_isolated() ? system_python
                                                 : fs::canonical(place_.program);
    write_file(prefix_ / "pyvenv.cfg",
               fmt::format("home = {}\ninclude-system-site-packages = false\n", base.parent_path().string()));
    for (const std::string& version : Strings{"", "3", python_release(resolver_.python).text()}) {
        fs::remove(prefix_ / "bin" / ("python" + version));
        fs::create_symlink(base, prefix_ / "bin" / ("python" + version));
        // A command that calls pip must not find the machine's.
        write_file(tools().host / "bin" / ("pip" + version),
                   fmt::format("#!/bin/sh\nexec {} \"$@\"\n",
                               shell_join({base.string(), "-m", "pip", "--python", prefix + "/bin/python"})),
                   true);
    }
}

// qemu does not follow a program that is started from it, so each `python` on PATH starts its own.
void Installation::emulate(Job& job, const Engine& engine, const Processor& processor,
                           const std::string& prefix) const {
    const fs::path folder = tools().host / "emulated";
    const std::string inside = engine.path_of(tools()) + "/emulated";
    write_file(folder / "sitecustomize.py", embedded_files().at("python/trial_emulated.py"));
    job.environment["PYTHONPATH"] = inside;
    if (place_.foreign) {
        job.environment["QEMU_CPU"] = processor.model;
        return;
    }
    const std::string qemu = engine.path_of(
        job.mounts.emplace_back(Mount{.host = portable_qemu(find_qemu().value()), .guest = "/qemu"}));
    write_file(folder / "root/proc/cpuinfo",
               "processor\t: 0\nmodel name\t: " + processor.level + "\nflags\t\t: " + processor.flags + "\n");
    for (const std::string& version : Strings{"", "3", python_release(resolver_.python).text()}) {
        write_file(folder / ("python" + version),
                   fmt::format("#!/bin/sh\nexec {} \"$@\"\n",
                               shell_join({qemu + "/run", "-cpu", processor.model, "-L", inside + "/root",
                                           prefix + "/bin/python"})),
                   true);
    }
    job.environment["PATH"] = inside + ":" + job.environment["PATH"];
}

Outcome Installation::run(const Run& request) {
    Engine& engine = request.engine != nullptr ? *request.engine : *place_.engine;
    const bool is_ours = engine.shares_files(place_.image);
    const WorkFolder scratch("trial-run");
    for (const char* name : {"home", "start", "tmp"}) fs::create_directory(scratch.path() / name);
    // Packages compile their Python code, and some keep caches beside it.
    const Mount environment{.host = prefix_, .guest = "/environment", .writable = is_ours};
    const Mount work{.host = scratch.path(), .guest = "/work", .writable = is_ours};
    const std::string prefix = engine.path_of(environment);
    point_at_python(engine, prefix);
    Environment machine = engine.image_variables();
    Job job{.image = place_.image,
            .mounts = joined({environment, work, tools()}, request.mounts),
            .folder = engine.path_of(work) + "/start",
            .environment = {{"PATH", fmt::format("{}/bin:{}/bin:{}", engine.path_of(tools()), prefix,
                                                 engine.is_isolated() ? "/bin" : machine["PATH"])},
                            {"HOME", engine.path_of(work) + "/home"},
                            {"TMPDIR", engine.path_of(work) + "/tmp"},
                            {"USER", "relctl"},
                            {"VIRTUAL_ENV", prefix},
                            {"PYTHONUTF8", "1"},
                            {"PYTHONUNBUFFERED", "1"}},
            .passed = request.passed,
            .arguments = request.arguments,
            .timeout_seconds = request.timeout_seconds,
            .on_line = request.on_line};
    if (stubs_ && request.engine == nullptr)
        job.environment["LD_LIBRARY_PATH"] =
            engine.path_of(job.mounts.emplace_back(Mount{.host = *stubs_, .guest = "/driver"}));
    if (place_.foreign) job.mounts.push_back(*place_.foreign);
    if (request.processor != nullptr) emulate(job, engine, *request.processor, prefix);
    return engine.run(job);
}

}  // namespace relctl
