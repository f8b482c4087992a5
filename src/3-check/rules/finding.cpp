#include "rules/finding.hpp"

#include <algorithm>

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

std::size_t count_of(const std::vector<Finding>& findings, Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

}  // namespace relctl
