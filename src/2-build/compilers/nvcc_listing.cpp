#include "compilers/nvcc_listing.hpp"

#include <mutex>
#include <wordexp.h>

#include "base/paths.hpp"

namespace relctl {
namespace {

NvccListing::Tool tool_of(const std::string& line) {
    using enum NvccListing::Tool;
    if (line.starts_with("--")) return line.starts_with("-- Filter Dependencies -- > ") ? dependencies : nvcc;
    static const std::map<std::string, NvccListing::Tool> tools{
        {"cudafe++", front_end}, {"cicc", cicc}, {"ptxas", ptxas}, {"fatbinary", fatbinary}, {"rm", remove}};
    const auto known = tools.find(base_name(trim(split_once(line, " ").first, "\"")));
    if (known != tools.end()) return known->second;
    return line.contains(" -E -x c") ? preprocessor : other;
}

}  // namespace

std::string NvccListing::Line::arch() const {
    return split_once(split_once(text, tool == Tool::cicc ? " -arch " : " -arch=").second, " ").first;
}

// --image3=kind=elf,sm=90,file=... and, from an older nvcc, --image=profile=sm_90,file=...
Strings NvccListing::Line::targets() const {
    static const std::map<std::string, std::string> kinds{{"--image3=kind=elf,sm=", "sm_"},
                                                          {"--image3=kind=ptx,sm=", "compute_"},
                                                          {"--image3=kind=nvvm,sm=", "lto_"},
                                                          {"--image=profile=", ""}};
    Strings names;
    for (const std::string& word : split(text, " \"")) {
        for (const auto& [start, kind] : kinds) {
            if (word.starts_with(start))
                names.push_back(kind + split_once(word.substr(start.size()), ",").first);
        }
    }
    return names;
}

NvccListing NvccListing::parse(const std::string& printed) {
    NvccListing listing;
    for (std::string line : split_lines(printed)) {
        if (!line.starts_with("#$ ")) {
            // The dry run is given a --threads of its own.
            if (!line.contains("redefinition for option 'threads'")) listing.warnings += line + "\n";
            continue;
        }
        line.erase(0, 3);
        if (const auto [variable, value] = split_once(line, "="); is_word(variable, "_")) {
            listing.variables[variable] = value;
            continue;
        }
        listing.lines.push_back({.tool = tool_of(line), .text = line});
    }
    return listing;
}

std::optional<Strings> shell_words(const std::string& text) {
    if (text.find_first_of("$`*?") != std::string::npos || text.contains(" ~")) return std::nullopt;
    static std::mutex mutex;  // wordexp() is not safe in threads.
    const std::scoped_lock lock(mutex);
    wordexp_t expansion{};
    if (wordexp(replace_all(text, "\n", " ").c_str(), &expansion, WRDE_NOCMD) != 0) return std::nullopt;
    Strings words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
    wordfree(&expansion);
    return words;
}

}  // namespace relctl
