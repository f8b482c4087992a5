#include "recipe/recipe.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cuda/catalog.hpp"
#include "policy/finding.hpp"
#include "recipe/keys.hpp"
#include "recipe/values.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_cores = 256;
constexpr std::size_t most_resolved_bytes = 64 * mebibyte;

// Checked first: a recipe for a later relctl would otherwise drown in unknown keys.
void require_version(const YamlNode& root) {
    const YamlNode* node = root.find("version");
    const auto fail = [&](std::string message, std::string hint) {
        throw Error(Problem{.message = std::move(message),
                            .hint = std::move(hint),
                            .location = (node != nullptr ? *node : root).location()});
    };
    if (node == nullptr) {
        fail("the recipe has no `version`",
             "start it with `version: 1`; `relctl init` writes a whole recipe");
    }
    const std::optional<Version> version = Version::parse(trim(node->text));
    if (version && version->part(0) > recipe_version) {
        fail(fmt::format("the recipe has version {}, and this relctl reads version {}", node->text,
                         recipe_version),
             "upgrade relctl");
    }
    if (!version || version->part(0) != recipe_version || version->part(1) != 0 ||
        version->parts.size() > 2) {
        fail(fmt::format("`{}` is not a version of the recipe format", node->text),
             "write `version: 1`; the package's own version stays in pyproject.toml");
    }
}

void read_cores(Recipe& recipe, Reader& reader) {
    const YamlNode* cores = recipe.root.find("cores");
    const YamlNode* defaults = recipe.root.find("defaults");
    if (!reader.mapping(defaults, "`defaults`", key_names())) defaults = nullptr;
    if (cores == nullptr) return;
    if (cores->keys.empty() || cores->keys.size() > most_cores) {
        reader.complain(*cores, fmt::format("`cores` must map from 1 to {} tags to their keys", most_cores),
                        "write a tag such as `cu12:`, with its keys indented below it");
        return;
    }
    std::size_t resolved_bytes = 0;
    for (std::size_t i = 0; i < cores->keys.size(); ++i) {
        const YamlNode& name = cores->keys[i];
        if (!is_word(name.text, "_.") || name.text.starts_with('.') || name.text.size() > 64 ||
            has(Strings{"all", "any", "none"}, name.text)) {
            reader.complain(
                name, fmt::format("`{}` cannot be a tag", name.text),
                "use letters, digits, `_` and `.`, with no leading dot, and not all, any or none");
        }
        if (!reader.mapping(&cores->items[i], "the core " + name.text, key_names())) continue;
        CoreRecipe core{.name = name,
                        .keys = cores->items[i],
                        .own_keys = map_each(cores->items[i].keys, std::mem_fn(&YamlNode::text))};
        for (std::size_t j = 0; defaults != nullptr && j < defaults->keys.size(); ++j) {
            if (has(core.own_keys, defaults->keys[j].text)) continue;
            core.keys.keys.push_back(defaults->keys[j]);
            core.keys.items.push_back(defaults->items[j]);
        }
        // Each build of the core gets a copy of its keys.
        resolved_bytes += core.keys.weight() * std::max<std::size_t>(recipe.machines.size(), 1) *
                          std::max<std::size_t>(Reader::items(core.keys.find("python")).size(), 1);
        if (resolved_bytes > most_resolved_bytes) {
            reader.complain(name,
                            fmt::format("the keys of all the builds come to more than {} MiB",
                                        most_resolved_bytes / mebibyte),
                            "use globs for long lists of files, or split the recipe");
            reader.throw_if_any();
        }
        recipe.cores.push_back(std::move(core));
    }
}

void read_denials(Recipe& recipe, Reader& reader) {
    for (const YamlNode* row : Reader::items(recipe.root.find("deny"))) {
        if (!reader.mapping(row, "a `deny` entry", {"cuda", "arch", "reason"}, {"arch"})) continue;
        const auto target = reader.parsed(row->find("arch"), [](const std::string& text) {
            if (const std::optional<Target> named = Target::parse(lower(text))) return *named;
            if (const std::optional<Arch> arch = Arch::parse(lower(text))) return Target{.arch = *arch};
            throw Malformed(fmt::format("`{}` is not a target, such as sm_103 or compute_90", text));
        });
        const auto range = row->find("cuda") != nullptr
                               ? reader.parsed(row->find("cuda"), VersionRange::parse)
                               : VersionRange();
        const std::string reason = reader.text(row->find("reason")).value_or("the recipe denies it");
        if (target && !is_known_arch(recipe.tables, target->arch)) {
            reader.complain(*row->find("arch"),
                            fmt::format("no known toolkit has {}, so this would never match", target->text()),
                            "check its spelling");
        }
        if (target && range) recipe.denials.push_back({.cuda = *range, .target = *target, .reason = reason});
    }
}

