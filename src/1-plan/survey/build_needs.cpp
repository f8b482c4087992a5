#include "survey/build_needs.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "dependencies/build_packages.hpp"
#include "packaging/names.hpp"
#include "survey/cibuildwheel.hpp"

namespace relctl {
namespace {

// The lines of CMake or Meson that stand in no `if`, function or macro.
std::string unconditional_part(const std::string& code) {
    std::string text;
    int depth = 0;
    for (const std::string& line : split_lines(code)) {
        const Strings words = split(lower(line), " \t(");
        const std::string first = words.empty() ? "" : words[0];
        if (matches_any({"if", "function", "macro"}, first)) ++depth;
        if (depth == 0) text += line + "\n";
        if (matches_any({"endif", "endfunction", "endmacro"}, first)) depth = std::max(depth - 1, 0);
    }
    return text;
}

// What the top file of CMake or Meson always runs, with the files that it includes by a plain name.
SurveyedProject::Texts always_run(const SurveyedProject& project, const SurveyedProject::Texts& files) {
    Strings wanted;
    for (const std::string& folder : {project.folder, std::string()})
        append(wanted, {join_path(folder, "CMakeLists.txt"), join_path(folder, "meson.build")});
    sort_unique(wanted);
    SurveyedProject::Texts texts;
    for (std::size_t next = 0; next < wanted.size(); ++next) {
        const auto* file =
            find_first(files, [&](const auto& each) { return matches_glob(wanted[next], each.first); });
        if (file == nullptr) continue;
        const std::string part = unconditional_part(file->second);
        texts.emplace_back(file->first, part);
        Strings more;
        for (const std::string& folder :
             find_each(R"((?i)\b(?:add_subdirectory|subdir)\s*\(\s*["']?([\w./-]+))", part))
            more.push_back(
                normal_path(join_path(folder_of(file->first), folder + "/" + base_name(file->first))));
        for (const std::string& name :
             find_each(R"((?i)\binclude\s*\([^)]{0,200}?([\w-]+)(?:\.cmake)?"?\s*\))", part))
            more.push_back("*/" + name + ".cmake");
        std::ranges::copy_if(more, std::back_inserter(wanted),
                             [&](const std::string& each) { return !std::ranges::contains(wanted, each); });
    }
    return texts;
}

Strings libraries_required_in(const std::string& code) {
    Strings names = find_each(R"((?i)\bfind_package\s*\(\s*(\w+)[^)]{0,300}\bREQUIRED)", code);
    for (const std::string& list :
         find_each(R"((?i)\bpkg_(?:check_modules|search_module)\s*\(\s*\w+\s+(REQUIRED[^)]{0,300}))", code))
        append(names, find_each(R"((?:^|\s)([a-z][\w.+-]*))", list));
    append(names,
           find_each(
               R"(\b(?:dependency|find_library)\s*\(\s*'([\w.+-]+)'(?![^)]{0,300}required\s*:\s*(?!true)\w))",
               code));
    return names;
}

// Only the usual tools of a build: any other module may be the project's own, or have a package of another
// name.
Strings undeclared_imports(const SurveyedProject& project) {
    static const std::map<std::string, std::string> packages{
        {"Cython", "cython"},        {"cffi", "cffi"},         {"jinja2", "jinja2"},
        {"nanobind", "nanobind"},    {"numpy", "numpy"},       {"packaging", "packaging"},
        {"psutil", "psutil"},        {"pybind11", "pybind11"}, {"setuptools_scm", "setuptools-scm"},
        {"skbuild", "scikit-build"}, {"yaml", "pyyaml"}};
    const Strings declared =
        map_each(find_each(R"(^\s*([\w.-]+))", join(project.python.build_requires, "\n")), escaped_name);
    Strings missing;
    // An indented import is often optional.
    const Strings lines =
        find_each(R"(^(?:\xef\xbb\xbf)?((?:import|from) [^#\n]+))", project.text_of("setup.py"));
    for (const std::string& names :
         find_each(R"((?:^|; *)(?|import +([^;\n]+)|from +(\w+)))", join(lines, "\n"))) {
        for (const std::string& module : find_each(R"((?:^|,) *(\w+))", names)) {
            if (packages.contains(module) &&
                !std::ranges::contains(declared, escaped_name(packages.at(module))))
                missing.push_back(packages.at(module));
        }
    }
    sort_unique(missing);
    return missing;
}

void add_rust(const SurveyedProject& project, BuildNeeds& needs) {
    if (!has_match("(?i)maturin|setuptools.rust",
                   join(project.python.build_requires) + project.python.backend))
        return;
    needs.packages.emplace_back("rust");
    std::ranges::copy_if(project.files, std::back_inserter(needs.cargo_locks),
                         [](const std::string& file) { return base_name(file) == "Cargo.lock"; });
    if (needs.cargo_locks.empty())
        needs.notes.emplace_back(
            "Builds are offline. If cargo needs crates, commit Cargo.lock, and add `downloads: [{cargo: "
            "Cargo.lock}]`.");
}

}  // namespace

BuildNeeds build_needs_of(const SurveyedProject& project) {
    const std::string setup = all_text(project.setup_files());
    const SurveyedProject::Texts files =
        always_run(project, joined(project.cmake_files(), project.texts_named({"meson.build"})));
    const std::string always = all_text(files);
    BuildNeeds needs{.pip = undeclared_imports(project)};

    Strings libraries = libraries_required_in(always);
    for (const std::string& list : find_each(R"(\blibraries\s*=\s*\[([^\]]{0,500}))", setup))
        append(libraries, find_each(R"(["']([\w+-]+)["'])", list));
    for (const std::string& list :
         find_each(R"(\b(?:yum|dnf|apt|apt-get|apk)\b.{0,40}?\b(?:install|add)\b([^&;|\n]*))",
                   read_cibuildwheel(project.python, {}).before_all))
        append(libraries, split(list));
    Strings unknown;
    for (const std::string& library : libraries) {
        if (const std::optional<std::string> package = package_with_library(library)) {
            needs.packages.push_back(*package);
        } else if (!has_match("(?i)^(?:-.*|python.*|cu.*|nv.*|.*torch.*|c10.*|pybind11|nanobind|numpy|"
                              "threads|openmp|gomp|pkgconfig|"
                              "git|cython|m|dl|rt|pthread|stdc\\+\\+.*|nccl|cccl|thrust|gdi32|opengl32|"
                              "user32|kernel32)$",
                              library)) {
            unknown.push_back(library);
        }
    }
    sort_unique(unknown);
    if (!unknown.empty())
        needs.notes.push_back(
            fmt::format("The build asks for {}. If it does not bring that itself, name the conda-forge "
                        "package in `packages`.",
                        join_some(unknown, 6)));

    const bool has_fortran = std::ranges::any_of(project.files, [](const std::string& file) {
        return matches_any({"*.f", "*.f90", "*.f95", "*.f03"}, lower(file));
    });
    if (has_match(R"((?i)\b(?:project|enable_language|add_languages)\s*\([^)]{0,300}\bfortran\b)", always) ||
        (has_fortran && has_match("(?i)f2py|fortran|\\.f90", setup)))
        needs.packages.emplace_back("gfortran");
    add_rust(project, needs);
    sort_unique(needs.packages);

    // A file that turns CUDA on is run too, under whatever conditions.
    SurveyedProject::Texts run = files;
    std::ranges::copy_if(project.cmake_files(), std::back_inserter(run), [](const auto& file) {
        return base_name(file.first) == "CMakeLists.txt" && file.first.contains('/') &&
               has_match(R"((?i)enable_language\s*\(\s*CUDA)", file.second);
    });
    const auto* downloading = find_first(run, [](const auto& file) {
        return has_match(
            R"((?i)\b(?:CPM(?:Add|Find)Package|FetchContent_(?:MakeAvailable|Populate)|ExternalProject_Add|file\s*\(\s*DOWNLOAD)\b)",
            file.second);
    });
    if (downloading != nullptr) needs.downloading_file = downloading->first;
    return needs;
}

}  // namespace relctl
