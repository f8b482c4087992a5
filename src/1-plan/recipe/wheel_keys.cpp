#include "recipe/wheel_keys.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "packaging/pythons.hpp"

namespace relctl {
namespace {

Type<std::optional<std::string>> oldest_python() {
    return {.schema = {{"type", {"string", "number"}}},
            .read = [](const KeyContext& context, const YamlNode& node) {
                const Strings pythons = types::pythons().read(context, node);
                if (std::ranges::any_of(pythons, is_free_threaded))
                    context.reader.complain(node, "free-threaded Python cannot use abi3 wheels",
                                            "drop the `t`");
                return pythons.empty() ? std::nullopt : std::optional(pythons[0]);
            }};
}

Type<Split> split_type() {
    const auto choice = types::choice({"none", "suffix", "local", "variant"});
    return {.schema = choice.schema, .read = [=](const KeyContext& context, const YamlNode& node) {
                const std::optional<std::string> word = choice.read(context, node);
                if (word == "variant") return Split::variant;
                return word == "suffix" ? Split::suffix : (word == "local" ? Split::local : Split::none);
            }};
}

Type<Strings> merged_axes_type() {
    const auto axis = types::choice({"python", "torch", "cuda"});
    return {.schema = {{"anyOf", {axis.schema, {{"type", "array"}, {"items", axis.schema}}}}},
            .read = [=](const KeyContext& context, const YamlNode& node) {
                Strings axes;
                for (const YamlNode* item : Reader::items(&node)) {
                    if (const std::optional<std::string> name = axis.read(context, *item))
                        axes.push_back(*name);
                }
                return axes;
            }};
}

Type<YamlNode> label_type() {
    return {.schema = types::text().schema,
            .read = [](const KeyContext&, const YamlNode& node) { return node; }};
}

void read_module_path(const KeyContext& context, const YamlNode* node, LoaderSettings& loader) {
    if (node == nullptr) return;
    loader.path = types::path("the wheel").read(context, *node).value_or("");
    if (!loader.path.empty() && (!loader.path.ends_with(".py") || !is_word(loader.path, "_/."))) {
        context.reader.complain(*node, fmt::format("`{}` is not the path of a Python module", loader.path),
                                "write something like demo/_loader.py");
    }
    loader.variable = boost::to_upper_copy(loader.path.substr(0, loader.path.find_first_of("/."))) + "_CORE";
}

void read_loader_variable(const KeyContext& context, const YamlNode* node, LoaderSettings& loader) {
    const Strings words = node != nullptr ? types::passed_variables().read(context, *node).names : Strings();
    if (!words.empty()) loader.variable = join(words, "_");
}

// A boolean, or a mapping.
Type<std::optional<PlainFileSettings>> plain_file_type(const std::string& what) {
    using File = PlainFileSettings;
    const auto long_form =
        mapping_of<File>(what, {{.name = "env",
                                 .value = field(&File::env, types::variables()),
                                 .doc = "Variables for this file alone."},
                                {.name = "pip",
                                 .value = field(&File::pip, types::requirements()),
                                 .doc = "More packages for its backend."},
                                {.name = "index",
                                 .value = field(&File::index, types::choice({"pypi", "other"})),
                                 .doc = "Where it goes."}});
    return {.schema = {{"anyOf", {types::boolean().schema, long_form.schema}}},
            .read = [=](const KeyContext& context, const YamlNode& node) -> std::optional<File> {
                if (node.kind == YamlNode::Kind::map) return long_form.read(context, node);
                return types::boolean().read(context, node) ? std::optional(File()) : std::nullopt;
            }};
}

// The path alone, or a mapping.
Type<std::optional<LoaderSettings>> loader_type() {
    const Json text = types::text().schema;
    const auto long_form = mapping_of<LoaderSettings>(
        "`loader`",
        {
            {.name = "path", .value = {.schema = text, .read = read_module_path}, .is_required = true},
            {.name = "variable",
             .value = {.schema = text, .read = read_loader_variable},
             .doc = "The variable that overrides the choice of core."},
            {.name = "sources",
             .value = field(&LoaderSettings::ships_sources, types::boolean()),
             .doc = "Ship the sources, for a build with the user's nvcc."},
        });
    return {.schema = {{"anyOf", {text, long_form.schema}}},
            .read = [=](const KeyContext& context, const YamlNode& node) {
                LoaderSettings loader;
                if (node.kind == YamlNode::Kind::map) {
                    loader = long_form.read(context, node);
                } else {
                    read_module_path(context, &node, loader);
                }
                return loader.path.empty() ? std::nullopt : std::optional(loader);
            }};
}

}  // namespace

const KeyTable<WheelSettings>& wheel_keys() {
    using Wheel = WheelSettings;
    static const KeyTable<Wheel> keys{
        {.name = "project",
         .value = field(&Wheel::project, types::or_else(types::path("the sources"), "")),
         .doc = "The folder with `pyproject.toml`.",
         .fallback = "`source`"},
        {.name = "python",
         .value = field(&Wheel::pythons, types::pythons()),
         .doc = "A wheel for each of these versions, tagged for it if there are several.",
         .fallback = "those of the cores, else one wheel made with 3.12"},
        {.name = "abi3",
         .value = field(&Wheel::abi3, oldest_python()),
         .doc = "Tags the wheel abi3 from this version of Python on, and builds it with that one."},
        {.name = "merge",
         .value = field(&Wheel::merge, merged_axes_type()),
         .doc =
             "The axes whose builds go into [one wheel](merging.md): any of `python`, `torch` and `cuda`."},
        {.name = "split",
         .value = field(&Wheel::split, split_type()),
         .doc = "A wheel for each `variant`: `suffix` gives `demo-cu12`. With `index: other`, `local` gives "
                "`1.0+cu12`, and `variant` a [wheel variant](publishing.md#wheel-variants).",
         .fallback = "`none`, unless cells must be [told apart](matrix.md#names)"},
        {.name = "label",
         .value = field(&Wheel::label, label_type()),
         .doc = "Each core's `variant`, with placeholders: `cu{cuda_major}torch{torch}`.",
         .fallback = "the axes that vary"},
        {.name = "keep_case",
         .value = field(&Wheel::keeps_case, types::boolean()),
         .doc = "File names spell a local version as the label does, as in `+cxx11abiTRUE`.",
         .fallback = "`false`"},
        {.name = "pypi",
         .value = field(&Wheel::pypi, types::text()),
         .doc = "The label, or the cell as in `cuda=13.0,torch=2.14`, that [also goes to "
                "PyPI](publishing.md#one-build-two-homes) under the plain name."},
        {.name = "cores_in",
         .value = field(&Wheel::cores_in, types::path("the sources")),
         .doc = "A folder, such as `src`, to copy the cores under before the backend runs."},
        {.name = "drop_requires",
         .value = field(&Wheel::drop_requires, types::texts()),
         .doc = "Globs of dependencies to remove, before the cores' `requires` are added. A "
                "[pin](matrix.md#dependencies) of torch, NumPy or JAX stays."},
        {.name = "config_settings",
         .value = field(&Wheel::config_settings, types::settings()),
         .doc = "Settings for the backend."},
        {.name = "env",
         .value = field(&Wheel::env, types::variables()),
         .doc = "Variables to set for the backend."},
        {.name = "pass_env",
         .value = field(&Wheel::passed, types::passed_variables()),
         .doc = "Names of variables to pass to the backend."},
        {.name = "packages",
         .value = field(&Wheel::packages, types::conda_packages()),
         .doc = "conda-forge packages for the backend's builder."},
        {.name = "external",
         .value = field(&Wheel::external, types::texts()),
         .doc = "Globs of libraries that any binary of the wheel may leave outside."},
        {.name = "sdist",
         .value = field(&Wheel::sdist, plain_file_type("`sdist`")),
         .doc =
             "Also make an sdist. It holds no core, and marks the cores' `requires` as dynamic. A `backend` "
             "core is then built from it. A mapping gives it [a home of its "
             "own](publishing.md#each-file-to-its-home).",
         .fallback = "`false`"},
        {.name = "pure",
         .value = field(&Wheel::pure, plain_file_type("`pure`")),
         .doc = "Also make a `py3-none-any` wheel, with no core. It takes the same mapping.",
         .fallback = "`false`"},
        {.name = "timeout",
         .value = field(&Wheel::timeout_seconds, types::seconds()),
         .doc = "For the backend, such as `10 min`."},
        {.name = "loader",
         .value = field(&Wheel::loader, loader_type()),
         .doc = "The path of a [module that picks a core](#the-loader)."},
    };
    return keys;
}

}  // namespace relctl
