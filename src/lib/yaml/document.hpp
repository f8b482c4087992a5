#pragma once

#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace relctl {

// Report at most 100 problems: each one stores its source line.
constexpr std::size_t most_problems = 100;

struct YamlSource {
    std::string name;
    Strings lines;
};

// A YAML value that knows where it was written. Scalars stay text, so 12.10 is never 12.1.
struct YamlNode {
    enum class Kind : std::uint8_t { null, scalar, list, map };

    Kind kind = Kind::null;
    std::string text;
    std::vector<YamlNode> items;  // A list's items, or a map's values.
    std::vector<YamlNode> keys;   // A map's keys, beside its values.
    std::shared_ptr<const YamlSource> source;
    int line = 0;  // From 0, as is the column, which counts bytes.
    int column = 0;
    bool quoted = false;
    // In `[a,b]`, b follows its comma with no space: the two may have been meant as one.
    bool glued_to_previous = false;

    [[nodiscard]] const YamlNode* find(std::string_view key) const;
    // The bytes that a copy of it takes.
    [[nodiscard]] std::size_t weight() const;
    // Narrowed to `part` of a scalar, if that can be found on its line.
    [[nodiscard]] Location location(std::string_view part = {}) const;
};

// Accepts UTF-8 and UTF-16, and expands aliases and merge keys. Repeated keys are added to
// `problems`; what cannot be parsed at all is thrown as an Error.
YamlNode parse_yaml(const std::string& name, std::string_view content, std::vector<Problem>& problems);

// Parses a YAML file that is compiled into the program.
YamlNode embedded_yaml(const std::string& path);

}  // namespace relctl
