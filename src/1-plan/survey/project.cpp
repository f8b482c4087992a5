#include "survey/project.hpp"

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "sources/file_list.hpp"

namespace relctl {
namespace {

// A larger one is generated, and says nothing that a person chose.
constexpr std::uintmax_t largest_script = 1 << 20;

SurveyedProject::Texts texts_of(const fs::path& root, Strings files, bool keeps_comments = false) {
    std::ranges::stable_sort(files, {},
                             [](const std::string& file) { return std::ranges::count(file, '/'); });
    SurveyedProject::Texts texts;
    for (const std::string& file : files) {
        if (!fs::is_regular_file(root / file) || fs::file_size(root / file) > largest_script) continue;
        std::string& text = texts.emplace_back(file, "").second;
        for (const std::string& line : split_lines(read_text(root / file)))
            text += (keeps_comments ? line : split_once(line, "#").first) + "\n";
    }
    return texts;
}

}  // namespace

SurveyedProject::SurveyedProject(fs::path sources, std::string python_project)
    : root(std::move(sources)), folder(std::move(python_project)), python(read_pyproject(root / folder)) {
    const FileList all = list_sources(root);
    std::ranges::remove_copy_if(all.empty_submodules, std::back_inserter(empty_submodules),
                                is_beside_the_product);
    for (const std::string& file : all.files) {
        // The project itself may be one of a repository's examples.
        const std::string inner =
            !folder.empty() && file.starts_with(folder + "/") ? file.substr(folder.size() + 1) : file;
        if (!is_beside_the_product(inner) && !inner.starts_with("third_party/") &&
            !inner.starts_with("build/")) {
            files.push_back(file);
        } else if (file.ends_with(".cu")) {
            other_cuda_sources.push_back(file);
        }
    }
}

bool SurveyedProject::has(const std::string& file) const {
    return std::ranges::binary_search(files, normal_path(join_path(folder, file)));
}

std::string SurveyedProject::text_of(const std::string& file) const {
    return has(file) && fs::is_regular_file(root / folder / file) ? read_text(root / folder / file) : "";
}

SurveyedProject::Texts SurveyedProject::texts_named(const Strings& globs) const {
    Strings named = files;
    std::erase_if(named, [&](const std::string& file) { return !matches_any(globs, base_name(file)); });
    return texts_of(root, named);
}

SurveyedProject::Texts SurveyedProject::cmake_files() const {
    // Beside a setup.py that compiles by itself, they are for those who want the C++ library.
    const std::string setup = all_text(setup_files());
    const bool is_unused =
        python.backend == "mesonpy" || (has_match(R"(Extension\(|ext_modules)", setup) &&
                                        !has_match("(?i)cmake|skbuild|scikit.build", setup + python.backend));
    return is_unused ? Texts() : texts_named({"CMakeLists.txt", "*.cmake"});
}

SurveyedProject::Texts SurveyedProject::setup_files() const {
    const std::string prefix = folder.empty() ? "" : escape_glob(folder) + "/";
    Strings imported;
    for (const std::string& module : find_each(R"(^[ \t]*(?:from|import) +([\w.]+))", text_of("setup.py"))) {
        const std::string path = prefix + replace_all(module, ".", "/");
        imported.push_back(path + ".py");
        // The package itself is imported for its version, and the rest of it is no part of the build.
        if (!has_match(R"(name\s*=\s*["']\Q)" + module + R"(\E["'])",
                       text_of("setup.py") + text_of("pyproject.toml")))
            imported.push_back(path + "/*.py");
    }
    Strings scripts = files;
    std::erase_if(scripts, [&](const std::string& file) {
        const bool is_script = folder_of(file) == folder && file.ends_with(".py") && is_build_file(file);
        return !is_script && !matches_any(imported, file);
    });
    return texts_of(root, scripts);
}

std::string SurveyedProject::build_text() const {
    return all_text(
        joined(joined(setup_files(), cmake_files()), texts_named({"meson.build", "[Mm]akefile", "*.mk"})));
}

SurveyedProject::Texts SurveyedProject::ci_files() const {
    // Those of a large repository are not about a project that stands alone in one of its folders.
    Strings found = fs::is_directory(root / ".github") ? list_files(root / ".github") : Strings();
    std::erase_if(found,
                  [](const std::string& file) { return !matches_any({"*.yml", "*.yaml", "*.sh"}, file); });
    found = map_each(found, [](const std::string& file) { return ".github/" + file; });
    found.emplace_back(".gitlab-ci.yml");
    return texts_of(root, found, true);
}

bool SurveyedProject::has_cuda_sources() const {
    return std::ranges::any_of(files, [](const std::string& file) { return file.ends_with(".cu"); });
}

std::string all_text(const SurveyedProject::Texts& texts) {
    return join(map_each(texts, [](const auto& each) { return each.second; }), "\n");
}

// JSON's strings are YAML's too.
std::string yaml_text(const std::string& text) {
    // Other readers would take a number, or one of these words, for something else than text.
    const bool is_plain = is_word(text, "_./*-") && is_word(text.substr(0, 1), "_.") &&
                          !digits.contains(text[0]) &&
                          !std::ranges::contains(split("true false yes no on off null"), lower(text));
    return is_plain ? text : Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string yaml_list(const Strings& items) { return "[" + join(map_each(items, yaml_text)) + "]"; }

std::string yaml_mapping(const std::map<std::string, std::string>& values) {
    const auto entry = [](const auto& each) { return yaml_text(each.first) + ": " + yaml_text(each.second); };
    return "{" + join(map_each(values, entry)) + "}";
}

}  // namespace relctl
