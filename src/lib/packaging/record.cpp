#include "packaging/record.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace relctl {
namespace {

std::string csv_field(const std::string& text) {
    return text.find_first_of(",\"\r\n") == std::string::npos ? text
                                                              : '"' + replace_all(text, "\"", "\"\"") + '"';
}

// Takes one field, and the separator after it, from the front of `text`.
std::pair<std::string, bool> take_csv_field(std::string_view& text) {
    std::string field;
    while (text.starts_with('"')) {
        const std::size_t close = text.find('"', 1);
        if (close == std::string_view::npos) throw Malformed("a quote is never closed");
        field += text.substr(1, close - 1);
        text.remove_prefix(close + 1);
        if (text.starts_with('"')) field += '"';
    }
    const std::size_t end = std::min(text.find_first_of(",\r\n"), text.size());
    field += text.substr(0, end);
    const bool ends_row = end == text.size() || text[end] != ',';
    text.remove_prefix(std::min(end + 1, text.size()));
    return {field, ends_row};
}

}  // namespace

std::vector<RecordRow> parse_record(std::string_view text, std::size_t members) {
    std::vector<RecordRow> rows;
    while (!text.empty()) {
        Strings fields;
        for (bool ended = false; !ended && fields.size() <= 3;) {
            std::tie(fields.emplace_back(), ended) = take_csv_field(text);
        }
        if (fields == Strings{""}) continue;
        if (rows.size() > (2 * members) + 1000) {
            throw Malformed("it has far more rows than the wheel has files");
        }
        if (fields.size() != 3) {
            throw Malformed(fmt::format("row {} is not a path, a hash and a size", rows.size() + 1));
        }
        rows.push_back({.path = fields[0], .hash = fields[1], .size = fields[2]});
    }
    return rows;
}

std::string format_record(const std::vector<RecordRow>& rows) {
    std::string text;
    for (const RecordRow& row : rows) {
        text += fmt::format("{},{},{}\n", csv_field(row.path), row.hash, row.size);
    }
    return text;
}

}  // namespace relctl
