#pragma once

#include "recipe/core_template.hpp"
#include "recipe/recipe.hpp"

namespace relctl {

// The name of the core of a recipe that has no `cores`.
constexpr const char* only_core = "main";

// A recipe while it is being planned. The YAML is kept so that a message can point into it.
struct RecipeFile {
    Recipe recipe;
    std::vector<CoreTemplate> cores;
    YamlNode root;

    [[nodiscard]] const CoreTemplate& core(const std::string& name) const {
        return *std::ranges::find(cores, name, &CoreTemplate::tag);
    }
};

// Problems go to `reader`. Only a file that cannot be parsed, or has another version, throws.
RecipeFile read_recipe(const fs::path& file, Reader& reader);

// Its JSON Schema.
Json recipe_schema();

}  // namespace relctl
