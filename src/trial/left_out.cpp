#include "trial/left_out.hpp"

#include <fmt/format.h>
#include <set>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "formats/zip/deflate.hpp"
#include "rules/trials.hpp"
#include "trial/packages.hpp"

namespace relctl {
namespace {

// Each word that stands in quotes in the wheel's Python code, or in a path there.
std::set<std::string> names_in_code(const ArtifactFacts& wheel) {
    std::set<std::string> names;
    const MappedFile file(wheel.path);
    for (const ZipEntry& entry : read_zip(file.bytes()).entries) {
        if (!entry.name.ends_with(".py")) continue;
        const Buffer code = unpack(entry);
        for (const std::string& word : split(as_text(code), "\"'/")) {
            if (word.contains('.') && is_word(word, "._-+")) names.insert(word);
        }
    }
    return names;
}

}  // namespace

void check_left_out(const Candidate& candidate, const Strings& sources, Findings& findings) {
    const ArtifactFacts& wheel = candidate.facts();
    std::set<std::string> shipped;
    for (const MemberFacts& member : wheel.members) shipped.insert(installed_path(member.name));
    Strings missing;
    for (const auto& [path, origin] : package_sources(wheel, sources)) {
        if (!path.contains('/')) continue;
        for (const std::string& source : sources) {
            if (source.starts_with(folder_of(origin) + "/") &&
                !shipped.contains(source.substr(origin.size() - path.size())))
                missing.push_back(source);
        }
    }
    if (missing.empty()) return;
    const std::set<std::string> named = names_in_code(wheel);
    // What a backend compiled is not known, so then any kernel in the wheel may have come from any source.
    const bool has_kernels = std::ranges::any_of(wheel.members, &MemberFacts::has_kernels);
    for (const std::string& source : missing) {
        const bool was_compiled =
            candidate.compiled ? std::ranges::binary_search(*candidate.compiled, source) : has_kernels;
        const bool is_named = named.contains(base_name(source)) && !source.ends_with(".py");
        if (!is_named &&
            (was_compiled || !matches_any({"*.cu", "*.cuh", "*.ptx", "*.cubin", "*.fatbin"}, source)))
            continue;
        findings.warning(
            rule::left_out, source,
            fmt::format("the wheel lacks {}, {}", source,
                        is_named ? "which its Python code names" : "and no core was compiled from it"),
            "if it is read at run time, list it as package data");
    }
}

}  // namespace relctl
