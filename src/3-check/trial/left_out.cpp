#include <fmt/format.h>
#include <set>

#include "base/paths.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "packaging/mentions.hpp"
#include "rules/trials.hpp"
#include "trial/packages.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

// The wheel's code is read only if a module is missing.
std::set<std::string> imports_if_any(const Strings& missing, const ArtifactFacts& wheel) {
    return missing.empty() ? std::set<std::string>() : mentions_in_code(wheel.path).modules;
}

// Each member's path, also without its first folders: a link to a folder, under that folder's name, ships it
// at the link's path.
std::set<std::string> ends_of_paths(const ArtifactFacts& wheel) {
    std::set<std::string> paths;
    for (const MemberFacts& member : wheel.members) {
        const std::string path = installed_path(member.name);
        paths.insert(path);
        for (std::size_t at = path.find('/'); at < path.rfind('/'); at = path.find('/', at + 1))
            paths.insert(path.substr(at + 1));
    }
    return paths;
}

void check_modules(const ArtifactFacts& wheel, const Strings& sources, const std::set<std::string>& shipped,
                   Findings& findings) {
    Strings missing = modules_left_out(wheel, sources);
    std::erase_if(missing, [&](const std::string& source) { return shipped.contains(source); });
    const std::set<std::string> imported = imports_if_any(missing, wheel);
    std::set<std::string> told;  // Folders.
    for (const std::string& source : missing) {
        const bool is_init = base_name(source) == "__init__.py";
        if (is_beside_the_product(source) || told.contains(folder_of(source)) ||
            told.contains(folder_of(folder_of(source))) ||
            (!is_init && !imported.contains(fs::path(source).stem().string())))
            continue;
        if (is_init) told.insert(folder_of(source));
        findings.warning(rule::left_out, source,
                         fmt::format("the wheel lacks {}, {}", source,
                                     is_init ? "which makes its folder a package"
                                             : "which its Python code seems to import"),
                         "have the backend include it");
    }
}

bool is_native_source(const std::string& path) {
    return matches_any(
        {"*.c", "*.cc", "*.cpp", "*.cxx", "*.cu", "*.pyx", "*.h", "*.hh", "*.hpp", "*.cuh", "*.pxd"}, path);
}

// A build goes on without a source that a glob no longer finds, or an extension that is optional.
void check_sdist(const Candidate& candidate, const ArtifactFacts& sdist, const std::string& project,
                 const Strings& sources, Findings& findings) {
    std::set<std::string> packed;
    std::set<std::string> native_folders;
    for (const MemberFacts& member : sdist.members) {
        const std::string path =
            normal_path(join_path(project, split_once(normal_path(member.name), "/").second));
        packed.insert(path);
        if (is_native_source(path)) native_folders.insert(folder_of(path));
    }
    const bool has_kernels = std::ranges::any_of(candidate.facts().members, &MemberFacts::has_kernels);
    const bool wants_kernels = std::ranges::any_of(
        candidate.expected.cores, [](const CoreExpectation& core) { return !core.targets.empty(); });
    const Strings modules = modules_left_out(candidate.facts(), sources);
    const std::set<std::string> imported = imports_if_any(modules, candidate.facts());
    for (const std::string& source : sources) {
        if (packed.contains(source) ||
            matches_any({"*test*", "*bench*", "*example*", "*fuzz*"}, lower(source)))
            continue;
        const bool is_needed = (is_native_source(source) && native_folders.contains(folder_of(source))) ||
                               (source.ends_with(".cu") && wants_kernels && !has_kernels) ||
                               (std::ranges::binary_search(modules, source) &&
                                imported.contains(fs::path(source).stem().string()));
        if (!is_needed) continue;
        findings.error(rule::left_out, source,
                       fmt::format("the wheel was built from an sdist that lacks {}", source),
                       "list it in MANIFEST.in or the backend's settings; if no build needs it, waive "
                       "`left-out` for its path");
    }
}

}  // namespace

void check_left_out(const Candidate& candidate, Findings& findings) {
    const Strings& sources = candidate.sources;
    const ArtifactFacts& wheel = candidate.facts();
    if (candidate.sdist) check_sdist(candidate, *candidate.sdist, candidate.project, sources, findings);
    const std::set<std::string> shipped = ends_of_paths(wheel);
    if (findings.all.empty()) check_modules(wheel, sources, shipped, findings);
    std::set<std::string> shipped_names;
    for (const MemberFacts& member : wheel.members) shipped_names.insert(base_name(member.name));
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
    const Mentions mentions = mentions_in_code(wheel.path);
    // What a backend compiled is not known, so then any kernel in the wheel may have come from any source.
    const bool has_kernels = std::ranges::any_of(wheel.members, &MemberFacts::has_kernels);
    for (const std::string& source : missing) {
        const bool was_compiled =
            candidate.compiled ? std::ranges::binary_search(*candidate.compiled, source) : has_kernels;
        const bool is_named = mentions.files.contains(base_name(source)) && !source.ends_with(".py");
        if (!is_named &&
            (was_compiled || !matches_any({"*.cu", "*.cuh", "*.ptx", "*.cubin", "*.fatbin"}, source)))
            continue;
        const bool is_opened = is_named && mentions.opened_files.contains(base_name(source)) &&
                               !is_beside_the_product(source) && !shipped_names.contains(base_name(source));
        findings.add(error_if(is_opened), rule::left_out, source,
                     fmt::format("the wheel lacks {}, {}", source,
                                 is_opened  ? "which its Python code opens"
                                 : is_named ? "whose name appears in its Python code"
                                            : "and no core was compiled from it"),
                     "if it is read at run time, list it as package data");
    }
}

}  // namespace relctl
