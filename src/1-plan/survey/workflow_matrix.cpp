#include "survey/workflow_matrix.hpp"

#include "base/lists.hpp"
#include "base/patterns.hpp"
#include "yaml/reader.hpp"

namespace relctl {
namespace {

// The values of the axes whose names match, and of such keys under `include`.
std::string values_of(const YamlNode& matrix, const std::string& axis) {
    std::string values;
    for (const YamlNode* mapping : joined({&matrix}, Reader::items(matrix.find("include")))) {
        for (std::size_t index = 0; index < mapping->keys.size(); ++index) {
            if (!has_match("(?i)^(?:" + axis + ")(?:[-_]?ver(?:sion)?s?)?$", mapping->keys[index].text))
                continue;
            for (const YamlNode* value : Reader::items(&mapping->items[index])) values += value->text + "\n";
        }
    }
    return values;
}

std::vector<Version> releases_in(const std::string& pattern, const std::string& values) {
    std::vector<Version> releases = map_each(find_all(pattern, values), [](const Strings& parts) {
        return Version::parse(join(parts, ".")).value_or(Version());
    });
    sort_unique(releases);
    return releases;
}

WorkflowMatrix read_matrix(const std::string& file, const YamlNode& matrix) {
    Strings pythons = map_each(find_all(R"(^(?:cp|py)?3\.?(\d\d?t?)\b)", values_of(matrix, "py|python")),
                               [](const Strings& parts) { return "3." + parts[0]; });
    sort_unique(pythons);
    return {.file = file,
            .pythons = pythons,
            .torches = releases_in(R"(^(\d)\.(\d\d?)\b)", values_of(matrix, "(?:py)?torch")),
            .cudas = releases_in(R"(^(?:cu(?:da)?-?)?(1\d)\.?(\d)\b)", values_of(matrix, "cuda|cu"))};
}

}  // namespace

WorkflowMatrix read_workflow_matrix(const SurveyedProject& project) {
    WorkflowMatrix best;
    const auto size = [](const WorkflowMatrix& each) { return each.torches.size() + each.cudas.size(); };
    for (const auto& [file, text] : project.ci_files()) {
        if (!matches_glob(".github/workflows/*.y*ml", file) || !lower(text).contains("wheel")) continue;
        YamlNode workflow;
        try {
            std::vector<Problem> repeated_keys;
            workflow = parse_yaml(file, text, repeated_keys);
        } catch (const Error&) {
            continue;  // The draft then says that nothing names its versions.
        }
        const YamlNode* jobs = workflow.find("jobs");
        for (std::size_t index = 0; jobs != nullptr && index < jobs->keys.size(); ++index) {
            const YamlNode* strategy = jobs->items[index].find("strategy");
            const YamlNode* matrix = strategy != nullptr ? strategy->find("matrix") : nullptr;
            const std::string title = file + " " + jobs->keys[index].text;
            if (matrix == nullptr || !has_match("(?i)wheel|build|release|publish", title) ||
                has_match("(?i)windows|rocm|macos", title))
                continue;
            if (WorkflowMatrix read = read_matrix(file, *matrix); size(read) > size(best))
                best = std::move(read);
        }
    }
    return best;
}

}  // namespace relctl
