#include "recipe/core_keys.hpp"

#include <set>

#include "base/paths.hpp"
#include "recipe/compile_values.hpp"
#include "recipe/core_values.hpp"

namespace relctl {
namespace {

// A group starts as a copy of the core's own, and then the same rows read its keys.
void read_groups(const CoreContext& context, const YamlNode* node, CoreSettings& core) {
    const auto is_allowed = [&](const CoreKey& key) { return key.is_in_groups && applies_to(key, core); };
    for (const YamlNode* item : Reader::items(node)) {
        // A CPU core passes over the CUDA groups of `defaults`.
        if (!context.reader.mapping(item, "a group", key_names(core_keys(), is_allowed),
                                    {core.own_build() != nullptr ? "archs" : "sources"}) ||
            (!context.has_cuda && !context.core.is_own("groups") && item->find("archs") != nullptr)) {
            continue;
        }
        core.groups.push_back(core.groups[0]);
        for (const CoreKey& key : core_keys()) {
            if (is_allowed(key)) key.value.read(context, item->find(key.name), core);
        }
        // A file belongs to the last group that names it.
        const std::set<std::string> taken(core.groups.back().sources.begin(),
                                          core.groups.back().sources.end());
        for (SourceGroup& earlier : std::span(core.groups).first(core.groups.size() - 1)) {
            std::erase_if(earlier.sources, [&](const std::string& file) { return taken.contains(file); });
        }
    }
}

Json stored_groups(const CoreSettings& core) {
    return map_each(std::span(core.groups).subspan(1), [](const SourceGroup& group) {
        return stored_values({.groups = {group}}, Affects::build);
    });
}

}  // namespace

const std::vector<CoreKey>& core_keys() {
    using enum AppliesTo;
    using enum Affects;
    static const std::vector<CoreKey> keys{
        // Placeholders need this one, so core_reader.cpp reads it before the others.
        {
            .name = "cuda",
            .value = {.schema = {{"type", {"string", "number"}}},
                      .stored =
                          [](const CoreSettings& core) {
                              return core.cuda ? Json(core.cuda->version.text()) : Json();
                          }},
            .affects = build,
            .doc = "A release, `12.9`, or a compiler, `12.9.86`. The built-in builder has those from 12.1 on "
                   "that conda-forge has whole, and from 13.0 on those that NVIDIA has on PyPI. Others need "
                   "an `image`.",
            .fallback = "a CPU core",
        },
        {
            .name = "archs",
            .value = {.schema = types::texts().schema, .read = read_group_archs, .stored = stored_archs},
            .affects = build,
            .needs_cuda = true,
            .is_in_groups = true,
            .doc = "An [arch list](gpus.md#arch-lists).",
            .fallback = "the recommended one",
        },
        {
            .name = "dest",
            .value = setting(&Placement::dest, types::text().schema, read_dest),
            .affects = folder,
            .doc = "The core's folder in the wheel.",
            .fallback = "required, but for a backend",
        },
        {
            .name = "library",
            .value = setting(&Placement::library, types::text().schema, read_library),
            .affects = build,
            .doc = "The main library's name.",
            .fallback = "`lib{tag}.so`; for a command, the largest output with kernels",
        },
        {
            .name = "abi",
            .value = setting(&Placement::abi, types::whole_number()),
            .affects = folder,
            .doc = "The number that loaders check.",
            .fallback = "1",
        },
        {
            .name = "sidecar",
            .value = sidecar_binding(),
            .affects = folder,
            .doc = "Another name for `core.json`; `false` to leave it out; or `{name: ..., entries: {...}}`.",
            .fallback = "`core.json`; for a backend or with `wheel.merge`, `false`",
        },
        {
            .name = "image",
            .value = setting(&BuildEnvironment::image, types::parsed(parse_image)),
            .affects = build,
            .doc = "A manylinux image with that CUDA. relctl finds its toolkit.",
            .fallback = "the built-in builder",
        },
        {
            .name = "packages",
            .value = setting(&BuildEnvironment::packages, types::conda_packages()),
            .affects = build,
            .doc = "conda-forge packages to add to the built-in builder: `[cmake, libcublas-dev]`. `gxx=13` "
                   "chooses an older GCC than its own, which is 14.",
        },
        {
            .name = "toolkit",
            .value = setting(&BuildEnvironment::toolkit_parts, types::texts().schema, read_toolkit),
            .affects = build,
            .needs_cuda = true,
            .doc = "[Parts of CUDA](../policies/libraries.yaml) to add to the built-in builder: `[cublas]`.",
            .fallback = "with `matrix` or `backend`, those that the sources mention",
        },
        {
            .name = "python",
            .value = setting(&BuildEnvironment::python, types::pythons().schema, python_of_cell),
            .doc = "A build for each of these Pythons. `3.14t` is free-threaded.",
        },
        {
            .name = "pip",
            .value = setting(&BuildEnvironment::pip, types::requirements()),
            .doc = "The Python packages that the build needs.",
        },
        {
            .name = "torch_index",
            .value = setting(&BuildEnvironment::torch_index, types::text().schema, read_torch_index),
            .doc = "The address of an index to ask first, for a torch that is not where relctl would look. "
                   "No cell is then skipped for want of a torch.",
        },
        {
            .name = "external",
            .value = setting(&Placement::external, types::texts()),
            .affects = folder,
            .doc = "Globs of libraries left to the system or another wheel. Those of the toolkit get "
                   "`$ORIGIN` paths to the `nvidia-*` wheels.",
        },
        {
            .name = "vendor",
            .value = setting(&Placement::vendor, types::texts().schema, read_vendor),
            .affects = build,
            .doc = "Globs of libraries to copy beside the core, from the build's own tree or the "
                   "image. `\"*\"` takes all that the policy does not allow outside.",
            .fallback = "for a backend, `\"*\"`",
        },
        {
            .name = "env",
            .value = setting(&BuildEnvironment::env, types::variables()),
            .doc = "Variables to set.",
        },
        {
            .name = "pass_env",
            .value = setting(&BuildEnvironment::passed, types::passed_variables()),
            .doc = "Names of variables to pass in. Each is a [secret](sources.md#secrets), unless it is "
                   "`public`.",
        },
        {
            .name = "network",
            .value = setting(&BuildEnvironment::network, types::boolean()),
            .doc = "Lets the build use the host's network. A command is then never cached.",
            .fallback = "`false`",
        },
        {
            .name = "timeout",
            .value = setting(&BuildEnvironment::timeout_seconds, types::seconds()),
            .affects = nothing,
            .doc = "Such as `30 min`.",
        },
        {
            .name = "memory",
            .value = setting(&BuildEnvironment::memory, types::size()),
            .affects = nothing,
            .doc = "What one compiler may take, such as `8 GB`. No more [run at "
                   "once](compiling.md#one-queue) than fit.",
            .fallback = "each stage's last peak",
        },
        {
            .name = "compile_time",
            .value = setting(&BuildEnvironment::compile_seconds, types::seconds()),
            .affects = nothing,
            .doc = "What one cell takes on one processor, such as `10h`. The pipeline "
                   "[shards](ci.md#runners) by it.",
            .fallback = "from earlier runs",
        },
        {
            .name = "support",
            .value = {.schema = types::support().schema, .read = read_promise},
            .affects = nothing,
            .doc = "Replaces the top-level `gpus` or `driver` for this core.",
        },
        {
            .name = "requires",
            .value = setting(&Placement::requirements, types::requirements()),
            .affects = nothing,
            .doc = "Dependencies of the wheel that holds the core. Every file of one name and version lists "
                   "the same ones, with a marker on those that only some need.",
        },
        {
            .name = "derive_requires",
            .value = setting(&Placement::derives_requirements, types::boolean().schema, read_derive_requires),
            .affects = folder,
            .doc = "Leaves NVIDIA's and torch's libraries to their wheels, and [requires "
                   "those](matrix.md#dependencies).",
            .fallback = "`true` with `matrix` or `backend`",
        },
        {
            .name = "variant",
            .value = setting(&Placement::variant, types::text().schema, read_variant),
            .affects = nothing,
            .doc = "Its wheel's suffix or local version. `all` puts the core in every wheel, and `\"\"` "
                   "keeps the plain name.",
            .fallback = "`wheel.label`, or the tag",
        },
        {
            .name = "priority",
            .value = setting(&Placement::priority, types::or_else(types::whole_number(), 0)),
            .affects = nothing,
            .doc = "Among CPU cores, or cores of one CUDA release, the loader tries the highest first.",
            .fallback = "0",
        },
        {
            .name = "docker_host",
            .value = setting(&BuildEnvironment::docker_host, types::text().schema, read_docker_host),
            .affects = nothing,
            .doc = "[Another computer's Docker or Podman](machines.md#remote-docker-and-podman).",
        },
        {
            .name = "launcher",
            .value = setting(&BuildEnvironment::uses_sccache, is_choice("sccache", {"sccache", "none"})),
            .affects = nothing,
            .doc = "`sccache`, to [share compiled code](machines.md#sccache).",
            .fallback = "`none`",
        },
        {
            .name = "sources",
            .value = setting(&SourceGroup::sources, types::texts().schema,
                             [](const CoreContext& context, const YamlNode* node, const CoreSettings&) {
                                 return read_sources(context, node);
                             }),
            .applies_to = compiled,
            .affects = build,
            .is_in_groups = true,
            .doc = "Globs of `.cu`, `.cpp`, `.cc`, `.cxx` and `.c` files. `**` crosses folders.",
            .fallback = "required",
        },
        {
            .name = "include_dirs",
            .value = setting(&CompileSettings::include_dirs, types::folders()),
            .applies_to = compiled,
            .affects = build,
            .doc = "In the sources; or, if absolute, in the image.",
        },
        {
            .name = "library_dirs",
            .value = setting(&CompileSettings::library_dirs, types::folders()),
            .applies_to = compiled,
            .affects = build,
            .doc = "The same, for the linker.",
        },
        {
            .name = "defines",
            .value = added_to(&SourceGroup::defines, types::defines()),
            .applies_to = compiled,
            .affects = build,
            .is_in_groups = true,
            .doc = "`[NAME, NAME=value]`, or a mapping.",
        },
        {
            .name = "nvcc_flags",
            .value = added_to(&SourceGroup::nvcc_flags, types::nvcc_flags()),
            .applies_to = compiled,
            .affects = build,
            .needs_cuda = true,
            .is_in_groups = true,
            .doc = "For `.cu` files.",
        },
        {
            .name = "cxx_flags",
            .value = added_to(&SourceGroup::cxx_flags, types::flags()),
            .applies_to = compiled,
            .affects = build,
            .is_in_groups = true,
            .doc = "For C++ files.",
        },
        {
            .name = "c_flags",
            .value = added_to(&SourceGroup::c_flags, types::flags()),
            .applies_to = compiled,
            .affects = build,
            .is_in_groups = true,
            .doc = "For C files.",
        },
        {
            .name = "link_flags",
            .value = setting(&CompileSettings::link_flags, types::flags()),
            .applies_to = compiled,
            .affects = build,
            .doc = "For the link, which the host compiler does.",
        },
        {
            .name = "libraries",
            .value = setting(&CompileSettings::libraries, types::texts()),
            .applies_to = compiled,
            .affects = build,
            .doc = "Names, such as `cublas`, or paths.",
        },
        {
            .name = "rdc",
            .value = setting(&CompileSettings::rdc, types::boolean().schema, read_rdc),
            .applies_to = compiled,
            .affects = build,
            .needs_cuda = true,
            .doc = "A device link.",
            .fallback = "as `nvcc_flags` say",
        },
        {
            .name = "lto",
            .value = setting(&CompileSettings::lto, types::boolean().schema, read_lto),
            .applies_to = compiled,
            .affects = build,
            .needs_cuda = true,
            .doc = "A device link with link-time optimisation. `lto_90` in `archs` implies it.",
            .fallback = "as `nvcc_flags` say",
        },
        {
            .name = "compiler",
            .value = compiler_binding(),
            .applies_to = compiled,
            .affects = build,
            .needs_cuda = true,
            .doc = "`nvcc` or `clang`, which then takes `nvcc_flags`. clang makes no device link.",
            .fallback = "`nvcc`",
        },
        {
            .name = "compress",
            .value = setting(&BuildEnvironment::compress, compression_modes().schema, read_compress),
            .affects = build,
            .needs_cuda = true,
            .doc = "`auto` uses nvcc's smallest mode where that raises no driver floor: on CUDA 13, and from "
                   "CUDA 12.8 if driver 550 is promised. `size` and `default` force the choice. Without a "
                   "`matrix`, a `command` does not take it from `defaults`.",
            .fallback = "`auto` with `sources`, and otherwise `default`",
        },
        {
            .name = "line_info",
            .value = setting(&BuildEnvironment::line_info, types::choice({"project", "all", "none"})),
            .affects = build,
            .needs_cuda = true,
            .doc = "[Which lines](compiling.md#line-information) `-lineinfo` keeps: `project` puts code from "
                   "torch and other Python packages on one line, `all` keeps theirs too, and `none` drops "
                   "the flag.",
            .fallback = "`project` in a cell with a torch, and otherwise `all`",
        },
        {
            .name = "debug",
            .value = setting(&BuildEnvironment::debug, types::choice({"split", "strip", "keep"})),
            .affects = build,
            .doc = "What becomes of symbols and debug information. `split` puts them into [an "
                   "archive](years.md#a-crash), "
                   "`strip` drops them, and `keep` ships what the build made.",
            .fallback = "`split`",
        },
        {
            .name = "share_kernels",
            .value =
                setting(&BuildEnvironment::share_kernels, types::choice({"checked", "unchecked", "never"})),
            .affects = build,
            .needs_cuda = true,
            .doc = "Whether cells with a torch [share PTX](compiling.md#kernels-across-torches-and-pythons) "
                   "though "
                   "their headers differ. `checked` compiles one such stage in full to compare.",
            .fallback = "`checked`",
        },
        {
            .name = "command",
            .value = setting(&CommandSettings::command, types::command()),
            .applies_to = command,
            .affects = build,
            .doc = "A string for `sh -e`, or an argument list. It runs in a [private "
                   "copy](sources.md#the-private-copy) of the sources, at `/src`. Where they are a subfolder "
                   "of a repository, it starts in a second mount of them, from which git finds the history.",
            .fallback = "required",
        },
        {
            .name = "setup",
            .value = setting(&OwnBuild::setup, types::command()),
            .applies_to = own_build,
            .affects = build,
            .doc = "Runs first, in the same shell. In an `image` it runs as root, and may install packages.",
        },
        {
            .name = "inputs",
            .value = setting(&OwnBuild::inputs, types::texts().schema, read_inputs),
            .applies_to = own_build,
            .affects = build,
            .doc = "What the copy holds, and so what the cache depends on. List `.git` to keep the history. "
                   "A command that makes a wheel always gets the whole Python project.",
            .fallback = "all that git does not ignore, and git's history",
        },
        {
            .name = "outputs",
            .value = setting(&CommandSettings::outputs, types::paths(the_sources)),
            .applies_to = command,
            .affects = build,
            .doc = "Files, globs and folders, which land in `dest` under their own names. Of a `.whl`, the "
                   "native files under `dest` are the core, and the rest stands in for the backend's work. "
                   "Cores of one wheel must agree on the files that they share.",
            .fallback = "required",
        },
        {
            .name = "torch",
            .value = setting(&OwnBuild::torch, types::parsed(parse_oldest_torch)),
            .applies_to = own_build,
            .affects = build,
            .doc = "The oldest torch to allow. An older one, or one for another CUDA major, is refused "
                   "before the command runs. torch's libraries and cudart become `external`.",
        },
        {
            .name = "cross",
            .value = setting(&CommandSettings::cross, types::boolean()),
            .applies_to = command,
            .affects = build,
            .doc = "The command itself compiles for `{machine}`.",
            .fallback = "`false`",
        },
        {
            .name = "force_archs",
            .value = setting(&OwnBuild::forces_archs, types::boolean()),
            .applies_to = own_build,
            .affects = build,
            .needs_cuda = true,
            .doc = "Replaces the targets in each call of nvcc with `archs`, for a build that names its own.",
            .fallback = "`false`",
        },
        {
            .name = "pretend_gpu",
            .value = setting(&OwnBuild::pretends_gpu, types::boolean()),
            .applies_to = own_build,
            .affects = build,
            .needs_cuda = true,
            .doc = "`torch.cuda.is_available()` is [true for the "
                   "build](builders.md#a-build-that-asks-for-a-gpu).",
            .fallback = "`false`",
        },
        {
            .name = "downloads",
            .value = setting(&OwnBuild::downloads, downloads_type()),
            .applies_to = own_build,
            .affects = build,
            .doc = "Files, repositories and crates to [fetch for the build](builders.md#downloads).",
        },
        {
            .name = "config_settings",
            .value = setting(&BackendSettings::config_settings, types::settings()),
            .applies_to = backend,
            .affects = build,
            .doc = "Settings for the backend, such as `{cmake.define.FAST: \"ON\"}`.",
        },
        {
            .name = "backend",
            .value = {.schema = types::boolean().schema, .read = read_backend, .stored = stored_backend},
            .applies_to = backend,
            .affects = build,
            .doc = "The project's PEP 517 backend compiles, and makes the whole wheel.",
            .fallback = "`true` with a `matrix` and neither `sources` nor `command`",
        },
        {
            .name = "groups",
            .value = {.schema = {{"type", "array"}}, .read = read_groups, .stored = stored_groups},
            .affects = build,
            .doc = "A list, such as `[{sources: [csrc/hopper.cu], archs: 9.0a}]`: sources with their own "
                   "`archs`, or with `defines` and flags that add to the core's. A command core lists only "
                   "`archs`.",
        },
    };
    return keys;
}

Json core_schema() {
    Json schema = schema_of(core_keys());
    const std::map<AppliesTo, std::string> names{{AppliesTo::compiled, "sources"},
                                                 {AppliesTo::command, "command"},
                                                 {AppliesTo::backend, "backend"},
                                                 {AppliesTo::own_build, "own build"}};
    for (const CoreKey& key : core_keys()) {
        if (key.applies_to == AppliesTo::every_core) continue;
        schema["properties"][key.name]["x-applies-to"] = names.at(key.applies_to);
    }
    std::vector<CoreKey> of_groups = core_keys();
    std::erase_if(of_groups, std::not_fn(&CoreKey::is_in_groups));
    schema["properties"]["groups"]["items"] = schema_of(of_groups);
    return schema;
}

Json stored_values(const CoreSettings& core, Affects level) {
    Json values = Json::object();
    for (const CoreKey& key : core_keys()) {
        if (key.affects > level || key.affects == Affects::nothing || !applies_to(key, core)) continue;
        const Json value = key.value.stored(core);
        if (!value.empty() && value != Json("") && value != false) values[key.name] = value;
    }
    return values;
}

bool applies_to(const CoreKey& key, const CoreSettings& core) {
    return (std::to_underlying(key.applies_to) & (1U << core.method.index())) != 0;
}

std::optional<std::string> Placement::library_path() const {
    return library.transform([&](const std::string& name) { return join_path(dest, name); });
}

std::optional<std::string> Placement::sidecar_path() const {
    return sidecar.transform([&](const std::string& name) { return join_path(dest, name); });
}

}  // namespace relctl
