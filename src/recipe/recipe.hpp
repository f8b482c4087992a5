#pragma once

#include "base/process.hpp"
#include "config/reader.hpp"
#include "policy/expectations.hpp"

namespace relctl {

// A recipe as it was written. docs/recipe.md describes each key.

constexpr int recipe_version = 1;

// For the passed variables of which the recipe says so, whether each is a secret.
using Secrecy = std::map<std::string, bool>;

struct Support {
    std::optional<std::vector<Gpu>> gpus;
    std::optional<int> driver;
};

struct CoreRecipe {
    YamlNode name;
    YamlNode keys;  // Its own, over the defaults. Placeholders are still in place.
    Strings own_keys;
};

enum class Split : std::uint8_t { none, suffix, local };

struct LoaderSettings {
    std::string path;  // In the wheel. Empty for no loader.
    std::string variable;
    bool ships_sources = false;
};

struct WheelSettings {
    std::string project;  // The folder with pyproject.toml, within the sources.
    Strings pythons;
    std::string abi3;  // The oldest Python that an abi3 wheel serves.
    Split split = Split::none;
    std::optional<std::string> cores_in;  // Where the backend expects to find the cores.
    Strings drop_requires;
    Environment config_settings;
    Environment env;
    Strings pass_env;
    Secrecy secrecy;
    Strings packages;
    Strings external;
    bool sdist = false;
    bool pure = false;
    int timeout_seconds = 0;
    LoaderSettings loader;
};

struct Recipe {
    fs::path file;
    std::string digest;
    fs::path source;
    YamlNode root;
    CudaTables tables;
    Platform policy;
    Index index = Index::pypi;
    Support support;
    Strings machines;
    std::vector<CoreRecipe> cores;
    std::optional<std::uint64_t> core_limit;
    std::optional<std::uint64_t> wheel_limit;
    std::vector<Denial> denials;
    std::vector<Waiver> waivers;
    std::map<std::string, Version> ceilings;
    WheelSettings wheel;
    Strings smoke;  // An argument list.
    int smoke_timeout_seconds = 0;
};

// Problems go to `reader`. Only a file that cannot be parsed, or has another version, throws.
Recipe read_recipe(const fs::path& file, Reader& reader);

}  // namespace relctl
