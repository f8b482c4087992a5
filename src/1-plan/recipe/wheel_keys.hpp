#pragma once

#include "recipe/types.hpp"

namespace relctl {

enum class Split : std::uint8_t { none, suffix, local, variant };

struct LoaderSettings {
    std::string path;  // In the wheel.
    std::string variable;
    bool ships_sources = false;
};

// Of the sdist or the pure wheel, which hold no core.
struct PlainFileSettings {
    Environment env;
    Strings pip;
    std::optional<std::string> index;

    [[nodiscard]] bool has_own_build() const { return !env.empty() || !pip.empty(); }
};

struct WheelSettings {
    std::string project;  // The folder with pyproject.toml, within the sources.
    Strings pythons;
    std::optional<std::string> abi3;  // The oldest Python that an abi3 wheel serves.
    std::optional<Split> split;       // Nothing to split where cells must be told apart.
    Strings merge;                    // The axes that one wheel holds.
    std::optional<YamlNode> label;    // Each cell fills in its placeholders.
    std::optional<std::string> pypi;  // Selects the cores whose wheels also go to PyPI, under the plain name.
    std::optional<std::string> cores_in;  // Where the backend expects to find the cores.
    Strings drop_requires;
    Environment config_settings;
    Environment env;
    PassedVariables passed;
    Strings packages;
    Strings external;
    std::optional<PlainFileSettings> sdist;
    std::optional<PlainFileSettings> pure;
    bool keeps_case = false;
    std::optional<int> timeout_seconds;
    std::optional<LoaderSettings> loader;
};

// The keys under `wheel`.
const KeyTable<WheelSettings>& wheel_keys();

}  // namespace relctl
