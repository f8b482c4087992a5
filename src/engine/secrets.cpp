#include "engine/secrets.hpp"

#include "base/machine.hpp"

namespace relctl {

std::string hide_values(std::string text, const Strings& names) {
    for (const std::string& name : names) {
        const std::string value = environment_variable(name).value_or("");
        if (is_secret(name, value)) text = replace_all(text, value, "***");
    }
    return text;
}

bool is_secret(const std::string& name, const std::string& value) {
    const bool has_credentials = contains(cut(cut(value, "://").second, "/").first, "@");
    const bool is_named_so =
        matches_any({"*token*", "*secret*", "*pass*", "*key*", "*credential*", "*auth*"}, lower(name));
    return value.size() >= 6 && (has_credentials || is_named_so);
}

}  // namespace relctl
