#include "toolchain/builder.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"
#include "yaml/reader.hpp"

namespace relctl {
namespace {

const Strings& definition_files() {
    static const Strings files{"containers/builder.sh", "containers/facets.cpp", "containers/stream_init.cpp",
                               "containers/load_library.c"};
    return files;
}

std::string definition_digest() {
    Hasher hasher;
    for (const std::string& name : definition_files()) hasher.add(as_bytes(embedded_files().at(name)));
    return hasher.hex();
}

Strings packages_for(const BuilderRequest& request, const YamlNode& definition) {
    Reader reader;
    int gcc = reader.integer(definition.find("gcc")).value_or(0);
    if (request.newest_gcc != 0) gcc = std::min(gcc, request.newest_gcc);
    Strings packages = reader.texts(definition.find("base"));
    if (request.cuda) append(packages, reader.texts(definition.find("cuda")));
    if (request.clang) append(packages, reader.texts(definition.find("clang")));
    if (request.python) {
        const char* group = is_free_threaded(*request.python) ? "free_threaded_python" : "python";
        append(packages, reader.texts(definition.find(group)));
    }
    const std::map<std::string, std::string> values{
        {"{subdir}", conda_subdir()},
        {"{gcc}", std::to_string(gcc)},
        {"{cuda}", request.cuda.value_or(Version{}).first(2).text()},
        {"{nvcc}", request.cuda.value_or(Version{}).text()},
        {"{python}", python_release(request.python.value_or("")).text()}};
    for (std::string& package : packages) {
        for (const auto& [name, value] : values) package = replace_all(package, name, value);
    }
    append(packages, request.packages);
    sort_unique(packages);
    return packages;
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

void make_builder(const fs::path& folder, const Strings& packages, const Strings& old_runtime) {
    const WorkFolder work("builder");
    const fs::path prefix = folder / "root" / (builder_prefix + 1);
    install_packages(prefix, packages, {"--relocate-prefix", builder_prefix});
    install_packages(work.path() / "old", old_runtime, {"--no-deps"});
    for (const std::string& name : definition_files()) write_embedded(name, work.path());
    const Outcome outcome =
        run({.arguments = {(prefix / "bin/bash").string(), (work.path() / "builder.sh").string(),
                           (folder / "root").string(), (work.path() / "old").string()},
             .environment = {{"PATH", (prefix / "bin").string()}, {"TMPDIR", work.path().string()}},
             .inherit_environment = false});
    if (!outcome.ok()) {
        throw Error(Problem{.exit = Exit::host,
                            .message = "could not set up the built-in builder",
                            .hint = "check the free disk space, or name an `image`",
                            .output = last_lines(outcome.output)});
    }
    write_file(folder / "files", join(vital_files(folder / "root"), "\n"));
    write_file(folder / "identity",
               sha256(definition_digest() + join(expand_glob(prefix / "conda-meta", "*.json"))));
}

}  // namespace

Image obtain_builder(const BuilderRequest& request) {
    const YamlNode definition = embedded_yaml("containers/builder.yaml");
    const Strings packages = packages_for(request, definition);
    const std::string kind = request.cuda ? "cuda-" + request.cuda->text()
                                          : (request.python ? "python-" + *request.python : "cpu");
    const std::string name = kind + "-" + sha256(definition_digest() + join(packages)).substr(0, 12);
    const fs::path folder = cached_folder(
        CacheEntry(Section::builders, name),
        [&](const fs::path& fresh) {
            say(fmt::format("making the built-in builder {}, once", kind));
            make_builder(fresh, packages, Reader().texts(definition.find("old_runtime")));
        },
        is_intact);
    // The identity changes with any installed package, and with the definition.
    return {.title = "built-in " + kind,
            .identity = read_text(folder / "identity"),
            .root = folder / "root",
            .variables = {{"PATH", fmt::format("/usr/local/cuda/bin:{}/bin", builder_prefix)}}};
}

Image builtin_image(const Engine& engine, const BuilderRequest& request) {
    return engine.is_isolated() ? obtain_builder(request) : Image{.title = "this machine"};
}

}  // namespace relctl
