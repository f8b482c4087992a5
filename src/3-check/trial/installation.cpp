#include "trial/installation.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/quantity.hpp"
#include "helpers/programs.hpp"
#include "packaging/pythons.hpp"
#include "toolchain/system.hpp"

namespace relctl {
namespace {

// Copying a torch takes 5 GB, of which all but a few percent are in files above this size.
constexpr std::uint64_t largest_copied_file = 8 * mebibyte;

void replace_link_by_copy(const fs::path& file) {
    const fs::path copy = file.string() + ".relctl-copy";
    fs::copy_file(file, copy);
    fs::rename(copy, file);
}

}  // namespace

Installation::Installation(Place place, Resolver resolver)
    : place_(std::move(place)),
      resolver_(std::move(resolver)),
      site_packages_(prefix_ / "lib" / ("python" + place_.python) / "site-packages") {
    for (const fs::path& folder : {site_packages_, prefix_ / "bin", tools().host})
        fs::create_directories(folder);
    fs::create_directory_symlink("lib", prefix_ / "lib64");
}

void Installation::install(const Strings& pins) { install(pins, resolver_); }

void Installation::install(const Strings& pins, const Resolver& from) {
    from.install(pins, "--prefix", prefix_);
    make_scripts_portable(prefix_ / "bin");
    linked_.clear();
    for (const std::string& name : list_files(prefix_)) {
        const fs::path file = prefix_ / name;
        if (fs::is_symlink(file) || fs::hard_link_count(file) == 1) continue;
        if (fs::file_size(file) > largest_copied_file) {
            linked_.push_back(name);
        } else {
            replace_link_by_copy(file);
        }
    }
}

// The environment is writable, as a user's is. So what it shares with the store is mounted read-only, or
// copied.
void Installation::protect_store(Job& job, bool is_isolated) {
    for (const std::string& name : linked_) {
        if (is_isolated) {
            job.mounts.push_back({.host = prefix_ / name, .guest = "/environment/" + name});
        } else {
            replace_link_by_copy(prefix_ / name);
        }
    }
    if (!is_isolated) linked_.clear();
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
    remove_tree(work_.path() / "store");
    make_scripts_portable(prefix_ / "bin");
    if (outcome.ok()) return std::nullopt;
    if (matches_any({"*No space left*", "*Disk quota*"}, outcome.output))
        fail_on_file("write", prefix_, ENOSPC);
    return last_lines(outcome.output, 10);
}

void Installation::borrow_packages() {
    const Outcome outcome =
        relctl::run({.arguments = {place_.program.string(), "-c",
                                   std::string(embedded_files().at("python/lend_packages.py")),
                                   site_packages_.string(), (prefix_ / "bin").string()},
                     .environment = {{"PYTHONPATH", ""}}});
    if (outcome.ok()) return;
    throw Error(Exit::host, place_.program.string() + " could not lend its packages", "name another --python",
                last_lines(outcome.output, 10));
}

void Installation::add_libraries(const fs::path& folder, const Strings& inner) {
    libraries_.emplace_back(folder, inner);
}

void Installation::add_driver_stubs() {
    if (!place_.foreign) stubs_ = obtain_driver_stubs();
}

void Installation::provide(const std::string& name, std::string_view text) const {
    write_file(tools().host / name, text);
}

std::string Installation::provided(const std::string& name, const Engine& engine) const {
    return join_path(engine.path_of(tools()), name);
}

// The same files serve inside the system, and on this machine beside its GPU.
void Installation::point_at_python(const Engine& engine, const std::string& prefix) const {
    const fs::path base = place_.foreign         ? foreign_python
                          : engine.is_isolated() ? system_python
                                                 : fs::canonical(place_.program);
    write_file(prefix_ / "pyvenv.cfg",
               fmt::format("home = {}\ninclude-system-site-packages = false\n", base.parent_path().string()));
    for (const std::string& version : Strings{"", "3", python_release(place_.python).text()}) {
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
    const std::string qemu =
        engine.path_of(job.mounts.emplace_back(Mount{.host = obtain_qemu(), .guest = "/qemu"}));
    write_file(folder / "root/proc/cpuinfo",
               "processor\t: 0\nmodel name\t: " + processor.level + "\nflags\t\t: " + processor.flags + "\n");
    for (const std::string& version : Strings{"", "3", python_release(place_.python).text()}) {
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
            .timeout_seconds = request.timeout_seconds};
    for (const auto& [name, value] : request.variables) job.environment[name] = value;
    for (const auto& [name, value] : variables_) job.environment[name] = value;
    if (is_ours) protect_store(job, engine.is_isolated());
    Strings library_path = split(machine["LD_LIBRARY_PATH"], ":");
    for (const auto& [folder, inner] : libraries_) {
        const Mount mount{.host = folder, .guest = "/system/" + folder.filename().string()};
        for (const std::string& each : inner) library_path.push_back(join_path(engine.path_of(mount), each));
        job.mounts.push_back(mount);
    }
    if (stubs_ && request.engine == nullptr)
        library_path.push_back(
            engine.path_of(job.mounts.emplace_back(Mount{.host = *stubs_, .guest = "/driver"})));
    if (!library_path.empty()) job.environment["LD_LIBRARY_PATH"] = join(library_path, ":");
    if (place_.foreign) job.mounts.push_back(*place_.foreign);
    if (request.processor != nullptr) emulate(job, engine, *request.processor, prefix);
    return engine.run(job);
}

}  // namespace relctl
