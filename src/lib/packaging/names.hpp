#pragma once

#include <optional>

#include "base/text.hpp"

namespace relctl {

bool is_project_name(std::string_view name);
// As in a file name: "My.Project" becomes "my_project".
std::string escaped_name(std::string_view name);

// The normal form of a PEP 440 version, or nothing if the text is not one.
std::optional<std::string> normal_version(std::string_view text);

struct WheelName {
    std::string project;
    std::string version;
    std::string build;
    Strings pythons;
    Strings abis;
    Strings platforms;
    std::string variant;  // The label of a wheel variant, as in PEP 825.

    static WheelName parse(std::string_view file_name);  // Throws Malformed.
    static std::optional<WheelName> try_parse(std::string_view file_name);
    [[nodiscard]] std::string file_name() const;
    [[nodiscard]] std::string dist_info() const { return project + "-" + version + ".dist-info"; }
    [[nodiscard]] Strings tags() const;  // Every python-abi-platform that the name stands for.
};

// Where a member lands: relative to site-packages, or absolute, from the environment's prefix. No
// fixed path leads from the one to the other.
std::string installed_path(const std::string& member);

}  // namespace relctl
