#include "rules/finding.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace relctl {

Finding& Findings::add(Severity severity, const Rule& rule, std::string path, std::string message,
                       std::string hint) {
    return all.emplace_back(Finding{.rule = &rule,
                                    .severity = severity,
                                    .path = std::move(path),
                                    .message = std::move(message),
                                    .hint = std::move(hint)});
}

Finding& Findings::error(const Rule& rule, std::string path, std::string message, std::string hint) {
    return add(Severity::error, rule, std::move(path), std::move(message), std::move(hint));
}

Finding& Findings::warning(const Rule& rule, std::string path, std::string message, std::string hint) {
    return add(Severity::warning, rule, std::move(path), std::move(message), std::move(hint));
}

bool Finding::is_about(const std::string& member) const {
    return member == path || std::ranges::binary_search(other_paths, member);
}

void fold_by_cause(std::vector<Finding>& findings) {
    std::map<std::tuple<const Rule*, Severity, std::string, std::string>, std::size_t> places;
    for (Finding& each : std::exchange(findings, {})) {
        const std::string cause = each.cause.empty() ? each.message + each.hint : each.cause;
        const auto [place, is_new] =
            places.try_emplace({each.rule, each.severity, each.waived, cause}, findings.size());
        if (is_new) {
            findings.push_back(std::move(each));
        } else {
            append(findings[place->second].other_paths, joined({each.path}, each.other_paths));
        }
    }
    for (Finding& each : findings) {
        std::erase(each.other_paths, each.path);
        sort_unique(each.other_paths);
    }
}

std::size_t count_of(const std::vector<Finding>& findings, Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

}  // namespace relctl
