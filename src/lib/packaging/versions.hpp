#pragma once

#include <compare>
#include <optional>

#include "base/text.hpp"

namespace relctl {

// A PEP 440 version, for comparing. Numbers of over 18 digits count as equal.
class PackageVersion {
public:
    static std::optional<PackageVersion> parse(std::string_view text);

    // Whether it meets ">=2.4, !=2.5.*". A pre-release counts like any other.
    [[nodiscard]] bool satisfies(std::string_view specifiers) const;

    std::weak_ordering operator<=>(const PackageVersion& other) const;
    bool operator==(const PackageVersion& other) const { return std::is_eq(*this <=> other); }

private:
    [[nodiscard]] bool meets(const std::string& relation, std::string_view text) const;
    [[nodiscard]] bool starts_as(const PackageVersion& prefix) const;
    [[nodiscard]] PackageVersion without_local() const;

    std::string text_;
    std::vector<std::int64_t> release_;  // The epoch comes first.
    std::optional<std::pair<char, std::int64_t>> pre_;
    std::optional<std::int64_t> post_;
    std::optional<std::int64_t> dev_;
    std::vector<std::pair<std::int64_t, std::string>> local_;  // A word is -1, and so below any number.
};

}  // namespace relctl
