#include "policy/finding.hpp"

#include <algorithm>

namespace relctl {

Finding& Findings::add(Severity severity, std::string rule, std::string path, std::string message,
                       std::string hint) {
    return all.emplace_back(Finding{.rule = std::move(rule),
                                    .severity = severity,
                                    .path = std::move(path),
                                    .message = std::move(message),
                                    .hint = std::move(hint)});
}

Finding& Findings::error(std::string rule, std::string path, std::string message, std::string hint) {
    return add(Severity::error, std::move(rule), std::move(path), std::move(message), std::move(hint));
}

Finding& Findings::warning(std::string rule, std::string path, std::string message, std::string hint) {
    return add(Severity::warning, std::move(rule), std::move(path), std::move(message), std::move(hint));
}

std::size_t count_of(const std::vector<Finding>& findings, Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

const Strings& rule_names() {
    static const Strings names = split(
        "symbol-version platform-tag external-library driver-library exec-stack rpath elf-damaged isa-level "
        "static-libstdcxx debug-info duplicate-library symlink exec-bit size-limit zip-structure record "
        "metadata filename core-missing core-altered core-sidecar core-in-sdist core-load gpu-coverage "
        "arch-mismatch arch-denied ptx-count unknown-gpu-code compiler-advisory baseline source-audit "
        "smoke-test");
    return names;
}

}  // namespace relctl
