#pragma once

#include "recipe/core.hpp"

namespace relctl {

// The keys of a core. The reader, the cache keys and a core's record all come from this one table, so
// a key cannot be added without saying what it changes.

enum class AppliesTo : std::uint8_t { all, compiled, command };

// Each level also changes those after it.
enum class Affects : std::uint8_t {
    environment,  // Every step of the build.
    build,        // What a command does, or the commands that relctl runs.
    folder,       // Only how the results are laid out in the core's folder.
    nothing       // In the core's folder, that is. It may change the wheel, or how long a build takes.
};

struct Key {
    const char* name;
    AppliesTo applies_to;
    Affects affects;
    Json (*value)(const CorePlan&);  // As it is recorded. Null for a key that affects nothing.
    bool needs_cuda = false;
};

const std::vector<Key>& core_key_table();

Strings key_names(const std::function<bool(const Key&)>& wanted = {});

// The core's values of the keys down to that level. Those at their default are left out, so that a key
// added by a later relctl does not make stored cores look stale.
Json settings_of(const CorePlan& core, Affects level = Affects::folder);

}  // namespace relctl
