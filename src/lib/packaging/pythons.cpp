#include "packaging/pythons.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace relctl {

std::string parse_python(const std::string& text) {
    const Version release = python_release(text.starts_with("cp3") ? "3." + text.substr(3) : text);
    const bool has_threads = is_free_threaded(text);
    if (release.parts.size() != 2 || release.part(0) != 3 || release.part(1) < 8)
        throw Malformed(fmt::format("`{}` is not a version of Python from 3.8 on, such as 3.12", text));
    if (has_threads && release.part(1) < 13)
        throw Malformed(fmt::format("there is no Python {}: free-threaded builds start at 3.13t", text));
    return release.text() + (has_threads ? "t" : "");
}

bool is_free_threaded(std::string_view python) { return python.ends_with('t'); }

Version python_release(std::string_view python) {
    if (is_free_threaded(python)) python.remove_suffix(1);
    return Version::parse(python).value_or(Version{});
}

std::string python_tag(const std::string& python) {
    return "cp" + replace_all(python_release(python).text(), ".", "");
}

std::string abi_tag(const std::string& python) { return "cp" + replace_all(python, ".", ""); }

bool allows_python(std::string_view specifiers, std::string_view python) {
    return allows_release(specifiers, python_release(python));
}

bool allows_release(std::string_view specifiers, const Version& release) {
    return std::ranges::all_of(split(specifiers, ","), [&](const std::string& text) {
        std::string clause(trim(text));
        if (clause.starts_with("~=") && split(clause, ".").size() > 2) clause.replace(0, 2, "==");
        // 3.9.1 is above 3.9, and is not 3.9.
        if (clause.starts_with("~=")) clause.replace(0, 2, ">=");
        if (clause.starts_with('>') && !clause.starts_with(">=")) clause.insert(1, "=");
        if (clause.starts_with("!=") && !clause.ends_with('*')) return true;
        if (clause.starts_with('<') && clause[1] != '=' && clause.ends_with(".0"))
            clause.resize(clause.size() - 2);
        try {
            return VersionRange::parse(clause).holds_for(release) != false;
        } catch (const Malformed&) {
            return true;  // Such as a bound at a release candidate. Installers have the last word.
        }
    });
}

std::optional<std::string> oldest_python_of(const WheelName& name) {
    std::optional<std::string> oldest;
    for (const std::string& tag : name.pythons) {
        if (!tag.starts_with("cp3") || tag.size() == 3 || !consists_of(tag.substr(3), digits)) continue;
        const std::string python =
            "3." + tag.substr(3) + (std::ranges::contains(name.abis, tag + "t") ? "t" : "");
        if (!oldest || python_release(python) < python_release(*oldest)) oldest = python;
    }
    return oldest;
}

WheelName with_tags_of_all(std::vector<WheelName> names) {
    std::ranges::stable_sort(names, {}, [](const WheelName& name) {
        return std::pair(python_release(oldest_python_of(name).value_or("")), name.abis);
    });
    WheelName all = names.at(0);
    if (all.abis == Strings{"abi3"}) return all;
    for (const WheelName& name : names) {
        if (!std::ranges::contains(all.pythons, name.pythons.at(0))) all.pythons.push_back(name.pythons[0]);
        if (!std::ranges::contains(all.abis, name.abis.at(0))) all.abis.push_back(name.abis[0]);
    }
    return all;
}

bool installs_under(const WheelName& name, std::string_view specifiers, const std::string& python) {
    const bool has_tag =
        name.abis[0] == "abi3"
            ? !is_free_threaded(python) &&
                  python_release(python) >= python_release(oldest_python_of(name).value_or("3.2"))
            : std::ranges::any_of(name.pythons, [&](const std::string& tag) {
                  return tag.starts_with("py3") || tag == python_tag(python);
              });
    return has_tag && allows_python(specifiers, python);
}

}  // namespace relctl
