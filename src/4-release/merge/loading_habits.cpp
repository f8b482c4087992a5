#include "merge/loading_habits.hpp"

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// The strings in Python code that could be globs of libraries, with `*` for each field of an f-string.
Strings library_globs_in(std::string_view code) {
    Strings globs;
    for (std::string text :
         code.contains("glob") || code.contains("fnmatch") ? split(code, "\"'") : Strings()) {
        if (!text.contains('*') || !text.ends_with(".so") || !is_word(text, "._-*/{}")) continue;
        for (std::size_t open = 0; (open = text.find('{')) != std::string::npos;)
            text.replace(open, text.find('}', open) - open + 1, "*");
        globs.push_back(base_name(text));
    }
    return globs;
}

}  // namespace

void LoadingHabits::add(std::string_view code, const Loading& loading) {
    const auto mentions = [&](const Strings& words) {
        return std::ranges::any_of(words, [&](const std::string& word) { return code.contains(word); });
    };
    append(globs, library_globs_in(code));
    opens_paths |= loading.opens_libraries || loading.opens_modules;
    opens_any_file |= loading.opens_libraries &&
                      mentions({"iterdir(", "listdir(", "scandir(", "\"*\"", "'*'"}) &&
                      !mentions({".so", "startswith(", "endswith(", "suffix", "match("});
    spells_suffix |= mentions({"EXT_SUFFIX", "SOABI", "cpython-"});
    looks_for_modules |= mentions({"find_spec", "pkgutil"});
}

}  // namespace relctl
