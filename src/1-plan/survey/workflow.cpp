#include "survey/workflow.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/host.hpp"
#include "base/paths.hpp"
#include "survey/project.hpp"

namespace relctl {

std::optional<std::string> own_requirement() {
    const fs::path prefix = own_executable().parent_path().parent_path();
    const Strings records =
        expand_glob(prefix, "lib/python3*/*-packages/relctl-" RELCTL_VERSION ".dist-info");
    if (records.empty()) return std::nullopt;
    const fs::path file = prefix / records[0] / "direct_url.json";  // PEP 610.
    if (!fs::exists(file)) return "relctl==" RELCTL_VERSION;
    const Json origin = parse_json_object(read_text(file));
    std::string url = origin.value("url", "");
    if (!url.starts_with("http")) return std::nullopt;
    if (!origin.contains("vcs_info")) return url;
    return fmt::format("{}+{}@{}", origin["vcs_info"].value("vcs", "git"), url,
                       origin["vcs_info"].value("commit_id", "HEAD"));
}

std::string github_workflow(const Plan& plan, const std::string& recipe, const std::string& package) {
    for (const std::string& text : {recipe, package}) {
        if (text.contains("${{"))
            throw Error(Exit::usage, fmt::format("GitHub would read `{}` as an expression", text),
                        "rename it");
    }
    const std::map<std::string, bool> needs{
        {"#if pypi", std::ranges::contains(plan.wheels, Index::pypi, &WheelSpec::index)},
        {"#if index", std::ranges::contains(plan.wheels, Index::other, &WheelSpec::index)},
        {"#if large", std::ranges::any_of(plan.cores,
                                          [](const BuildSpec& core) {
                                              return core.environment.torch || core.oldest_torch() ||
                                                     core.environment.image;
                                          })},
        {"#end", true}};
    const std::map<std::string, std::string> values{{"  RECIPE: ", recipe}, {"  RELCTL_PACKAGE: ", package}};
    std::string text;
    bool is_needed = true;
    for (std::string& line : split_lines(embedded_files().at("recipes/github.yml"))) {
        for (const auto& [start, value] : values) {
            if (line.starts_with(start)) line = start + yaml_text(value);
        }
        if (needs.contains(line)) {
            is_needed = needs.at(line);
        } else if (is_needed) {
            text += line + "\n";
        }
    }
    return text;
}

}  // namespace relctl
