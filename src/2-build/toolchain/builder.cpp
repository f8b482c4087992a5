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
#include "toolchain/components.hpp"
#include "toolchain/conda.hpp"
#include "toolchain/python.hpp"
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
        {"{subdir}", conda_subdir(request.host)},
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

// All that a builder may ask for.
struct Requests {
    explicit Requests(const BuilderRequest& request)
        : compilers(conda_request(request.host, packages_for(request))),
          beside_wheels(conda_request(request.host, packages_for(request, true))),
          old_runtime(
              conda_request(request.host, joined({"--no-deps"}, packages_under("old_runtime", request)))),
          foreign_runtime(conda_request(request.foreign_machine.value_or(""),
                                        packages_under("foreign_runtime", request))),
          wheels(python_request({.machine = request.host, .version = default_python},
                                joined(packages_under("cuda_wheels", request),
                                       request.foreign_machine ? Strings() : request.cuda_wheels),
                                {})),
          foreign_wheels(
              python_request({.machine = request.foreign_machine.value_or(""), .version = default_python},
                             joined(packages_under("foreign_wheels", request), request.cuda_wheels), {})) {}

    PackageRequest compilers, beside_wheels, old_runtime, foreign_runtime, wheels, foreign_wheels;
};

// Nothing if conda-forge lacks that CUDA, and NVIDIA's wheels can stand in.
std::optional<Pins> choose_compilers(const BuilderRequest& request, const Requests& requests) {
    const Lock* lock = request.lock;
    if (request.cuda && lock != nullptr && lock->find(requests.compilers) == nullptr &&
        lock->find(requests.wheels) != nullptr)
        return std::nullopt;
    try {
        return choose_conda_packages(requests.compilers, lock);
    } catch (const Error& error) {
        const std::string& said = error.problems()[0].output;
        const bool lacks_cuda = said.contains("Could not solve") && said.contains("cuda-");
        if (!lacks_cuda || request.cuda < Version{{13}}) throw;
    }
    say(fmt::format("conda-forge lacks CUDA {}, so it comes from NVIDIA's wheels",
                    request.cuda.value().text()));
    return std::nullopt;
}

HostPython python_for_wheels(const BuilderRequest& request, const PackageRequest& wheels) {
    return builders_python(default_python, request.lock, split(wheels.platform).at(1));
}

// Returns what they are.
std::vector<Component> install_sets(const BuilderRequest& request, const PackageSets& sets,
                                    const fs::path& prefix, const fs::path& work) {
    const Requests requests(request);
    std::vector<Component> components;
    const auto from_conda = [&](const PackageRequest& each, const fs::path& place,
                                const Strings& flags = {}) {
        if (sets.contains(each))
            install_conda_packages(place, each, sets.at(each), request.lock != nullptr, flags);
    };
    const auto from_wheels = [&](const PackageRequest& each, const fs::path& place) {
        if (!sets.contains(each)) return;
        install_python_packages(python_for_wheels(request, each), each, sets.at(each), {}, place);
        append(components, components_of_site(place));
    };
    from_conda(sets.contains(requests.compilers) ? requests.compilers : requests.beside_wheels, prefix,
               {"--relocate-prefix", builder_prefix});
    from_conda(requests.old_runtime, work / "old");
    // Of two with the same library, the first counts.
    from_conda(requests.foreign_runtime, work / "foreign");
    if (request.foreign_machine) components = components_of_prefix(work / "foreign");
    from_wheels(requests.foreign_wheels, work / "foreign-toolkit");
    from_wheels(requests.wheels, work / "toolkit");
    return joined(components, components_of_prefix(prefix));
}

std::string digest_of_sets(const PackageSets& sets, bool offers_packages) {
    Strings pins{offers_packages ? "with packages" : ""};
    for (const auto& [request, each] : sets) append(pins, pin_texts(each));
    return sha256(definition_digest() + join(pins));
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
    if (!fs::exists(folder / "identity") || !fs::exists(folder / "files") ||
        !fs::exists(folder / "packages.json"))
        return false;
    const Strings files = split_lines(read_text(folder / "files"));
    return !files.empty() && std::ranges::all_of(files, [&](const std::string& file) {
        return fs::exists(fs::symlink_status(folder / "root" / file));
    });
}

// A cross builder's `packages` are this processor's, so only their programs are of use.
bool offers_packages(const BuilderRequest& request) {
    return !request.packages.empty() && !request.foreign_machine;
}

