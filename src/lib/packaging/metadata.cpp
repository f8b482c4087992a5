#include "packaging/metadata.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_fields = 100000;

bool is_field_name(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, [](char each) { return each > ' ' && each <= '~'; });
}

}  // namespace

Headers::Headers(std::string_view text) {
    while (!text.empty()) {
        const std::string_view raw = text.substr(0, text.find('\n'));
        const std::string_view line = raw.substr(0, raw.size() - (raw.ends_with('\r') ? 1 : 0));
        const std::size_t colon = line.find(':');
        if ((line.starts_with(' ') || line.starts_with('\t')) && !fields_.empty()) {
            fields_.back().second.append("\n").append(line);
        } else if (colon != std::string_view::npos && is_field_name(line.substr(0, colon))) {
            if (fields_.size() == most_fields) {
                throw PastLimit("it is too long", counted(most_fields, "field"));
            }
            fields_.emplace_back(line.substr(0, colon), trim(line.substr(colon + 1)));
        } else {
            break;
        }
        text.remove_prefix(std::min(raw.size() + 1, text.size()));
    }
    body_ = text;
}

Strings Headers::all(std::string_view name) const {
    Strings values;
    for (const auto& [field, value] : fields_) {
        if (field.size() == name.size() && lower(field) == lower(name)) values.push_back(value);
    }
    return values;
}

std::optional<std::string> Headers::first(std::string_view name) const {
    const Strings values = all(name);
    return values.empty() ? std::nullopt : std::optional(values[0]);
}

Strings Headers::names() const {
    return map_each(fields_, [](const auto& field) { return lower(field.first); });
}

void Headers::set(const std::string& name, const Strings& values) {
    const auto is_named = [&](const auto& field) { return lower(field.first) == lower(name); };
    const auto place = std::ranges::find_if(fields_, is_named) - fields_.begin();
    std::erase_if(fields_, is_named);
    const auto added = map_each(values, [&](const std::string& value) { return std::pair(name, value); });
    fields_.insert(fields_.begin() + place, added.begin(), added.end());
}

std::string Headers::text() const {
    std::string result;
    for (const auto& [name, value] : fields_) result += fmt::format("{}: {}\n", name, value);
    return result + body_;
}

}  // namespace relctl
