#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "sources/file_list.hpp"
#include "sources/git.hpp"
#include "survey/drafts.hpp"

namespace relctl {
namespace {

constexpr std::size_t deepest_project = 3;

std::string settings_in(const fs::path& folder) {
    std::string text;
    for (const char* name : {"pyproject.toml", "setup.py", "setup.cfg", "CMakeLists.txt"})
        text += fs::is_regular_file(folder / name) ? read_text(folder / name) + "\n" : "";
    return text;
}

// A pyproject.toml may hold nothing but the settings of linters.
bool is_package(const fs::path& folder) {
    return fs::exists(folder / "setup.py") ||
           (fs::exists(folder / "pyproject.toml") &&
            has_match(R"(^(?:\xef\xbb\xbf)?\s*\[(?:project|build-system|tool\.poetry|metadata)\b)",
                      settings_in(folder)));
}

// Empty if there is none.
std::string package_below(const fs::path& root) {
    const FileList all = list_sources(root);
    Strings folders;
    for (const std::string& file : all.files) {
        if (!matches_any({"pyproject.toml", "setup.py"}, base_name(file))) continue;
        const std::string folder = folder_of(file);
        const bool is_foreign =
            has_match("(?i)(?:^|/)(?:third_?party|3rdparty|vendor|extern(?:al)?|deps)(?:/|$)", folder) ||
            std::ranges::any_of(all.repositories,
                                [&](const std::string& each) { return file.starts_with(each + "/"); });
        if (!folder.empty() && !is_foreign && split(folder, "/").size() <= deepest_project &&
            !is_beside_the_product(file) && is_package(root / folder))
            folders.push_back(folder);
    }
    sort_unique(folders);
    Strings with_cuda = folders;
    std::erase_if(with_cuda, [&](const std::string& folder) {
        return !has_match(R"((?i)cuda\w*["']?\s*=\s*["']?(?:on|true|1)\b|CUDAExtension|LANGUAGES[^)]*CUDA)",
                          settings_in(root / folder));
    });
    if (with_cuda.size() == 1) return with_cuda[0];
    if (folders.size() < 2) return folders.empty() ? "" : folders[0];
    throw Error(Exit::usage,
                fmt::format("{} holds several Python projects: {}", root.string(), join_some(folders, 6)),
                "run this in the folder of the one to release");
}

bool reads_above(const fs::path& folder) {
    const std::string settings = settings_in(folder);
    // Such a backend runs CMake, whose project must then be further up.
    const bool lacks_cmake_lists = settings.contains("scikit_build_core") &&
                                   !settings.contains("source-dir") && !fs::exists(folder / "CMakeLists.txt");
    return lacks_cmake_lists ||
           has_match(
               R"(^[^#\n]*(?:["'/ (=]\.\.["'/ )]|__file__.*\.parent(?:\.parent|s\[1)|dirname\((?:os\.path\.)?dirname\(.*__file__))",
               settings) ||
           std::ranges::any_of(list_sources(folder).files, [&](const std::string& file) {
               return fs::is_symlink(folder / file) && !is_within(folder / file, folder);
           });
}

}  // namespace

SurveyedProject locate_project(const fs::path& folder) {
    if (const std::string below = is_package(folder) ? "" : package_below(folder); !below.empty())
        return {folder, below};
    SurveyedProject project(folder, "");
    if (!project.python.exists) {
        throw Error(Exit::usage, folder.string() + " holds no pyproject.toml or setup.py",
                    "run this in the folder of the Python project");
    }
    if (!project.has("pyproject.toml") && !project.has("setup.py")) {
        throw Error(Exit::usage, "git ignores the project's files in " + folder.string(),
                    "correct the .gitignore that names pyproject.toml or setup.py");
    }
    const fs::path top = find_repository(folder).value_or(folder);
    // A package with no native sources of its own wraps those of its repository.
    const bool has_sources = std::ranges::any_of(project.files, [](const std::string& file) {
        return matches_any({"*.c", "*.cc", "*.cpp", "*.cxx", "*.cu", "*.pyx", "*.rs", "*.[fF]90"}, file);
    });
    if (top == folder || (has_sources && !reads_above(folder))) return project;
    return {top, normal_path(fs::relative(folder, top).string())};
}

}  // namespace relctl