void make_builder(const fs::path& folder, const BuilderRequest& request, const PackageSets& sets) {
    const WorkFolder work("builder");
    const fs::path prefix = folder / "root" / (builder_prefix + 1);
    save_components(install_sets(request, sets, prefix, work.path()), folder);
    for (const std::string& name : definition_files()) write_embedded(name, work.path());
    Strings command{(prefix / "bin/bash").string(), (work.path() / "builder.sh").string(),
                    (folder / "root").string(), work.path().string()};
    if (request.foreign_machine) command.push_back(*request.foreign_machine);
    const Outcome outcome = run({.arguments = command,
                                 .environment = {{"PATH", (prefix / "bin").string()},
                                                 {"TMPDIR", work.path().string()},
                                                 {"HAS_PACKAGES", offers_packages(request) ? "1" : ""}},
                                 .inherit_environment = false});
    if (!outcome.ok()) {
        throw Error(Exit::host, "could not set up the built-in builder",
                    "check the free disk space, or name an `image`", last_lines(outcome.output));
    }
    write_file(folder / "files", join(vital_files(folder / "root"), "\n"));
    write_file(folder / "packages.json", to_text(lock_document({.sets = sets})));
    write_file(folder / "identity", digest_of_sets(sets, offers_packages(request)));
}

}  // namespace

PackageSets choose_builder_packages(const BuilderRequest& request) {
    const Requests requests(request);
    PackageSets sets;
    const auto from_conda = [&](const PackageRequest& each) {
        sets[each] = choose_conda_packages(each, request.lock);
    };
    const auto from_wheels = [&](const PackageRequest& each) {
        sets[each] = choose_python_packages(python_for_wheels(request, each), each, {}).value();
    };
    if (std::optional<Pins> compilers = choose_compilers(request, requests)) {
        sets[requests.compilers] = std::move(*compilers);
    } else {
        from_conda(requests.beside_wheels);
        from_wheels(requests.wheels);
    }
    from_conda(requests.old_runtime);
    if (request.foreign_machine) from_conda(requests.foreign_runtime);
    if (request.foreign_machine && request.cuda) from_wheels(requests.foreign_wheels);
    return sets;
}

Image obtain_builder(const BuilderRequest& request) {
    std::string kind = request.cuda ? "cuda-" + request.cuda->text()
                                    : (request.python ? "python-" + *request.python : "cpu");
    if (request.foreign_machine) kind += "-for-" + *request.foreign_machine;
    const auto entry_for = [&](const std::string& digest) {
        return CacheEntry(Section::builders, kind + "-" + digest.substr(0, 12));
    };
    const auto packages_in = [](const fs::path& folder) {
        return parse_lock(parse_json_object(read_text(folder / "packages.json"))).sets;
    };
    const std::string definition = definition_digest() + (offers_packages(request) ? " with packages" : "");
    CacheEntry entry =
        entry_for(sha256(definition + join(joined(packages_for(request), request.cuda_wheels))));
    const std::optional<PackageSets> locked =
        request.lock != nullptr ? std::optional(choose_builder_packages(request)) : std::nullopt;
    // A first lock often has just what the builder that is here already has.
    if (locked && (!is_intact(entry.path()) || packages_in(entry.path()) != *locked))
        entry = entry_for(digest_of({definition, lock_document({.sets = *locked})}));
    const fs::path folder = cached_folder(
        entry,
        [&](const fs::path& fresh) {
            say(fmt::format("making the built-in builder {}, once", kind));
            make_builder(fresh, request, locked ? *locked : choose_builder_packages(request));
        },
        is_intact);
    // gcc is found by its real folder first, as sccache-dist cannot pack one that lies behind a link.
    Environment variables{{"PATH", fmt::format("{}/bin:/usr/local/cuda/bin", builder_prefix)}};
    if (offers_packages(request)) variables["CMAKE_PREFIX_PATH"] = builder_prefix;
    if (request.foreign_machine) {
        variables["CC_FOR_BUILD"] =
            fmt::format("{}/bin/{}-conda-linux-gnu-gcc", builder_prefix, host_machine());
        variables["CMAKE_TOOLCHAIN_FILE"] = fmt::format("{}/cross.cmake", builder_prefix);
    }
    // The identity changes with any installed package, and with the definition.
    return {.title = "built-in " + kind,
            .identity = read_text(folder / "identity"),
            .root = folder / "root",
            .variables = variables,
            .packages = packages_in(folder)};
}

Image builtin_image(const Engine& engine, const BuilderRequest& request) {
    return engine.is_isolated() ? obtain_builder(request) : Image{.title = "this machine"};
}

}  // namespace relctl
