#include "survey/cibuildwheel.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "packaging/pythons.hpp"

namespace relctl {
namespace {

// Most options take a list, or one string of words.
Strings items_of(const Json& value) {
    if (value.is_string()) return {value.get<std::string>()};
    Strings items;
    for (const Json& item : value.is_array() ? value : Json::array()) {
        if (item.is_string()) items.push_back(item.get<std::string>());
    }
    return items;
}

Strings words_of(const Json& value) { return split(join(items_of(value), " ")); }

// "cp3{11,12}-*" stands for two selectors.
Strings expand_braces(const std::string& selector, int depth = 0) {
    const auto [before, rest] = split_once(selector, "{");
    if (!rest.contains('}') || depth == 3) return {selector};
    const auto [choices, after] = split_once(rest, "}");
    Strings all;
    for (const std::string& choice : split(choices.substr(0, 100), ","))
        append(all, expand_braces(before + choice + after, depth + 1));
    return all;
}

Strings pythons_matching(const Json& selectors, const Strings& pythons) {
    Strings globs;
    for (const std::string& selector : words_of(selectors)) append(globs, expand_braces(selector));
    Strings matching = pythons;
    std::erase_if(matching, [&](const std::string& python) {
        return !matches_any(globs, abi_tag(python) + "-manylinux_x86_64");
    });
    return matching;
}

// A value that a shell would have to work out is left to the reader.
std::map<std::string, std::string> settings_of(const Json& value, const std::string& option, Strings& notes) {
    std::map<std::string, std::string> settings;
    if (value.is_object()) {
        for (const auto& [name, each] : value.items())
            settings[name] = each.is_string() || each.is_array() ? join(items_of(each), ";") : each.dump();
    } else if (join(items_of(value)).find_first_of("\"'") != std::string::npos) {
        notes.push_back(fmt::format("cibuildwheel's `{}` has quotes, and was not copied.", option));
    } else {
        for (const std::string& word : words_of(value)) settings.insert(split_once(word, "="));
    }
    std::erase_if(settings, [&](const auto& setting) {
        const bool is_computed = setting.second.find_first_of("$`{") != std::string::npos;
        if (is_computed)
            notes.push_back(fmt::format("cibuildwheel computes {}: export it in `setup` if it is needed.",
                                        setting.first));
        return is_computed;
    });
    return settings;
}

}  // namespace

Cibuildwheel read_cibuildwheel(const Pyproject& project, const Strings& pythons) {
    Json options = project.tools.is_object() ? project.tools.value("cibuildwheel", Json()) : Json();
    if (!options.is_object()) return {};
    if (const Json on_linux = options.value("linux", Json()); on_linux.is_object()) options.update(on_linux);
    Cibuildwheel read{.skipped_pythons = pythons_matching(options["skip"], pythons),
                      .machines = words_of(options["archs"]),
                      .pass_env = words_of(options["environment-pass"]),
                      .test_requires = options["test-requires"].is_array()
                                           ? items_of(options["test-requires"])
                                           : words_of(options["test-requires"])};
    if (std::ranges::any_of(read.test_requires,
                            [](const std::string& each) { return each.starts_with('-'); })) {
        read.test_requires.clear();
        read.notes.emplace_back(
            "cibuildwheel's `test-requires` has options for pip, and was not copied: see `test.requires`.");
    }
    if (Strings built = pythons_matching(options["build"], pythons); !built.empty() && built != pythons)
        read.pythons = std::move(built);
    std::erase_if(read.machines,
                  [](const std::string& name) { return name != "x86_64" && name != "aarch64"; });
    read.env = settings_of(options["environment"], "environment", read.notes);
    read.config_settings = settings_of(options["config-settings"], "config-settings", read.notes);
    if (const Strings commands = items_of(options["test-command"]); !commands.empty())
        read.test_command = join(commands, " && ");
    read.before_all = join(items_of(options.value("before-all", Json())), "\n");
    const std::map<std::string, std::string> counterparts{{"before-all", "`packages` or `setup`"},
                                                          {"before-build", "`pip` or `setup`"},
                                                          {"manylinux-x86_64-image", "`image`"},
                                                          {"overrides", "`override` in `matrix`"},
                                                          {"repair-wheel-command", "`external` and `vendor`"},
                                                          {"test-extras", "`test.requires`"},
                                                          {"test-groups", "`test.requires`"},
                                                          {"test-sources", "`{project}` in `test.command`"}};
    for (const auto& [option, keys] : counterparts) {
        if (options.contains(option))
            read.notes.push_back(fmt::format("cibuildwheel's `{}` was not copied: see {}.", option, keys));
    }
    return read;
}

}  // namespace relctl
