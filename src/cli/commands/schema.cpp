#include "commands/all.hpp"
#include "recipe/recipe_file.hpp"

namespace relctl {

Subcommand schema_command() {
    return {.name = "schema",
            .summary = "Print the recipe's JSON Schema, for editors",
            .example = ">.relctl/schema.json",
            .run = [] {
                return Report{.text = to_text(recipe_schema()), .json = {{"recipe_schema", recipe_schema()}}};
            }};
}

}  // namespace relctl
