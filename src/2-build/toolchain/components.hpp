#pragma once

#include "base/files.hpp"
#include "base/json.hpp"

namespace relctl {

// A package whose code may get into a wheel.
struct Component {
    std::string name;
    std::string version;
    std::string license;
    std::string purl;
    Strings libraries;            // The names of its shared and static libraries.
    std::vector<fs::path> texts;  // Of its licence.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Component, name, version, license, purl, libraries)

// Of a conda prefix that was just made, since the texts lie in micromamba's cache.
std::vector<Component> components_of_prefix(const fs::path& prefix);

// Of a folder that wheels were installed into.
std::vector<Component> components_of_site(const fs::path& folder);

// From what containers/describe-library.sh left in the folder. Nothing if no package has that library.
std::optional<Component> described_component(const fs::path& folder);

// A builder keeps those that have libraries, with copies of their texts.
void save_components(const std::vector<Component>& components, const fs::path& folder);
std::vector<Component> load_components(const fs::path& folder);

}  // namespace relctl
