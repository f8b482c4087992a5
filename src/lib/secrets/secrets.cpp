#include "secrets/secrets.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

#include "base/host.hpp"

namespace relctl {
namespace {

// Shorter text turns up in any file by chance.
constexpr std::size_t shortest_secret = 6;

// "user:password" of "https://user:password@host/path".
std::string login_of(const std::string& value) {
    const std::string authority = split_once(split_once(value, "://").second, "/").first;
    return authority.contains('@') ? authority.substr(0, authority.rfind('@')) : "";
}

// As in an address. Some programs leave a slash as it is.
std::string percent_encoded(std::string_view text, std::string_view kept) {
    std::string encoded;
    for (const char each : text) {
        const bool is_plain = std::isalnum(static_cast<unsigned char>(each)) != 0 || kept.contains(each);
        encoded += is_plain ? std::string(1, each) : fmt::format("%{:02X}", static_cast<unsigned char>(each));
    }
    return encoded;
}

}  // namespace

void Secrets::add(const Strings& names, const std::map<std::string, bool>& declared) {
    for (const std::string& name : names) {
        if (declared.contains(name) && !declared.at(name)) continue;
        const std::string value = environment_variable(name).value_or("");
        const std::string login = login_of(value);
        // Shells and scripts drop the ends of a value, print it line by line, and take an address apart.
        const auto add_form = [&](std::string_view text, bool is_proof) {
            const std::string_view bare = trim(text, " \t\r\n/=");
            if (bare.size() >= shortest_secret) text = bare;
            if (text.size() >= shortest_secret) forms_.push_back({std::string(text), name, is_proof});
        };
        add_form(value, true);
        // `set -x`, JSON, Python and addresses each quote it in their own way.
        const std::string escaped = replace_all(value, "\\", "\\\\");
        for (const std::string& quoted :
             {replace_all(value, "'", R"('\'')"), escaped, replace_all(escaped, "\"", "\\\""),
              replace_all(escaped, "'", "\\'"), percent_encoded(value, "-._~"),
              percent_encoded(value, "-._~/")}) {
            if (quoted != value) add_form(quoted, true);
        }
        for (const std::string& line : split(value, "\r\n")) add_form(line, !line.starts_with("-----"));
        add_form(login, login.contains(':') || login.size() >= 20);  // A token may stand in for the user.
        add_form(split_once(login, ":").second, true);
    }
    std::ranges::stable_sort(forms_, std::greater(), [](const Form& form) { return form.text.size(); });
}

std::string Secrets::hide(std::string text) const {
    for (const Form& form : forms_) text = replace_all(text, form.text, "***");
    return text;
}

std::optional<std::string> Secrets::find_in(std::string_view data) const {
    for (const Form& form : forms_) {
        if (form.is_proof && !data.empty() &&
            memmem(data.data(), data.size(), form.text.data(), form.text.size()) != nullptr) {
            return form.variable;
        }
    }
    return std::nullopt;
}

}  // namespace relctl
