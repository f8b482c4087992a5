#include "trial/packages.hpp"

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {

std::string module_name(const std::string& member) {
    const std::string path = installed_path(member);
    Strings parts = split(folder_of(path), "/");
    if (const std::string name = split_once(base_name(path), ".").first; name != "__init__")
        parts.push_back(name);
    const bool can_be_named =
        std::ranges::all_of(parts, [](const std::string& part) { return is_word(part, "_"); });
    return can_be_named && !path.starts_with('/') ? join(parts, ".") : "";
}

std::map<std::string, std::string> top_level_packages(const ArtifactFacts& wheel) {
    std::map<std::string, std::string> packages;
    for (const MemberFacts& member : wheel.members) {
        const std::string path = installed_path(member.name);
        const std::string name = module_name(member.name);
        const bool is_package = matches_any({"__init__.py", "__init__.*so"}, base_name(path));
        // Importing these would run a program.
        if (name.empty() || name == "setup" || name == "__main__") continue;
        if (is_package || (path.ends_with(".py") && !path.contains('/'))) packages[name] = path;
    }
    std::string outer = "?";
    for (auto each = packages.begin(); each != packages.end();) {
        const bool is_inner = each->first.starts_with(outer + ".");
        if (!is_inner) outer = each->first;
        each = is_inner ? packages.erase(each) : std::next(each);
    }
    return packages;
}

std::map<std::string, std::string> package_sources(const ArtifactFacts& wheel, const Strings& sources) {
    std::map<std::string, std::string> found;
    for (const auto& [name, path] : top_level_packages(wheel)) {
        for (const std::string& source : sources) {
            if (("/" + source).ends_with("/" + path) &&
                (!found.contains(path) || source.size() < found[path].size()))
                found[path] = source;
        }
    }
    return found;
}

}  // namespace relctl
