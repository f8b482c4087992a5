#include "trial/packages.hpp"

#include <set>

#include "artifact/modules.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// Each as the path of a Python file, also where it is compiled.
std::set<std::string> shipped_modules(const ArtifactFacts& wheel) {
    std::set<std::string> shipped;
    for (const MemberFacts& member : wheel.members) {
        const std::string path = installed_path(member.name);
        if (path.ends_with(".py") || module_file(path))
            shipped.insert(join_path(folder_of(path), split_once(base_name(path), ".").first + ".py"));
    }
    return shipped;
}

// The folder, such as "src/", under which most of them have their sources.
std::optional<std::string> root_of(const std::set<std::string>& shipped, const Strings& sources) {
    std::map<std::string, int> roots;
    for (const std::string& source : sources) {
        for (std::string rest = source.ends_with(".py") ? source : ""; !rest.empty();
             rest = split_once(rest, "/").second) {
            if (shipped.contains(rest)) ++roots[source.substr(0, source.size() - rest.size())];
        }
    }
    if (roots.empty()) return std::nullopt;
    return std::ranges::max_element(roots, {}, [](const auto& each) { return each.second; })->first;
}

}  // namespace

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

std::map<std::string, std::string> commands_of(const ArtifactFacts& wheel) {
    std::map<std::string, std::string> commands;
    const MemberFacts* file = wheel.member(wheel.dist_infos().at(0) + "/entry_points.txt");
    bool is_script = false;
    for (const std::string& line : split_lines(file != nullptr ? file->text.value_or("") : "")) {
        const auto [name, target] = split_once(trim(line), "=");
        if (name.starts_with('['))
            is_script = name.starts_with("[console_scripts]") || name.starts_with("[gui_scripts]");
        if (is_script && is_word(trim(name), "._-") && is_word(target, "._: "))
            commands.emplace(trim(name), target);
    }
    return commands;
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

Strings modules_left_out(const ArtifactFacts& wheel, const Strings& sources) {
    const std::set<std::string> shipped = shipped_modules(wheel);
    const std::optional<std::string> root = root_of(shipped, sources);
    if (!root) return {};
    std::set<std::string> tops;
    for (const std::string& path : shipped) tops.insert(split_once(path, "/").first);
    Strings missing;
    std::ranges::copy_if(sources, std::back_inserter(missing), [&](const std::string& source) {
        if (!source.starts_with(*root) || !source.ends_with(".py")) return false;
        const std::string path = source.substr(root->size());
        // At the top of a project lie setup.py and its like.
        return !shipped.contains(path) && source.contains('/') &&
               (!path.contains('/') || tops.contains(split_once(path, "/").first));
    });
    return missing;
}

std::optional<std::string> source_of_module(const ArtifactFacts& wheel, const Strings& sources,
                                            const std::string& module) {
    if (module.empty() || sources.empty()) return std::nullopt;
    const std::string stem =
        root_of(shipped_modules(wheel), sources).value_or("") + replace_all(module, ".", "/");
    const std::string* found = find_first(sources, [&](const std::string& source) {
        return source == stem + ".py" || (source.starts_with(stem + "/") && source.ends_with(".py"));
    });
    return found != nullptr ? std::optional(*found) : std::nullopt;
}

}  // namespace relctl
