#pragma once

#include <string>
#include <string_view>

#include "base/version.hpp"
#include "packaging/names.hpp"

namespace relctl {

// A Python is named as people write it: "3.12", or "3.14t" for the free-threaded build.

constexpr const char* default_python = "3.12";

// Also takes "cp312". Throws Malformed.
std::string parse_python(const std::string& text);

bool is_free_threaded(std::string_view python);
Version python_release(std::string_view python);
std::string python_tag(const std::string& python);  // "cp314"
std::string abi_tag(const std::string& python);     // "cp314t"

// Whether a `requires-python` allows some patch release of it.
bool allows_python(std::string_view specifiers, std::string_view python);

// The same for any package: whether ">=2.4,<2.9" allows some 2.8.x.
bool allows_release(std::string_view specifiers, const Version& release);

// Of the CPythons that such tags allow, the oldest. Nothing where they name none.
std::optional<std::string> oldest_python_of(const WheelName& name);

// The name of one wheel that stands for all of these, which differ only in their Pythons.
WheelName with_tags_of_all(std::vector<WheelName> names);

// For a wheel whose ABI tag is `abi3` or `none`: whether its tags and its `requires-python` allow that
// Python.
bool installs_under(const WheelName& name, std::string_view specifiers, const std::string& python);

}  // namespace relctl
