#include "base/quantity.hpp"

#include <cmath>
#include <fmt/format.h>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace relctl {
namespace {

using Units = std::map<std::string, double>;

std::optional<double> parse_amount(std::string_view text, const Units& units) {
    text = trim(text);
    const std::string number(text.substr(0, text.find_first_not_of("0123456789.")));
    const auto unit = units.find(lower(trim(text.substr(number.size()))));
    const auto [whole, fraction] = split_once(number, ".");
    const bool well_formed =
        consists_of(whole, digits) && (fraction.empty() || consists_of(fraction, digits));
    if (!well_formed || number.size() > 18 || unit == units.end()) return std::nullopt;
    return std::stod(number) * unit->second;
}

}  // namespace

std::uint64_t parse_size(std::string_view text) {
    const Units units{{"", 1},      {"b", 1},        {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},
                      {"tb", 1e12}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
    const std::optional<double> bytes = parse_amount(text, units);
    if (!bytes || *bytes > 0x1p60) {
        throw Malformed(fmt::format("`{}` is not a size: write 100 MB, 100 MiB or a number of bytes", text));
    }
    return static_cast<std::uint64_t>(std::llround(*bytes));
}

std::string format_size(std::uint64_t bytes) {
    const auto amount = static_cast<double>(bytes);
    if (bytes < 1000) return fmt::format("{} B", bytes);
    if (amount < 1e6) return fmt::format("{:.1f} kB", amount / 1e3);
    return amount < 1e9 ? fmt::format("{:.1f} MB", amount / 1e6) : fmt::format("{:.2f} GB", amount / 1e9);
}

int parse_duration(std::string_view text) {
    const auto seconds = parse_amount(text, {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}});
    if (!seconds || *seconds < 1 || *seconds > 1e8) {
        throw Malformed(fmt::format("`{}` is not a length of time: write 90s, 30 min or 2h", text));
    }
    return static_cast<int>(*seconds);
}

std::string format_duration(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", seconds);
    return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

Share Share::parse(std::string_view text) {
    constexpr unsigned most_shares = 1024;
    const auto [first, second] = split_once(text, "/");
    const std::uint64_t number = parse_unsigned(first).value_or(0);
    const std::uint64_t count = parse_unsigned(second).value_or(0);
    if (number < 1 || number > count || count > most_shares) {
        throw Malformed(fmt::format("`{}` is not K/N, such as 2/8, with K from 1 to N, and N up to {}", text,
                                    most_shares));
    }
    return {static_cast<unsigned>(number), static_cast<unsigned>(count)};
}

std::string Share::text() const { return fmt::format("{}/{}", number, count); }

}  // namespace relctl
