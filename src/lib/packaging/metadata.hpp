#pragma once

#include <optional>

#include "base/text.hpp"

namespace relctl {

// A file of e-mail headers, such as METADATA, PKG-INFO or WHEEL. Editing leaves the rest as it was.
class Headers {
public:
    explicit Headers(std::string_view text);  // Throws PastLimit.

    // Names are matched in any case.
    [[nodiscard]] Strings all(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> first(std::string_view name) const;
    [[nodiscard]] Strings names() const;
    // A line that is no field ends the headers early, and hides those after it.
    [[nodiscard]] bool ends_cleanly() const { return body_.empty() || body_[0] == '\n' || body_[0] == '\r'; }

    // Replaces every field of that name, where the first one stood.
    void set(const std::string& name, const Strings& values);
    [[nodiscard]] std::string text() const;

private:
    std::vector<std::pair<std::string, std::string>> fields_;
    std::string body_;
};

}  // namespace relctl
