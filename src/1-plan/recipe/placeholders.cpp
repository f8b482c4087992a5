#include "recipe/placeholders.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"

namespace relctl {

void substitute(YamlNode& node, const Placeholders& values, Reader& reader) {
    for (YamlNode& item : node.items) substitute(item, values, reader);
    const std::string& text = node.text;
    if (!text.contains('{')) return;
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t close = text[at] == '{' ? text.find_first_of("{}", at + 1) : std::string::npos;
        const std::string name =
            close == std::string::npos || text[close] != '}' ? "" : text.substr(at + 1, close - at - 1);
        if (!is_word(name, "_") || digits.contains(name.substr(0, 1)) || result.ends_with('$')) {
            result += text[at++];
            continue;
        }
        const std::string written = "{" + name + "}";
        const auto value = values.find(name);
        const bool is_escaped = at > 0 && text[at - 1] == '{' && text.compare(close, 2, "}}") == 0;
        at = close + 1;
        if (is_escaped) {
            result += name;
        } else if (value == values.end()) {
            const Strings names = map_each(values, [](const auto& known) { return "{" + known.first + "}"; });
            const std::optional<std::string> meant = nearest(written, names);
            reader.complain(
                node.location(written), "unknown placeholder " + written,
                (meant ? "did you mean " + *meant + "? The" : "the") + " placeholders are " + join(names));
        } else if (const std::optional<std::string>& known = value->second) {
            result += *known;
        } else {
            reader.complain(
                node.location(written),
                fmt::format("{} has no value in the core {}", written, values.at("tag").value_or("")),
                fmt::format("set `{}` in that core, or give it a value without the placeholder",
                            split_once(name, "_").first));
        }
    }
    node.text = result;
}

}  // namespace relctl
