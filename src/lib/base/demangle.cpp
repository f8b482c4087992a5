#include "base/demangle.hpp"

#include <cxxabi.h>
#include <memory>

#include "base/text.hpp"

namespace relctl {
namespace {

// The qualified name that a mangled symbol starts with.
std::string outline_of(std::string_view symbol) {
    std::string_view rest =
        symbol.substr(symbol.starts_with("_ZNK") ? 4 : (symbol.starts_with("_ZN") ? 3 : 2));
    Strings parts;
    for (;;) {
        const std::string_view number = rest.substr(0, rest.find_first_not_of(digits));
        const std::optional<std::uint64_t> length = parse_unsigned(number);
        if (!length || *length > rest.size() - number.size()) break;
        parts.emplace_back(rest.substr(number.size(), *length));
        rest.remove_prefix(number.size() + *length);
    }
    return parts.empty() ? std::string(symbol) : join(parts, "::") + "<...>";
}

}  // namespace

std::string demangle(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) return symbol;
    // Each back reference can double the text, so a name with many is given without its arguments.
    std::size_t references = 0;
    for (std::size_t at = 0; (at = symbol.find_first_of("ST", at + 1)) != std::string::npos;) {
        references += std::string_view(symbol).substr(at + 1, 3).contains('_') ? 1 : 0;
    }
    if (references > 14 || symbol.size() > 1000) return outline_of(symbol);
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
    return name ? name.get() : symbol;
}

std::string_view outermost_name(std::string_view symbol) {
    symbol.remove_prefix(std::min<std::size_t>(2, symbol.size()));
    // A thunk has offsets before the name. Tables, guards and nested names have capitals.
    if (symbol.starts_with("Th") || symbol.starts_with("Tv"))
        symbol.remove_prefix(std::min(symbol.find_first_of("NS"), symbol.size()));
    if (symbol.starts_with("TS")) symbol.remove_prefix(2);
    symbol.remove_prefix(std::min(symbol.find_first_not_of("TGVICHWZNKROPL"), symbol.size()));
    const std::string_view number = symbol.substr(0, symbol.find_first_not_of(digits));
    // What has no name of its own is std's, an operator such as `new`, or about a built-in type.
    if (number.empty())
        return symbol.contains('N') && !symbol.starts_with('S') && !symbol.contains("St") ? "" : "std";
    return symbol.substr(number.size(), parse_unsigned(number).value_or(0));
}

}  // namespace relctl
