#pragma once

#include "artifact/facts.hpp"

namespace relctl {

// How a package finds its own files, by the words in its Python code. A stub cannot hide from all of these.
struct LoadingHabits {
    Strings globs;  // Of the names of libraries.
    bool opens_paths = false;
    bool opens_any_file = false;     // Of a folder that it lists.
    bool spells_suffix = false;      // It works out the name of its Python's module.
    bool looks_for_modules = false;  // Without importing them.

    void add(std::string_view code, const Loading& loading);
};

}  // namespace relctl
