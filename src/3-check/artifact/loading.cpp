#include "artifact/loading.hpp"

#include <set>

namespace relctl {
namespace {

constexpr std::size_t most_words = 512;
constexpr std::string_view word_separators = " /\\.,:-_*{}()'\"";

// Outside comments.
bool is_in_code(std::string_view code, std::string_view word) {
    for (std::size_t at = 0; (at = search(code, word, at)) != std::string::npos; at = code.find('\n', at)) {
        const std::size_t start = code.rfind('\n', at) + 1;
        const std::string_view before = code.substr(start, std::min<std::size_t>(at - start, 200));
        if (!trim(before).starts_with('#') && !before.contains(" # ")) return true;
        if (code.find('\n', at) == std::string::npos) break;
    }
    return false;
}

bool mentions(std::string_view code, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return is_in_code(code, word); });
}

// A folder whose name is computed counts as a search.
DllLoader dll_loader_in(std::string_view code) {
    std::set<std::size_t> words;
    for (const std::string& line : split_lines(code)) {
        const std::size_t first = line.find_first_of("'\"");
        if (first == std::string::npos || words.size() > most_words || trim(line).starts_with('#')) continue;
        for (const std::string& word :
             split(lower(line.substr(first, line.find_last_of("'\"") - first)), word_separators)) {
            if (words.size() <= most_words) words.insert(SymbolSet::hash_of(word));
        }
    }
    return {.words = SymbolSet({words.begin(), words.end()}),
            .searches = words.size() > most_words ||
                        mentions(code, {"glob(", "walk(", "listdir(", "iterdir(", "scandir(", "cu{", "cu%"})};
}

}  // namespace

bool DllLoader::may_name(const std::string& path) const {
    return searches || std::ranges::all_of(split(lower(path), word_separators),
                                           [&](const std::string& word) { return words.contains(word); });
}

Loading loading_in(std::string_view code, bool is_for_windows) {
    Loading loading{
        .opens_libraries = mentions(
            code, {"CDLL", "LoadLibrary", "load_library", "dlopen", "dynamic_lib", "LD_LIBRARY_PATH"}),
        .shares_symbols = mentions(code, {"RTLD_GLOBAL", "setdlopenflags"}),
        .opens_modules = mentions(code, {"spec_from_file_location", "ExtensionFileLoader", "load_dynamic"})};
    if (is_for_windows &&
        (loading.opens_libraries || mentions(code, {"add_dll_directory", "DllDirectory", "WinDLL"})))
        loading.dll_loader = std::make_shared<const DllLoader>(dll_loader_in(code));
    return loading;
}

}  // namespace relctl
