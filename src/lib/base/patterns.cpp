#include "base/patterns.hpp"

#include <boost/regex.hpp>

#include "base/lists.hpp"

namespace relctl {

std::vector<Strings> find_all(const std::string& pattern, std::string_view text) {
    const boost::regex expression(pattern, boost::regex::perl | boost::regex::no_mod_s);
    std::vector<Strings> matches;
    for (boost::cregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
        matches.emplace_back(match->begin() + 1, match->end());
    return matches;
}

Strings find_each(const std::string& pattern, std::string_view text) {
    return map_each(find_all(pattern, text), [](const Strings& groups) { return groups.at(0); });
}

bool has_match(const std::string& pattern, std::string_view text) { return !find_all(pattern, text).empty(); }

}  // namespace relctl