void read_waivers(Recipe& recipe, Reader& reader) {
    for (const YamlNode* row : Reader::items(recipe.root.find("waive"))) {
        if (!reader.mapping(row, "a waiver", {"rule", "path", "reason"}, {"rule", "reason"})) continue;
        const Waiver waiver{.rule = reader.text(row->find("rule")).value_or(""),
                            .path = reader.text(row->find("path")).value_or("*"),
                            .reason = reader.text(row->find("reason")).value_or("?")};
        if (waiver.rule == "core-missing" || waiver.rule == "core-altered") {
            reader.complain(*row->find("rule"), fmt::format("`{}` cannot be waived", waiver.rule),
                            "build the core, or take it out of `require`");
        } else if (!waiver.rule.empty() && !has(rule_names(), waiver.rule)) {
            reader.complain(*row->find("rule"), fmt::format("there is no rule `{}`", waiver.rule),
                            suggest(waiver.rule, rule_names()));
        } else if (trim(waiver.reason).empty()) {
            reader.complain(*row->find("reason"), "a waiver needs a reason",
                            "it is printed with each finding that it waives");
        }
        recipe.waivers.push_back(waiver);
    }
}

LoaderSettings read_loader(const YamlNode* node, Reader& reader) {
    LoaderSettings loader;
    const YamlNode* path = node;
    if (node != nullptr && node->kind == YamlNode::Kind::map) {
        reader.mapping(node, "`loader`", {"path", "variable", "sources"}, {"path"});
        path = node->find("path");
        loader.variable = join(read_variable_names(reader, node->find("variable")), "_");
        loader.ships_sources = reader.boolean(node->find("sources")).value_or(false);
    }
    loader.path = read_inner_path(reader, path, "the wheel").value_or("");
    if (path == nullptr || loader.path.empty()) return loader;
    if (!loader.path.ends_with(".py") || !is_word(loader.path, "_/.")) {
        reader.complain(*path, fmt::format("`{}` is not the path of a Python module", loader.path),
                        "write something like demo/_loader.py");
    }
    if (loader.variable.empty()) {
        loader.variable = cut(cut(loader.path, "/").first, ".").first + "_CORE";
        for (char& letter : loader.variable) {
            letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        }
    }
    return loader;
}

WheelSettings read_wheel(const YamlNode* node, Reader& reader) {
    const Strings keys{"project",       "python",          "abi3", "split",    "cores_in",
                       "drop_requires", "config_settings", "env",  "pass_env", "packages",
                       "external",      "sdist",           "pure", "timeout",  "loader"};
    if (!reader.mapping(node, "`wheel`", keys)) return {};
    const std::string split =
        reader.choice(node->find("split"), {"none", "suffix", "local"}).value_or("none");
    const Strings abi3 = read_pythons(reader, node->find("abi3"));
    return {.project = read_inner_path(reader, node->find("project"), "the sources").value_or(""),
            .pythons = read_pythons(reader, node->find("python")),
            .abi3 = abi3.empty() ? "" : abi3[0],
            .split = split == "none" ? Split::none : (split == "suffix" ? Split::suffix : Split::local),
            .cores_in = read_inner_path(reader, node->find("cores_in"), "the sources"),
            .drop_requires = reader.texts(node->find("drop_requires")),
            .config_settings = read_settings(reader, node->find("config_settings")),
            .env = read_variables(reader, node->find("env")),
            .pass_env = read_variable_names(reader, node->find("pass_env")),
            .secrecy = read_secrecy(reader, node->find("pass_env")),
            .packages = read_packages(reader, node->find("packages")),
            .external = reader.texts(node->find("external")),
            .sdist = reader.boolean(node->find("sdist")).value_or(false),
            .pure = reader.boolean(node->find("pure")).value_or(false),
            .timeout_seconds = reader.parsed(node->find("timeout"), parse_duration).value_or(0),
            .loader = read_loader(node->find("loader"), reader)};
}

