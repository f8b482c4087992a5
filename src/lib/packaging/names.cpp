#include "packaging/names.hpp"

#include <fmt/format.h>
#include <regex>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

std::string number(const std::string& text) {
    const std::size_t first = text.find_first_not_of('0');
    return first == std::string::npos ? "0" : text.substr(first);
}

std::string dotted(const std::string& text) {
    return join(
        map_each(split(text, ".-_"),
                 [](const std::string& part) { return consists_of(part, digits) ? number(part) : part; }),
        ".");
}

}  // namespace

bool is_project_name(std::string_view name) { return is_word(name, "._-") && trim(name, "._-") == name; }

std::string escaped_name(std::string_view name) { return join(split(lower(name), "._-"), "_"); }

std::optional<std::string> normal_version(std::string_view text) {
    static const std::regex form(R"(v?(?:(\d+)!)?(\d+(?:\.\d+)*))"
                                 R"((?:[-_.]?(alpha|beta|preview|pre|rc|a|b|c)[-_.]?(\d*))?)"
                                 R"((-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?)"
                                 R"(([-_.]?dev[-_.]?(\d*))?)"
                                 R"((?:\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?)");
    const std::string lowered = lower(trim(text));
    std::smatch part;
    // std::regex recurses for each character, so the length must be bounded.
    if (lowered.size() > 200 || !std::regex_match(lowered, part, form)) return std::nullopt;
    std::string version = (number(part[1]) == "0" ? "" : number(part[1]) + "!") + dotted(part[2]);
    if (const std::string phase = part[3]; !phase.empty()) {
        version += (phase[0] == 'a' || phase[0] == 'b' ? phase.substr(0, 1) : "rc") + number(part[4]);
    }
    if (part[5].matched) version += ".post" + number(part[6].str() + part[7].str());
    if (part[8].matched) version += ".dev" + number(part[9]);
    if (part[10].matched) version += "+" + dotted(part[10]);
    return version;
}

WheelName WheelName::parse(std::string_view file_name) {
    Strings parts =
        file_name.ends_with(".whl") ? split(file_name.substr(0, file_name.size() - 4), "-") : Strings();
    if (parts.size() < 5 || parts.size() > 7 || join(parts, "-") + ".whl" != file_name) {
        throw Malformed("the name is not of the form name-version-python-abi-platform.whl");
    }
    // Of the third parts, only a build tag starts with a digit.
    std::string variant;
    if (parts.size() == 7 || (parts.size() == 6 && !digits.contains(parts[2][0]))) {
        variant = parts.back();
        parts.pop_back();
        if (!is_word(variant, "._") || lower(variant) != variant)
            throw Malformed(fmt::format("`{}` is not the label of a variant", variant));
    }
    const auto tags_at = [&](std::size_t from_end) {
        const std::string& tags = parts[parts.size() - from_end];
        if (!is_word(tags, "._") || join(split(tags, "."), ".") != tags) {
            throw Malformed(fmt::format("`{}` is not a tag", tags));
        }
        return split(lower(tags), ".");  // As installers read them.
    };
    WheelName name{.project = parts[0],
                   .version = parts[1],
                   .build = parts.size() == 6 ? parts[2] : "",
                   .pythons = tags_at(3),
                   .abis = tags_at(2),
                   .platforms = tags_at(1),
                   .variant = variant};
    if (!is_project_name(name.project)) {
        throw Malformed(fmt::format("`{}` is not a project name", name.project));
    }
    for (const std::string& python : name.pythons) {
        if (digits.contains(python[0])) throw Malformed(fmt::format("`{}` is not a tag", python));
    }
    if (!normal_version(name.version)) throw Malformed(fmt::format("`{}` is not a version", name.version));
    if (!name.build.empty() && !digits.contains(name.build.substr(0, 1))) {
        throw Malformed(fmt::format("the build tag `{}` does not start with a digit", name.build));
    }
    return name;
}

std::optional<WheelName> WheelName::try_parse(std::string_view file_name) {
    try {
        return parse(file_name);
    } catch (const Malformed&) {
        return std::nullopt;
    }
}

std::string WheelName::file_name() const {
    return fmt::format("{}-{}{}-{}-{}-{}{}.whl", project, version, build.empty() ? "" : "-" + build,
                       join(pythons, "."), join(abis, "."), join(platforms, "."),
                       variant.empty() ? "" : "-" + variant);
}

Strings WheelName::tags() const {
    Strings all;
    for (const std::string& python : pythons) {
        for (const std::string& abi : abis) {
            for (const std::string& platform : platforms) {
                all.push_back(fmt::format("{}-{}-{}", python, abi, platform));
            }
        }
    }
    return all;
}

std::string installed_path(const std::string& member) {
    const auto [top, rest] = split_once(member, "/");
    if (!top.ends_with(".data") || rest.empty()) return member;
    const auto [scheme, inner] = split_once(rest, "/");
    if (scheme == "purelib" || scheme == "platlib") return inner;
    return (scheme == "scripts" ? "/bin/" : scheme == "headers" ? "/include/" : "/") + inner;
}

}  // namespace relctl
