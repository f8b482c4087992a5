#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "packaging/names.hpp"
#include "recipe/compile_values.hpp"
#include "survey/build_needs.hpp"
#include "survey/drafts.hpp"
#include "survey/switches.hpp"

namespace relctl {
namespace {

std::string package_of(const SurveyedProject& project) {
    Strings found;
    for (const std::string& file : project.files) {
        const Strings parts = split(path_from(project.folder, file), "/");
        const bool is_top = parts.size() == 2 ||
                            (parts.size() == 3 && std::ranges::contains(Strings{"src", "python"}, parts[0]));
        if (is_top && parts.back() == "__init__.py") found.push_back(parts[parts.size() - 2]);
    }
    std::string named = escaped_name(project.python.name.value_or(project.root.filename().string()));
    const std::string* begun =
        find_first(found, [&](const std::string& name) { return named.starts_with(name); });
    if (found.empty() || std::ranges::contains(found, named)) return named;
    return begun != nullptr ? *begun : found[0];
}

std::string dest_key(const SurveyedProject& project) {
    return fmt::format("  dest: {}\n", yaml_text(package_of(project) + "/lib/{tag}"));
}

// The parts of CUDA that it uses and that have a library of their own name.
Strings linked_parts(const SurveyedProject& project) {
    Strings parts = toolkit_parts_in(project.root, project.files);
    std::erase_if(parts, [](const std::string& part) {
        return !std::ranges::contains(split("cublas cudnn cufft curand cusolver cusparse nccl nvjpeg nvrtc"),
                                      part);
    });
    return parts;
}

std::string toolkit_keys(const SurveyedProject& project, bool links_shared_runtime) {
    const Strings parts = toolkit_parts_in(project.root, project.files);
    Strings external =
        map_each(linked_parts(project), [](const std::string& part) { return "lib" + part + "*.so.*"; });
    if (links_shared_runtime) external.emplace_back("libcudart.so.*");
    return (parts.empty() ? "" : "  toolkit: " + yaml_list(parts) + "\n") +
           (external.empty() ? "" : "  external: " + yaml_list(external) + "\n");
}

std::string source_keys(const SurveyedProject& project) {
    Strings sources;
    Strings includes;
    for (const std::string& file : project.files) {
        const std::string extension = fs::path(file).extension().string();
        if (is_source_file(file)) sources.push_back(join_path(folder_of(file), "*" + extension));
        if (!std::ranges::contains(Strings{".h", ".hpp", ".cuh"}, extension)) continue;
        const std::size_t include = ("/" + file).find("/include/");
        includes.push_back(include != std::string::npos           ? file.substr(0, include + 7)
                           : normal_path(folder_of(file)).empty() ? "."
                                                                  : folder_of(file));
    }
    if (sources.empty()) {
        throw Error(Exit::usage, project.root.string() + " holds no C, C++ or CUDA sources",
                    "run this at the top of the project");
    }
    sort_unique(sources);
    sort_unique(includes);
    const Strings libraries = linked_parts(project);
    return fmt::format(
        "  sources: {}\n  include_dirs: {}\n  nvcc_flags: [-O3]\n  cxx_flags: [-O2]\n  c_flags: [-O2]\n"
        "  library: lib{}_core.so\n{}  abi: 1\n{}{}",
        yaml_list(sources), yaml_list(includes), package_of(project), dest_key(project),
        libraries.empty() ? "" : "  libraries: " + yaml_list(libraries) + "\n", toolkit_keys(project, false));
}

std::string cmake_keys(const SurveyedProject& project) {
    const std::string cmake = lower(project.text_of(path_from(project.folder, "CMakeLists.txt")));
    std::string switches;
    for (const BuildSwitch& each : cuda_switches_that_are_off(project)) {
        if (each.kind == BuildSwitch::Kind::cmake) switches += " -D" + each.name + "=" + each.value;
    }
    return "  packages: " + yaml_list(joined({"cmake"}, build_needs_of(project).packages)) +
           "\n"
           "  command: cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release" +
           switches +
           " && cmake --build build\n"
           "  outputs: [\"build/**/*.so\"]  # name the files that your build leaves\n" +
           dest_key(project) +
           toolkit_keys(project, cmake.contains("cuda::cudart") && !cmake.contains("cudart_static"));
}

std::string make_keys(const SurveyedProject& project) {
    return "  command: make -j \"$MAX_JOBS\"  # pass $RELCTL_GENCODE to nvcc\n"
           "  outputs: [\"**/*.so\"]  # name the files that your build leaves\n" +
           dest_key(project) + toolkit_keys(project, false);
}

}  // namespace

Draft draft_separate_cores(const SurveyedProject& project) {
    const bool has_cuda = project.has_cuda_sources();
    Draft draft{.text = "policy: manylinux_2_28\n\n"};
    if (has_cuda) {
        draft.text +=
            "# relctl checks that the binaries run on these. With no `archs`, a core gets its toolkit's "
            "recommended list.\n"
            "support:\n  gpus: [T4, A100, L4, H100]\n\n";
    }
    draft.text +=
        "defaults:\n" + (project.has(path_from(project.folder, "CMakeLists.txt")) ? cmake_keys(project)
                         : lower(project.text_of(path_from(project.folder, "Makefile"))).contains("nvcc")
                             ? make_keys(project)
                             : source_keys(project));
    draft.text += has_cuda ? "\ncores:\n  cu12:\n    cuda: \"12.9\"\n  cu13:\n    cuda: \"13.0\"\n"
                           : "\ncores:\n  cpu: {}\n";
    std::string wheel_keys;
    if (!project.folder.empty()) wheel_keys += "  project: " + yaml_text(project.folder) + "\n";
    // Such a project packs libraries that it expects to find among its sources.
    if (matches_glob("*package[-_]data*.so[\"']*",
                     project.text_of("pyproject.toml") + project.text_of("setup.py"))) {
        const bool has_src = project.has("src/" + package_of(project) + "/__init__.py");
        const std::string place = join_path(project.folder, has_src ? "src" : "");
        wheel_keys +=
            "  cores_in: " + (normal_path(place).empty() ? "." : yaml_text(normal_path(place))) + "\n";
    }
    if (!wheel_keys.empty()) draft.text += "\nwheel:\n" + wheel_keys;
    draft.notes.emplace_back(
        "The project's build backend seems to compile nothing, so relctl compiles the native libraries and "
        "adds them to the wheel. `dest` is a guess at where the package looks for them: check it.");
    return draft;
}

}  // namespace relctl
