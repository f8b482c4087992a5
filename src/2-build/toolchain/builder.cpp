#include "toolchain/builder.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"
#include "toolchain/installer.hpp"
#include "yaml/reader.hpp"

namespace relctl {
namespace {

const Strings& definition_files() {
    static const Strings files{"containers/builder.sh", "containers/cross.sh", "containers/facets.cpp",
                               "containers/stream_init.cpp", "containers/load_library.c"};
    return files;
}

std::string definition_digest() {
    Hasher hasher;
    for (const std::string& name : definition_files()) hasher.add(as_bytes(embedded_files().at(name)));
    return hasher.hex();
}

// A list of containers/builder.yaml, filled in.
Strings packages_under(const char* key, const BuilderRequest& request) {
    static const YamlNode definition = embedded_yaml("containers/builder.yaml");
    Reader reader;
    int gcc = reader.integer(definition.find("gcc")).value_or(0);
    if (request.newest_gcc != 0) gcc = std::min(gcc, request.newest_gcc);
    const std::map<std::string, std::string> values{
        {"{subdir}", conda_subdir()},
        {"{machine}", request.foreign_machine.value_or("")},
        {"{gcc}", std::to_string(gcc)},
        {"{cuda}", request.cuda.value_or(Version{}).first(2).text()},
        {"{nvcc}", request.cuda.value_or(Version{}).text()},
        {"{python}", python_release(request.python.value_or("")).text()}};
    Strings packages = reader.texts(definition.find(key));
    for (std::string& package : packages) {
        for (const auto& [name, value] : values) package = replace_all(package, name, value);
    }
    return packages;
}

Strings packages_for(const BuilderRequest& request, bool has_cuda_wheels = false) {
    Strings packages = joined(packages_under("base", request), request.packages);
    const auto add = [&](const char* key) { append(packages, packages_under(key, request)); };
    if (request.cuda) add(has_cuda_wheels ? "beside_cuda_wheels" : "cuda");
    if (!has_cuda_wheels && !request.foreign_machine) append(packages, request.cuda_packages);
    if (request.foreign_machine) add("cross");
    if (request.clang) add("clang");
    if (request.python) add(is_free_threaded(*request.python) ? "free_threaded_python" : "python");
    sort_unique(packages);
    return packages;
}

// Returns the names and versions.
Strings install_cuda_wheels(const Strings& wheels, const std::string& machine, const fs::path& folder) {
    const Image python = obtain_builder({.python = default_python});
    install_python_packages(
        {.program = python.root / builder_prefix / "bin/python3", .is_builders = true, .machine = machine},
        wheels, {}, folder);
    return expand_glob(folder, "*.dist-info");
}

// Returns those of NVIDIA's wheels that it took.
Strings install_compilers(const BuilderRequest& request, const fs::path& prefix, const fs::path& work) {
    const Strings flags{"--relocate-prefix", builder_prefix};
    try {
        install_packages(prefix, packages_for(request), flags);
        return {};
    } catch (const Error& error) {
        const bool lacks_cuda = matches_glob("*cuda-*Could not solve*", error.problems()[0].output);
        if (!lacks_cuda || request.cuda < Version{{13}}) throw;
    }
    say(fmt::format("conda-forge lacks CUDA {}, so it comes from NVIDIA's wheels",
                    request.cuda.value().text()));
    install_packages(prefix, packages_for(request, true), flags);
    return install_cuda_wheels(joined(packages_under("cuda_wheels", request),
                                      request.foreign_machine ? Strings() : request.cuda_wheels),
                               host_machine(), work / "toolkit");
}

// A list of what must be there. It tells a builder that was cut short or cleaned from a whole one.
Strings vital_files(const fs::path& root) {
    Strings files;
    for (const char* pattern :
         {"*", "opt/builder/bin/*", "opt/builder/nvvm/bin/*", "opt/builder/lib/gcc/*/*/*",
          "opt/builder/libexec/gcc/*/*/*", "opt/builder/*/sysroot/lib64/*", "opt/builder/targets/*/*/*"}) {
        append(files, expand_glob(root, pattern));
    }
    return files;
}

bool is_intact(const fs::path& folder) {
    if (!fs::exists(folder / "identity") || !fs::exists(folder / "files")) return false;
    const Strings files = split_lines(read_text(folder / "files"));
    return !files.empty() && std::ranges::all_of(files, [&](const std::string& file) {
        return fs::exists(fs::symlink_status(folder / "root" / file));
    });
}

void make_builder(const fs::path& folder, const BuilderRequest& request) {
    const WorkFolder work("builder");
    const fs::path prefix = folder / "root" / (builder_prefix + 1);
    Strings installed = install_compilers(request, prefix, work.path());
    install_packages(work.path() / "old", packages_under("old_runtime", request), {"--no-deps"});
    for (const std::string& name : definition_files()) write_embedded(name, work.path());
    Strings command{(prefix / "bin/bash").string(), (work.path() / "builder.sh").string(),
                    (folder / "root").string(), work.path().string()};
    if (const std::optional<std::string>& machine = request.foreign_machine) {
        command.push_back(*machine);
        install_foreign_packages(work.path() / "foreign", *machine,
                                 packages_under("foreign_runtime", request));
        if (request.cuda) {
            append(installed,
                   install_cuda_wheels(joined(packages_under("foreign_wheels", request), request.cuda_wheels),
                                       *machine, work.path() / "foreign-toolkit"));
        }
    }
    const Outcome outcome =
        run({.arguments = command,
             .environment = {{"PATH", (prefix / "bin").string()}, {"TMPDIR", work.path().string()}},
             .inherit_environment = false});
    if (!outcome.ok()) {
        throw Error(Exit::host, "could not set up the built-in builder",
                    "check the free disk space, or name an `image`", last_lines(outcome.output));
    }
    write_file(folder / "files", join(vital_files(folder / "root"), "\n"));
    write_file(
        folder / "identity",
        sha256(definition_digest() + join(joined(expand_glob(prefix / "conda-meta", "*.json"), installed))));
}

}  // namespace

Image obtain_builder(const BuilderRequest& request) {
    std::string kind = request.cuda ? "cuda-" + request.cuda->text()
                                    : (request.python ? "python-" + *request.python : "cpu");
    if (request.foreign_machine) kind += "-for-" + *request.foreign_machine;
    const std::string name =
        kind + "-" +
        sha256(definition_digest() + join(joined(packages_for(request), request.cuda_wheels))).substr(0, 12);
    const fs::path folder = cached_folder(
        CacheEntry(Section::builders, name),
        [&](const fs::path& fresh) {
            say(fmt::format("making the built-in builder {}, once", kind));
            make_builder(fresh, request);
        },
        is_intact);
    // gcc is found by its real folder first, as sccache-dist cannot pack one that lies behind a link.
    Environment variables{{"PATH", fmt::format("{}/bin:/usr/local/cuda/bin", builder_prefix)}};
    if (request.foreign_machine) {
        variables["CC_FOR_BUILD"] =
            fmt::format("{}/bin/{}-conda-linux-gnu-gcc", builder_prefix, host_machine());
        variables["CMAKE_TOOLCHAIN_FILE"] = fmt::format("{}/cross.cmake", builder_prefix);
    }
    // The identity changes with any installed package, and with the definition.
    return {.title = "built-in " + kind,
            .identity = read_text(folder / "identity"),
            .root = folder / "root",
            .variables = variables};
}

Image builtin_image(const Engine& engine, const BuilderRequest& request) {
    return engine.is_isolated() ? obtain_builder(request) : Image{.title = "this machine"};
}

}  // namespace relctl
