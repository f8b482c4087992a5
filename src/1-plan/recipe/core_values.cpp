#include "recipe/core_values.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "packaging/pythons.hpp"
#include "recipe/compile_values.hpp"

namespace relctl {
namespace {

// Recipes from before `matrix` and `backend` state these things themselves.
bool is_left_to_relctl(const CoreContext& context, const CoreSettings& core) {
    return core.backend() != nullptr || context.recipe.matrix.has_value();
}

bool has_nvcc_flag(const CoreSettings& core, const Strings& patterns) {
    return std::ranges::any_of(core.groups[0].nvcc_flags,
                               [&](const std::string& flag) { return matches_any(patterns, flag); });
}

}  // namespace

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
    backend.is_from_sdist = wheel.sdist && !wheel.sdist->has_own_build();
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

}  // namespace relctl
