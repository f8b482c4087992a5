#include "commands/init.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/paths.hpp"
#include "plan/planner.hpp"
#include "recipe/compile_values.hpp"
#include "sources/file_list.hpp"
#include "sources/git.hpp"

namespace relctl {
namespace {

struct InitFlags {
    std::string recipe = "release.yaml";
    std::string ci;  // Empty, or "github".
    bool force = false;
};

// JSON's strings are YAML's too.
std::string yaml_text(const std::string& text) {
    return is_word(text, "_./*-") && is_word(text.substr(0, 1), "_.")
               ? text
               : Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string yaml_list(Strings items) {
    sort_unique(items);
    return "[" + join(map_each(items, yaml_text)) + "]";
}

class Survey {
public:
    explicit Survey(fs::path root)
        : root_(std::move(root)), project_(read_pyproject(root_)), files_(list_sources(root_).files) {
        if (!project_.exists) {
            throw Error(Exit::usage, root_.string() + " holds no pyproject.toml or setup.py",
                        "run this in the folder of the Python project");
        }
        if (!std::ranges::contains(files_, "pyproject.toml") && !std::ranges::contains(files_, "setup.py")) {
            throw Error(Exit::usage, "git ignores the project's files in " + root_.string(),
                        "correct the .gitignore that names pyproject.toml or setup.py");
        }
        std::erase_if(files_, [](const std::string& file) {
            return matches_any({"*/tests/*", "*/test/*"}, file) ||
                   std::ranges::contains(
                       split("test tests example examples bench benchmarks benchmarking doc docs third_party "
                             "build"),
                       split_once(file, "/").first);
        });
    }

    [[nodiscard]] std::string recipe() const {
        const bool is_torch = text_of("setup.py").contains("CUDAExtension");
        const bool has_cuda = is_torch || std::ranges::any_of(files_, [](const std::string& file) {
                                  return file.ends_with(".cu");
                              });
        std::string text =
            "# relctl's recipe. `relctl plan` shows what it means, and `relctl build` releases it.\nversion: "
            "1\npolicy: manylinux_2_28\n\n";
        if (has_cuda) {
            text +=
                "# Proven against the binaries. With no `archs`, a core gets its toolkit's recommended "
                "list.\nsupport:\n  gpus: [T4, A100, L4, H100]\n\n";
        }
        text += "defaults:\n" + (is_torch                                          ? torch_keys()
                                 : std::ranges::contains(files_, "CMakeLists.txt") ? cmake_keys()
                                 : builds_with_make()                              ? make_keys()
                                                                                   : source_keys());
        if (is_torch) {
            return text +
                   "\ncores:\n  cu13:\n    cuda: \"13.0\"\n    pip: [setuptools, wheel, ninja, torch]  # pin "
                   "a torch that was built for this CUDA\n";
        }
        return text + (has_cuda ? "\ncores:\n  cu12:\n    cuda: \"12.9\"\n  cu13:\n    cuda: \"13.0\"\n"
                                : "\ncores:\n  cpu: {}\n");
    }

private:
    [[nodiscard]] std::string text_of(const std::string& file) const {
        return std::ranges::contains(files_, file) ? read_text(root_ / file) : "";
    }
    [[nodiscard]] bool builds_with_make() const { return lower(text_of("Makefile")).contains("nvcc"); }

    [[nodiscard]] std::string package() const {
        Strings found;
        for (const std::string& file : files_) {
            const Strings parts = split(file, "/");
            const bool is_top =
                parts.size() == 2 ||
                (parts.size() == 3 && std::ranges::contains(Strings{"src", "python"}, parts[0]));
            if (is_top && parts.back() == "__init__.py") found.push_back(parts[parts.size() - 2]);
        }
        const std::string named = escaped_name(project_.name.value_or(root_.filename().string()));
        return found.empty() || std::ranges::contains(found, named) ? named : found[0];
    }

    [[nodiscard]] std::string dest() const {
        return fmt::format("  dest: {}\n", yaml_text(package() + "/lib/{tag}"));
    }

    [[nodiscard]] std::string source_keys() const {
        Strings sources;
        Strings includes;
        for (const std::string& file : files_) {
            const std::string extension = fs::path(file).extension().string();
            if (is_source_file(file)) {
                sources.push_back(join_path(folder_of(file), "*" + extension));
            }
            if (!std::ranges::contains(Strings{".h", ".hpp", ".cuh"}, extension)) continue;
            const std::size_t include = ("/" + file).find("/include/");
            includes.push_back(include != std::string::npos           ? file.substr(0, include + 7)
                               : normal_path(folder_of(file)).empty() ? "."
                                                                      : folder_of(file));
        }
        if (sources.empty()) {
            throw Error(Exit::usage, root_.string() + " holds no C, C++ or CUDA sources",
                        "run this at the top of the project");
        }
        return fmt::format(
            "  sources: {}\n  include_dirs: {}\n  nvcc_flags: [-O3]\n  cxx_flags: [-O2]\n  c_flags: [-O2]\n  "
            "library: lib{}_core.so\n{}  abi: 1\n",
            yaml_list(sources), yaml_list(includes), package(), dest());
    }

    [[nodiscard]] std::string cmake_keys() const {
        const std::string cmake = lower(text_of("CMakeLists.txt"));
        Strings packages{"cmake"};
        Strings external;
        for (const std::string library : {"cublas", "cufft", "curand", "cusolver", "cusparse"}) {
            if (!cmake.contains(library)) continue;
            packages.push_back("lib" + library + "-dev");
            external.push_back("lib" + library + "*.so.*");
        }
        if (cmake.contains("cuda::cudart") && !cmake.contains("cudart_static")) {
            external.emplace_back("libcudart.so.*");
        }
        return fmt::format(
            "  packages: {}\n  command: cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release && cmake "
            "--build build\n"
            "  outputs: [\"build/**/*.so\"]  # name the files that your build leaves\n{}{}",
            yaml_list(packages), dest(), external.empty() ? "" : "  external: " + yaml_list(external) + "\n");
    }

    [[nodiscard]] std::string make_keys() const {
        return "  command: make -j \"$MAX_JOBS\"  # pass $RELCTL_GENCODE to nvcc\n  outputs: [\"**/*.so\"]  "
               "# name the files that your build leaves\n" +
               dest();
    }

    [[nodiscard]] std::string torch_keys() const {
        return fmt::format(
            "  python: [\"3.12\"]\n  torch: \">=2.4\"\n  packages: [libcublas-dev, libcusolver-dev, "
            "libcusparse-dev]  # torch's headers include theirs\n"
            "  command: python -m pip wheel --no-build-isolation --no-deps --wheel-dir dist .\n  outputs: "
            "[dist/*.whl]\n  dest: .\n  sidecar: {}\n",
            yaml_text(package() + "/core.json"));
    }

    fs::path root_;
    Pyproject project_;
    Strings files_;
};

fs::path write_workflow(const fs::path& recipe, bool force) {
    const fs::path folder = fs::canonical(recipe).parent_path();
    const fs::path top = find_repository(folder).value_or(folder);
    fs::path file = top / ".github/workflows/release.yml";
    if (fs::exists(file) && !force) {
        throw Error(Exit::usage, file.string() + " exists already", "pass --force to replace it");
    }
    const std::string path = fs::relative(fs::canonical(recipe), top).string();
    if (path.contains("${{")) {
        throw Error(Exit::usage, "GitHub would read the recipe's path as an expression", "rename it");
    }
    write_file(file, replace_all(embedded_files().at("recipes/github.yml"), "RECIPE: release.yaml",
                                 "RECIPE: " + yaml_text(path)));
    return file;
}

// Writes a recipe for the project beside it, and on request a CI pipeline. Returns what it wrote.
std::vector<fs::path> initialise(const InitFlags& options) {
    std::vector<fs::path> written;
    const bool exists = fs::exists(options.recipe);
    if (exists && options.ci.empty() && !options.force) {
        throw Error(Exit::usage, options.recipe + " exists already", "pass --force to replace it");
    }
    if (!exists || options.ci.empty()) {
        write_file(options.recipe,
                   Survey(fs::weakly_canonical(fs::absolute(options.recipe)).parent_path()).recipe());
        written.emplace_back(options.recipe);
    }
    load_plan(options.recipe);
    if (!options.ci.empty()) written.push_back(write_workflow(options.recipe, options.force));
    return written;
}

Report report_written(const std::vector<fs::path>& files) {
    const Strings names = map_each(files, [](const fs::path& file) { return file.string(); });
    return {
        .text = join(
            map_each(names, [](const std::string& name) { return "wrote " + printable(name) + "\n"; }), ""),
        .json = {{"files", names}}};
}

}  // namespace

Subcommand init_command() {
    const auto flags = std::make_shared<InitFlags>();
    return {.name = "init",
            .summary = "Write a recipe for the project in this folder",
            .example = "--ci github",
            .flags =
                {
                    {.names = "--recipe",
                     .target = &flags->recipe,
                     .value_name = "FILE",
                     .help = "The file to write",
                     .shows_default = true},
                    {.names = "--ci",
                     .target = &flags->ci,
                     .help = "Also write a release pipeline",
                     .choices = {"github"}},
                    {.names = "--force", .target = &flags->force, .help = "Replace the file if it exists"},
                },
            .run = [flags] { return report_written(initialise(*flags)); }};
}

}  // namespace relctl
