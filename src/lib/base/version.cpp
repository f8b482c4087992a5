#include "base/version.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace relctl {

std::optional<Version> Version::parse(std::string_view text) {
    if (text.empty() || text.starts_with('.') || text.ends_with('.') || text.contains("..")) {
        return std::nullopt;
    }
    Version version;
    for (const std::string& part : split(text, ".")) {
        if (!consists_of(part, digits) || part.size() > 9) return std::nullopt;
        version.parts.push_back(std::stoi(part));
    }
    return version;
}

Version Version::first(std::size_t count) const {
    Version result = *this;
    result.parts.resize(std::min(count, parts.size()));
    return result;
}

std::string Version::text() const { return fmt::format("{}", fmt::join(parts, ".")); }

VersionRange VersionRange::parse(std::string_view text) {
    VersionRange range;
    for (const std::string& piece : split(text, ",")) {
        std::string_view bound = trim(piece);
        const std::string relation(bound.substr(0, bound.find_first_not_of("<>=!")));
        bound = trim(bound.substr(relation.size()));
        if (bound.ends_with(".*") || bound.ends_with(".x")) bound.remove_suffix(2);
        const std::optional<Version> version = Version::parse(bound);
        if (!version ||
            !std::ranges::contains(Strings{"", "=", "==", "!=", "<", "<=", ">", ">="}, relation)) {
            throw Malformed(
                fmt::format(R"(`{}` is not a version range: write "13.0" or ">=13.0, <13.2")", text));
        }
        range.bounds_.emplace_back(relation.empty() ? "==" : relation, *version);
    }
    return range;
}

std::optional<bool> VersionRange::holds_for(const Version& version) const {
    bool decided = true;
    for (const auto& [relation, bound] : bounds_) {
        const Version ours = version.first(bound.parts.size());
        const auto order = ours <=> bound.first(ours.parts.size());
        if (order == 0 && ours.parts.size() < bound.parts.size()) {
            decided = false;
            continue;
        }
        const char wanted = order < 0 ? '<' : (order > 0 ? '>' : '=');
        if (relation == "!=" ? order == 0 : !relation.contains(wanted)) return false;
    }
    return decided ? std::optional(true) : std::nullopt;
}

}  // namespace relctl
