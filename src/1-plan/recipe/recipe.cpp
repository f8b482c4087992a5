#include "recipe/recipe.hpp"

#include <fmt/format.h>

#include "gpu/catalog.hpp"

namespace relctl {
namespace {

// For the keys that recipe_file.cpp reads.
Binding<Recipe, KeyContext> read_elsewhere(Json schema) {
    return {.schema = std::move(schema), .read = [](const KeyContext&, const YamlNode*, Recipe&) {}};
}

Json core_reference() { return {{"$ref", "#/$defs/core"}}; }

Json cores_schema() {
    return {{"type", "object"},
            {"minProperties", 1},
            {"propertyNames", {{"pattern", "^(?!(all|any|none)$)[A-Za-z0-9_][A-Za-z0-9_.]*$"}}},
            {"additionalProperties", {{"anyOf", {core_reference(), {{"type", "null"}}}}}}};
}

void read_source(const KeyContext& context, const YamlNode* node, Recipe& recipe) {
    const std::string source = context.reader.text(node).value_or(".");
    recipe.source = fs::weakly_canonical(fs::absolute(source, fs::absolute(recipe.file).parent_path()));
    if (node == nullptr || fs::is_directory(recipe.source)) return;
    context.reader.complain(*node, fmt::format("the source folder {} does not exist", recipe.source.string()),
                            "it is relative to the recipe");
}

Json tables_schema() {
    const Json rows{{"type", "array"}, {"items", {{"type", "object"}}}};
    return {{"type", "object"},
            {"additionalProperties", false},
            {"properties",
             {{"date", {{"type", "string"}}},
              {"toolkits", rows},
              {"gpus", rows},
              {"advisories", rows},
              {"amd_gpus", rows},
              {"amd_generics", rows},
              {"torch", rows}}}};
}

void read_tables(const KeyContext& context, const YamlNode* node, Recipe& recipe) {
    if (node == nullptr) return;
    extend_cuda_tables(recipe.tables, *node, context.reader);
    extend_torch_releases(recipe.torch_releases, node->find("torch"), context.reader);
}

// A policy that names a machine stands in for `machines`.
void read_policy(const KeyContext& context, const YamlNode* node, Recipe& recipe) {
    recipe.policy = context.reader.parsed(node, parse_policy).value_or(recipe.policy);
    if (!recipe.policy.machine.empty()) recipe.machines = {std::exchange(recipe.policy.machine, "")};
}

void read_machines(const KeyContext& context, const YamlNode* node, Recipe& recipe) {
    Strings machines;
    for (const YamlNode* item : Reader::items(node)) {
        const auto platform = context.reader.parsed(item, [&](const std::string& machine) {
            return parse_policy(recipe.policy.policy() + "_" + machine);
        });
        if (platform && !std::ranges::contains(machines, platform->machine))
            machines.push_back(platform->machine);
    }
    if (!machines.empty()) recipe.machines = machines;
}

void read_matrix_and_machines(const KeyContext& context, const YamlNode* node, Recipe& recipe) {
    if (node == nullptr) return;
    recipe.matrix = matrix_type().read(context, *node);
    const Axis* machines = recipe.matrix.value().axis("machine");
    if (machines == nullptr) return;
    if (!recipe.machines.empty()) {
        context.reader.complain(*node->find("machine"), "`machines` or `policy` names the processors already",
                                "keep them in one place");
    }
    recipe.machines = machines->values;
}

Type<Index> index_type() {
    const auto choice = types::choice({"pypi", "other"});
    return {.schema = choice.schema, .read = [=](const KeyContext& context, const YamlNode& node) {
                return choice.read(context, node) == "other" ? Index::other : Index::pypi;
            }};
}

Type<Strings> require_type() {
    return {.schema = types::texts().schema, .read = [](const KeyContext& context, const YamlNode& node) {
                Strings names = split(join(context.reader.texts(&node), ","), ", ");
                if (names.empty() && node.kind != YamlNode::Kind::list) {
                    context.reader.complain(node, "`require` has no value",
                                            "list tags, or write all, any or none");
                }
                return names;
            }};
}

Type<Limits> limits_type() {
    return mapping_of<Limits>("`limits`", {{.name = "core", .value = field(&Limits::core, types::size())},
                                           {.name = "wheel", .value = field(&Limits::wheel, types::size())}});
}

Type<VerifySettings> verify_type() {
    return mapping_of<VerifySettings>(
        "`verify`",
        {{.name = "smoke", .value = field(&VerifySettings::smoke, types::command())},
         {.name = "timeout", .value = field(&VerifySettings::timeout_seconds, types::seconds())}});
}

Type<TestSettings> test_type() {
    return mapping_of<TestSettings>(
        "`test`",
        {{.name = "requires", .value = field(&TestSettings::requirements, types::requirements())},
         {.name = "command", .value = field(&TestSettings::command, types::command()), .is_required = true},
         {.name = "timeout", .value = field(&TestSettings::timeout_seconds, types::seconds())}});
}

void read_runners(const KeyContext& context, const YamlNode* node, CiSettings& ci) {
    const Strings machines{"x86_64", "aarch64"};
    if (node == nullptr) return;
    const bool is_for_all = node->keys.empty();
    if (!is_for_all) context.reader.mapping(node, "`runners`", machines);
    for (const std::string& machine : machines) {
        if (const std::optional<std::string> label =
                context.reader.text(is_for_all ? node : node->find(machine)))
            ci.runners[machine] = *label;
    }
}

Type<CiSettings> ci_type() {
    const Json label = types::text().schema;
    const Json labels{{"anyOf", {label, types::settings().schema}}};
    const auto keys = mapping_of<CiSettings>(
        "`ci`", {{.name = "runners", .value = {.schema = labels, .read = read_runners}},
                 {.name = "processors", .value = field(&CiSettings::processors, types::whole_number())},
                 {.name = "memory", .value = field(&CiSettings::memory, types::size())},
                 {.name = "disk", .value = field(&CiSettings::disk, types::size())},
                 {.name = "timeout", .value = field(&CiSettings::timeout_seconds, types::seconds())}});
    return {.schema = keys.schema, .read = [=](const KeyContext& context, const YamlNode& node) {
                CiSettings ci = keys.read(context, node);
                if (ci.processors.value_or(1) < 1)
                    context.reader.complain(*node.find("processors"), "a runner has at least one processor");
                if (ci.timeout_seconds.value_or(600) < 600) {
                    context.reader.complain(*node.find("timeout"), "a job needs at least ten minutes",
                                            "give the unit, as in `6h` or `90 min`");
                }
                return ci;
            }};
}

// An entry that is wrong is left out, so that it causes no further complaints.
template <typename Entry>
Type<std::vector<Entry>> list_of(const Type<Entry>& entry) {
    return {.schema = {{"type", "array"}, {"items", entry.schema}},
            .read = [=](const KeyContext& context, const YamlNode& node) {
                std::vector<Entry> entries;
                for (const YamlNode* item : Reader::items(&node)) {
                    const std::size_t problems = context.reader.problems.size();
                    Entry value = entry.read(context, *item);
                    if (context.reader.problems.size() == problems) entries.push_back(std::move(value));
                }
                return entries;
            }};
}

void read_denied_target(const KeyContext& context, const YamlNode* node, Denial& denial) {
    const auto target = context.reader.parsed(node, [](const std::string& text) {
        if (const std::optional<Target> named = Target::parse(lower(text))) return *named;
        if (const std::optional<Arch> arch = Arch::parse(lower(text))) return Target{.arch = *arch};
        throw Malformed(fmt::format("`{}` is not a target, such as sm_103 or compute_90", text));
    });
    if (target && !is_known_arch(context.recipe.tables, target->arch)) {
        context.reader.complain(
            *node, fmt::format("no known toolkit has {}, so this would never match", target->text()),
            "check its spelling");
    }
    denial.target = target.value_or(Target{});
}

Type<std::vector<Denial>> denials_type() {
    const auto range = types::parsed(+[](const std::string& text) { return VersionRange::parse(text); });
    return list_of(mapping_of<Denial>(
        "a `deny` entry",
        {
            {.name = "cuda", .value = field(&Denial::cuda, types::or_else(range, {}))},
            {.name = "arch",
             .value = {.schema = range.schema, .read = read_denied_target},
             .is_required = true},
            {.name = "reason", .value = field(&Denial::reason, types::or_else(types::text(), ""))},
        }));
}

void read_waived_rule(const KeyContext& context, const YamlNode* node, Waiver& waiver) {
    const std::string name = context.reader.text(node).value_or("");
    waiver.rule = find_rule(name);
    if (waiver.rule == nullptr && !name.empty()) {
        context.reader.complain(*node, fmt::format("there is no rule `{}`", name),
                                suggest(name, rule_names()));
    } else if (waiver.rule != nullptr && !waiver.rule->is_waivable) {
        context.reader.complain(*node, fmt::format("`{}` cannot be waived", name),
                                "build the core, or take it out of `require`");
    }
}

void read_waiver_reason(const KeyContext& context, const YamlNode* node, Waiver& waiver) {
    const std::optional<std::string> reason = context.reader.text(node);
    if (reason && trim(*reason).empty()) {
        context.reader.complain(*node, "a waiver needs a reason",
                                "it is printed with each finding that it waives");
    }
    waiver.reason = reason.value_or("");
}

Type<std::vector<Waiver>> waivers_type() {
    const auto text = types::text();
    return list_of(mapping_of<Waiver>(
        "a waiver",
        {
            {.name = "rule", .value = {.schema = text.schema, .read = read_waived_rule}, .is_required = true},
            {.name = "path", .value = field(&Waiver::path, types::or_else(text, ""))},
            {.name = "reason",
             .value = {.schema = text.schema, .read = read_waiver_reason},
             .is_required = true},
        }));
}

void read_ceilings(const KeyContext& context, const YamlNode* node, Recipe& recipe) {
    if (node == nullptr) return;
    for (const auto& [family, text] : types::settings().read(context, *node)) {
        // Any library may have a family of its own, so only a near miss of a known one is refused.
        const std::optional<std::string> close = nearest(family, platform_tables().symbol_families);
        if (close && lower(*close) != lower(family)) {
            context.reader.complain(
                *node->find(family),
                fmt::format("no symbol version starts with `{}`, so this would limit nothing", family),
                fmt::format("did you mean `{}`?", *close));
        }
        if (const std::optional<Version> version = context.reader.version(node->find(family)))
            recipe.ceilings[lower(family)] = *version;
    }
}

}  // namespace

const KeyTable<Recipe>& recipe_keys() {
    static const KeyTable<Recipe> keys{
        {.name = "version",
         .value = read_elsewhere({{"enum", {recipe_version, std::to_string(recipe_version)}}}),
         .is_required = true,
         .doc = "The format of the recipe: `1`."},
        {.name = "source",
         .value = {.schema = types::text().schema, .read = read_source},
         .doc = "The folder that paths are relative to. No path may leave it.",
         .fallback = "the recipe's"},
        {.name = "tables",
         .value = {.schema = tables_schema(), .read = read_tables},
         .doc = "More `toolkits`, `gpus` and `advisories`, as in "
                "[`policies/cuda.yaml`](../policies/cuda.yaml), the lists of "
                "[`rocm.yaml`](../policies/rocm.yaml), and under `torch` more releases, as in "
                "[`policies/torch.yaml`](../policies/torch.yaml)."},
        {.name = "policy",
         .value = {.schema = types::text().schema, .read = read_policy},
         .doc = "The manylinux tag that the wheels must satisfy.",
         .fallback = "`manylinux_2_28`"},
        {.name = "index",
         .value = field(&Recipe::index, index_type()),
         .doc = "Where the wheels will be published. `other` skips the rules that only PyPI has.",
         .fallback = "`pypi`"},
        {.name = "support",
         .value = field(&Recipe::support, types::support()),
         .doc = "`gpus` and the oldest `driver`: promises, [proven](gpus.md#promises) against the binaries. "
                "`cpu`: the [oldest processor](trials.md#the-oldest-processor), such as `x86-64-v3`."},
        {.name = "machines",
         .value = {.schema = types::texts().schema, .read = read_machines},
         .doc = "Processor architectures, such as `[x86_64, aarch64]`.",
         .fallback = "this computer's"},
        {.name = "matrix",
         .value = {.schema = matrix_type().schema, .read = read_matrix_and_machines},
         .doc = "[Axes](matrix.md), such as `python`, `cuda` and `torch`. Each core is built in each cell."},
        {.name = "defaults",
         .value = read_elsewhere(core_reference()),
         .doc = "Any core key. A core's own value replaces it, and an empty one removes it."},
        {.name = "cores",
         .value = read_elsewhere(cores_schema()),
         .doc = "Tags, and their keys.",
         .fallback = "with a `matrix`, `defaults` is the one core"},
        {.name = "require",
         .value = field(&Recipe::require, require_type()),
         .doc = "The cores that a release must have: tags, `all`, `any` or `none`.",
         .fallback = "`all`"},
        {.name = "limits",
         .value = field(&Recipe::limits, limits_type()),
         .doc = "`core`: the size of each core's files. `wheel`: that of each file to upload.",
         .fallback = "for PyPI, its 100 MiB"},
        {.name = "deny",
         .value = field(&Recipe::denials, denials_type()),
         .doc = "Targets that must not ship: `{cuda: \">=13.0\", arch: sm_103, reason: ...}`. A range looks "
                "only at the parts that it spells, so `13.2` matches 13.2.51."},
        {.name = "waive",
         .value = field(&Recipe::waivers, waivers_type()),
         .doc = "Errors to print as warnings: `{rule: ptx-count, path: \"demo/lib/*\", reason: ...}`. Never "
                "a missing or altered core, a wrong hash or an unreadable archive."},
        {.name = "ceilings",
         .value = {.schema = types::settings().schema, .read = read_ceilings},
         .doc = "Further limits on symbol versions, in any case: `{GOMP: \"5.0\"}`."},
        {.name = "wheel",
         .value = field(&Recipe::wheel, mapping_of("`wheel`", wheel_keys())),
         .doc = "See [Wheels](#wheels)."},
        {.name = "verify",
         .value = field(&Recipe::verify, verify_type()),
         .doc = "`smoke`, the command that [`relctl verify`](commands.md#verify) runs, and its `timeout`.",
         .fallback = "30 min"},
        {.name = "test",
         .value = field(&Recipe::test, test_type()),
         .doc = "The project's [tests](trials.md#the-projects-tests): `command`, `requires` and `timeout`.",
         .fallback = "30 min"},
        {.name = "ci",
         .value = field(&Recipe::ci, ci_type()),
         .doc = "The pipeline's [`runners`](ci.md#runners), and their `processors`, `memory`, `disk` and "
                "`timeout`.",
         .fallback = "the hosted ones"},
    };
    return keys;
}

}  // namespace relctl
