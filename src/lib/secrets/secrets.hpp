#pragma once

#include <map>

#include "base/text.hpp"

namespace relctl {

// The values of passed variables that must reach no output, cache or wheel.
class Secrets {
public:
    // Takes the values from our environment. `declared` is what the recipe says of some of the names, and the
    // others are secrets.
    void add(const Strings& names, const std::map<std::string, bool>& declared);

    [[nodiscard]] bool empty() const { return forms_.empty(); }

    [[nodiscard]] std::string hide(std::string text) const;

    // The name of a variable whose value is in the data.
    [[nodiscard]] std::optional<std::string> find_in(std::string_view data) const;

private:
    struct Form {
        std::string text;
        std::string variable;
        bool is_proof = true;  // False for a line that sound files hold too, such as a key's header.
    };

    std::vector<Form> forms_;  // The longest first, so that no part of one is left showing.
};

}  // namespace relctl