void read_platform(Recipe& recipe, Reader& reader) {
    recipe.policy =
        reader.parsed(recipe.root.find("policy"), parse_policy).value_or(parse_policy("manylinux_2_28"));
    for (const YamlNode* item : Reader::items(recipe.root.find("machines"))) {
        const auto platform = reader.parsed(item, [&](const std::string& machine) {
            return parse_policy(recipe.policy.policy() + "_" + machine);
        });
        if (platform && !has(recipe.machines, platform->machine)) {
            recipe.machines.push_back(platform->machine);
        }
    }
    if (recipe.machines.empty() && !recipe.policy.machine.empty()) recipe.machines = {recipe.policy.machine};
    recipe.policy.machine.clear();
    const YamlNode* ceilings = recipe.root.find("ceilings");
    for (const auto& [family, text] : read_settings(reader, ceilings)) {
        // Any library may have a family of its own, so only a near miss of a known one is refused.
        const std::optional<std::string> close = nearest(family, builtin_tables().symbol_families);
        if (close && lower(*close) != lower(family)) {
            reader.complain(
                *ceilings->find(family),
                fmt::format("no symbol version starts with `{}`, so this would limit nothing", family),
                fmt::format("did you mean `{}`?", *close));
        }
        if (const std::optional<Version> version = reader.version(ceilings->find(family))) {
            recipe.ceilings[lower(family)] = *version;
        }
    }
}

}  // namespace

Recipe read_recipe(const fs::path& file, Reader& reader) {
    if (!fs::exists(file)) {
        throw Error(Exit::usage, fmt::format("the recipe {} does not exist", file.string()),
                    "name one with --recipe, or write one with `relctl init`");
    }
    const MappedFile content(file);
    Recipe recipe{.file = file,
                  .root = parse_yaml(file.string(), as_text(content.bytes()), reader.problems),
                  .tables = builtin_tables().cuda};
    recipe.digest = sha256(content.bytes());
    const YamlNode& root = recipe.root;
    require_version(root);
    // Keys that start with x- or a dot hold anchors, as in other tools' YAML.
    Strings keys = split(
        "version source tables policy index support machines defaults cores require limits deny waive "
        "ceilings wheel verify");
    for (const YamlNode& key : root.keys) {
        if (key.text.starts_with("x-") || key.text.starts_with('.')) keys.push_back(key.text);
    }
    reader.mapping(&root, "the recipe", keys, {"cores"});

    const std::string source = reader.text(root.find("source")).value_or(".");
    recipe.source = fs::weakly_canonical(fs::absolute(source, fs::absolute(file).parent_path()));
    if (!fs::is_directory(recipe.source)) {
        reader.complain(*root.find("source"),
                        fmt::format("the source folder {} does not exist", recipe.source.string()),
                        "it is relative to the recipe");
    }
    if (const YamlNode* tables = root.find("tables")) extend_cuda_tables(recipe.tables, *tables, reader);
    recipe.index =
        reader.choice(root.find("index"), {"pypi", "other"}) == "other" ? Index::other : Index::pypi;
    recipe.support = read_support(reader, root.find("support"), recipe.tables);
    if (const YamlNode* limits = root.find("limits"); reader.mapping(limits, "`limits`", {"core", "wheel"})) {
        recipe.core_limit = reader.parsed(limits->find("core"), parse_size);
        recipe.wheel_limit = reader.parsed(limits->find("wheel"), parse_size);
    }
    if (const YamlNode* verify = root.find("verify");
        reader.mapping(verify, "`verify`", {"smoke", "timeout"})) {
        recipe.smoke = read_command(reader, verify->find("smoke"));
        recipe.smoke_timeout_seconds = reader.parsed(verify->find("timeout"), parse_duration).value_or(0);
    }
    recipe.wheel = read_wheel(root.find("wheel"), reader);
    read_platform(recipe, reader);
    read_cores(recipe, reader);
    read_denials(recipe, reader);
    read_waivers(recipe, reader);
    return recipe;
}

}  // namespace relctl
