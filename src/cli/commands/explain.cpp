#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/patterns.hpp"
#include "commands/all.hpp"
#include "output/layout.hpp"

namespace relctl {
namespace {

std::string topic_name(Topic topic) {
    return std::array{"Native code", "The archive", "GPU code", "The release"}.at(std::to_underlying(topic));
}

Json json_of(const Rule* rule) {
    return {{"name", rule->name},
            {"topic", topic_name(rule->topic)},
            {"waivable", rule->is_waivable},
            {"finds", rule->finds},
            {"why", rule->why},
            {"remedy", rule->remedy}};
}

Report list_rules() {
    Table rows = map_each(all_rules(), [](const Rule* rule) {
        return Strings{std::string(rule->name), topic_name(rule->topic)};
    });
    return {.text = format_table(rows, ""), .json = {{"rules", map_each(all_rules(), json_of)}}};
}

// The rules' texts are Markdown, for the manual.
std::string without_links(std::string_view markdown) {
    std::string text(markdown);
    for (const Strings& link : find_all(R"((\[([^\]]+)\]\([^)]+\)))", markdown))
        text = replace_all(text, link[0], link[1]);
    return text;
}

Report explain(const std::string& name) {
    const Rule* rule = find_rule(name);
    if (rule == nullptr)
        throw Error(Exit::usage, fmt::format("there is no rule `{}`", name), suggest(name, rule_names()));
    const Table rows{{"finds", without_links(rule->finds)},
                     {"why", without_links(rule->why)},
                     {"remedy", without_links(rule->remedy)},
                     {"waiver", rule->is_waivable ? fmt::format("waive: [{{rule: {}, reason: ...}}]", name)
                                                  : "It cannot be waived."}};
    return {.text = name + "\n" + format_table(rows), .json = {{"rules", Json::array({json_of(rule)})}}};
}

}  // namespace

Subcommand explain_command() {
    const auto flags = std::make_shared<std::optional<std::string>>();
    return {.name = "explain",
            .summary = "Say what a rule finds, why that matters, and how to fix it",
            .example = "gpu-coverage",
            .flags = {{"RULE", flags.get(), "",
                       "The name in brackets after error or warning; with none, every rule is listed"}},
            .run = [flags] { return *flags ? explain(**flags) : list_rules(); }};
}

}  // namespace relctl
