#include "recipe/core_keys.hpp"

#include <fmt/format.h>
#include <set>

#include "base/paths.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "packaging/pythons.hpp"
#include "recipe/archs.hpp"
#include "recipe/compile_values.hpp"
#include "recipe/core_binding.hpp"
#include "recipe/sidecar_key.hpp"

namespace relctl {
namespace {

std::string parse_image(const std::string& name) {
    if (is_word(name, "._-/:@") && !name.starts_with('-')) return name;
    throw Malformed(fmt::format("`{}` is not the name of an image", name));
}

Version parse_oldest_torch(const std::string& text) {
    if (const std::optional<Version> oldest = Version::parse(trim(text, ">= "))) return *oldest;
    throw Malformed(fmt::format(
        R"(`{}` is not the oldest torch to allow, such as ">=2.4"; `pip` pins the one to use)", text));
}

// One of several words, read as whether it is `word`.
Type<bool> is_choice(const std::string& word, const Strings& choices) {
    const auto choice = types::choice(choices);
    return {.schema = choice.schema, .read = [=](const KeyContext& context, const YamlNode& node) {
                return choice.read(context, node) == word;
            }};
}

std::string read_dest(const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
    if (node == nullptr && core.backend() != nullptr) return {};
    if (node == nullptr) {
        context.reader.complain(context.core.name(), context.core.tag() + " has no `dest`",
                                "name its folder in the wheel, such as demo/lib/{tag}");
        return {};
    }
    std::string dest = types::path("the wheel").read(context, *node).value_or("");
    if (split_once(dest, "/").first.ends_with(".dist-info"))
        context.reader.complain(*node, "a core cannot go into the wheel's metadata folder");
    return dest;
}

std::optional<std::string> read_library(const CoreContext& context, const YamlNode* node,
                                        const CoreSettings& core) {
    std::optional<std::string> name =
        node != nullptr ? types::path("the core's folder").read(context, *node) : std::nullopt;
    if (!name && core.compiled() != nullptr) name = "lib" + context.core.tag() + ".so";
    if (node != nullptr && (!name || name->empty() || name->ends_with(".json"))) {
        context.reader.complain(*node, "this cannot be a library's name",
                                "write something like libdemo_core.so");
    }
    return name == "" ? std::nullopt : name;
}

// The key lists the values of an axis, and each build has one of them.
std::optional<std::string> python_of_cell(const CoreContext& context, const YamlNode* /*node*/,
                                          const CoreSettings& /*core*/) {
    return context.options.axes.at("python");
}

void read_promise(const CoreContext& context, const YamlNode* node, CoreSettings& core) {
    const Support own = node != nullptr ? types::support().read(context, *node) : Support();
    const Support& top = context.recipe.support;
    core.promise = {.gpus = own.gpus.value_or(top.gpus.value_or(std::vector<Gpu>())),
                    .driver = own.driver.value_or(top.driver.value_or(0))};
}

std::optional<std::string> read_variant(const CoreContext& context, const YamlNode* node,
                                        const CoreSettings& /*core*/) {
    std::optional<YamlNode> label = node == nullptr ? context.recipe.wheel.label : std::nullopt;
    if (label) substitute(*label, context.placeholders, context.reader);
    const auto variant = context.reader.parsed(label ? &*label : node, [](const std::string& text) {
        if (text.empty() ||
            (is_word(text, "._-") && !matches_any({"*[._-][._-]*", "[._-]*", "*[._-]"}, text)))
            return text;
        throw Malformed(fmt::format("`{}` cannot be part of a wheel's name", text));
    });
    if (variant == "") return std::nullopt;
    return variant.value_or(context.options.variant.value_or(context.core.tag()));
}

// Recipes from before `matrix` and `backend` state these things themselves.
bool is_left_to_relctl(const CoreContext& context, const CoreSettings& core) {
    return core.backend() != nullptr || context.recipe.matrix.has_value();
}

bool read_derive_requires(const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
    return context.reader.boolean(node).value_or(is_left_to_relctl(context, core));
}

std::optional<Strings> read_toolkit(const CoreContext& context, const YamlNode* node,
                                    const CoreSettings& core) {
    if (node == nullptr) return is_left_to_relctl(context, core) ? std::nullopt : std::optional(Strings());
    Strings parts;
    for (const YamlNode* item : Reader::items(node)) {
        if (const auto part = context.reader.choice(item, toolkit_part_names())) parts.push_back(*part);
    }
    return parts;
}

Strings read_vendor(const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
    return node == nullptr && core.backend() != nullptr ? Strings{"*"} : context.reader.texts(node);
}

std::optional<std::string> read_torch_index(const CoreContext& context, const YamlNode* node,
                                            const CoreSettings& /*core*/) {
    return context.reader.parsed(node, [](const std::string& address) {
        if (!matches_any({"http://?*", "https://?*", "file:///*"}, address) || split(address).size() != 1)
            throw Malformed("this is not the address of an index: start it with https:// or file://");
        if (split(address, "/").at(1).contains('@'))
            throw Malformed("this address holds a login, which would be stored with the core: use ~/.netrc");
        return address;
    });
}

// What `wheel` says of the backend holds for this one too, where the core's own keys say no other.
void read_backend(const CoreContext& context, const YamlNode* /*node*/, CoreSettings& core) {
    const WheelSettings& wheel = context.recipe.wheel;
    auto& backend = std::get<BackendSettings>(core.method);
    backend.project = wheel.project;
    backend.is_from_sdist = wheel.sdist;
    backend.config_settings.insert(wheel.config_settings.begin(), wheel.config_settings.end());
    BuildEnvironment& environment = core.environment;
    environment.env.insert(wheel.env.begin(), wheel.env.end());
    append(environment.packages, wheel.packages);
    append(environment.passed.names, wheel.passed.names);
    if (!environment.timeout_seconds) environment.timeout_seconds = wheel.timeout_seconds;
    if (!environment.python) environment.python = default_python;
}

Json stored_backend(const CoreSettings& core) {
    return {{"project", core.backend()->project}, {"sdist", core.backend()->is_from_sdist}};
}

std::optional<std::string> read_docker_host(const CoreContext& context, const YamlNode* node,
                                            const CoreSettings& /*core*/) {
    const std::optional<std::string> address = context.reader.text(node);
    return address == "" ? std::nullopt : address;
}

void read_group_archs(const CoreContext& context, const YamlNode* node, CoreSettings& core) {
    const bool is_main = core.groups.size() == 1;
    if (!core.cuda || (!is_main && node == nullptr)) return;
    core.cuda->has_own_archs = node != nullptr;
    const YamlNode trial{.kind = YamlNode::Kind::scalar, .text = context.options.trial_archs.value_or("")};
    core.groups.back().archs =
        read_archs(context, is_main && core.cuda->has_trial_archs ? &trial : node, *core.cuda);
}

Json stored_archs(const CoreSettings& core) {
    return format_archs(core.archs(), Dialect::rules_cuda).value_or("");
}

bool has_nvcc_flag(const CoreSettings& core, const Strings& patterns) {
    return std::ranges::any_of(core.groups[0].nvcc_flags,
                               [&](const std::string& flag) { return matches_any(patterns, flag); });
}

bool read_rdc(const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
    return context.reader.boolean(node).value_or(
        has_nvcc_flag(core, {"-rdc", "-rdc=true", "-dc", "--relocatable-device-code=true"}));
}

bool read_lto(const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
    return context.reader.boolean(node).value_or(has_nvcc_flag(core, {"-dlto"})) ||
           std::ranges::contains(core.archs().targets(), CodeKind::lto, &Target::kind);
}

CoreBinding compiler_binding() {
    CoreBinding binding = setting(&CompileSettings::clang, is_choice("clang", {"nvcc", "clang"}));
    binding.stored = [](const CoreSettings& core) { return core.compiled()->clang ? Json("clang") : Json(); };
    return binding;
}

Type<std::optional<std::string>> compression_modes() { return types::choice({"auto", "size", "default"}); }

// The smallest mode needs driver 550: free on CUDA 13, and on CUDA 12 only if that was promised.
bool read_compress(const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
    // In a recipe from before own builds took this key, `defaults` meant it for the cores with `sources`.
    const bool is_meant =
        node != nullptr && (context.core.is_own("compress") || is_left_to_relctl(context, core));
    if (core.compiled() == nullptr && !is_meant) return false;
    const std::string mode =
        node != nullptr ? compression_modes().read(context, *node).value_or("auto") : "auto";
    if (!core.cuda) return false;
    const bool is_offered =
        core.cuda->version >= Version{{12, 8}} && (core.compiled() == nullptr || !core.compiled()->clang);
    const bool is_free = std::max(core.cuda->toolkit.cubin_driver, core.promise.driver) >= zstd_driver;
    if (mode == "size" && !is_offered)
        context.reader.complain(*node, "`compress: size` needs nvcc 12.8 or later");
    return is_offered &&
           (mode == "size" || (mode == "auto" && is_free && !has_nvcc_flag(core, {"*compress*"})));
}

Strings read_inputs(const CoreContext& context, const YamlNode* node, const CoreSettings& /*core*/) {
    if (node == nullptr) return {};
    const fs::path& root = context.recipe.source;
    for (const YamlNode* item : Reader::items(context.options.find_sources ? node : nullptr)) {
        if (!stays_inside(item->text) || !expand_glob(root, item->text).empty()) continue;
        context.reader.complain(*item, fmt::format("no file matches `{}`", item->text),
                                "paths are relative to " + root.string());
    }
    return types::paths(the_sources).read(context, *node);
}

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
            .fallback = "`core.json`; for a backend, `false`",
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
            .doc = "Globs of libraries to copy beside the core, from the build's own tree or the image as it "
                   "was before `setup`. `\"*\"` takes all that the policy does not allow outside.",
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
            .doc = "[Another computer's Docker or Podman](ci.md#remote-docker-and-podman).",
        },
        {
            .name = "launcher",
            .value = setting(&BuildEnvironment::uses_sccache, is_choice("sccache", {"sccache", "none"})),
            .affects = nothing,
            .doc = "`sccache`, to [share compiled code](ci.md#sccache).",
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
                   "`matrix`, "
                   "a `command` does not take it from `defaults`.",
            .fallback = "`auto` with `sources`, and otherwise `default`",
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
