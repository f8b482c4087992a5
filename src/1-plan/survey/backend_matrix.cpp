#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "base/process.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "gpu/catalog.hpp"
#include "survey/axes.hpp"
#include "survey/build_needs.hpp"
#include "survey/drafts.hpp"
#include "survey/switches.hpp"
#include "survey/targets.hpp"

namespace relctl {
namespace {

std::string version_list(const std::vector<Version>& versions) {
    return yaml_list(map_each(versions, std::mem_fn(&Version::text)));
}

class MatrixDraft {
public:
    explicit MatrixDraft(const SurveyedProject& project) : project_(project) {}

    Draft write() {
        std::string matrix = "matrix:\n  python: " + yaml_list(axes_.pythons) + "\n";
        if (has_cuda_)
            matrix += "  cuda: " + version_list(axes_.cudas) +
                      (parts_.empty() ? "" : "  # with " + join(parts_)) + "\n";
        if (has_torch_) matrix += "  torch: " + version_list(axes_.torches) + "\n";
        std::string defaults =
            "defaults:\n  backend: true  # The project's own backend compiles: " + project_.python.backend +
            "\n";
        if (has_cuda_) add_targets(matrix, defaults);
        defaults += settings_keys();
        defaults += builder_keys();
        add_notes();
        return {.text = matrix + defaults + wheel_keys() + test_keys(), .notes = notes_};
    }

private:
    void add_targets(std::string& matrix, std::string& defaults) {
        const ProjectTargets targets(project_);
        const auto archs_for = [&](const Version& cuda) {
            return targets.archs_for(*find_toolkit(builtin_cuda_tables(), cuda));
        };
        const std::string archs = archs_for(axes_.cudas.back());
        std::string overrides;
        for (const Version& cuda : axes_.cudas) {
            if (archs_for(cuda) == archs) continue;
            overrides += fmt::format("    - {{when: {{cuda: \"{}\"}}, archs: {}}}\n", cuda.text(),
                                     archs_for(cuda).empty() ? "null" : yaml_text(archs_for(cuda)));
        }
        if (!overrides.empty()) matrix += "  override:\n" + overrides;
        if (!archs.empty()) defaults += "  archs: " + yaml_text(archs) + "  # As the project lists them.\n";
        if (!targets.why_kept.empty()) {
            notes_.push_back(fmt::format(
                "The build {}, so relctl leaves its targets alone. `archs` must list those that it builds.",
                targets.why_kept));
        } else if (targets.are_fixed) {
            defaults +=
                "  force_archs: true  # The build names its own GPU targets. Use `archs`, or relctl's "
                "default list, instead.\n";
        }
        if (!targets.own_variable.empty() && (!targets.are_fixed || !targets.why_kept.empty())) {
            notes_.push_back(fmt::format(
                "The build takes its targets from {}. Set that in `env` to the same targets as `archs`.",
                targets.own_variable));
        }
        if (needs_pretended_gpu(project_))
            defaults += "  pretend_gpu: true  # setup.py asks torch whether there is a GPU.\n";
        notes_.emplace_back(
            "To promise GPUs, which relctl then checks, add `support: {gpus: [A100, H100]}`.");
    }

    std::string settings_keys() {
        std::map<std::string, Environment> keys{{"env", cibuildwheel_.env},
                                                {"config_settings", cibuildwheel_.config_settings}};
        // `archs` says that.
        for (auto& [key, values] : keys)
            std::erase_if(values, [](const auto& each) {
                return has_match("CUDA_ARCHITECTURES$|^CUDAARCHS$|^TORCH_CUDA_ARCH_LIST$", each.first);
            });
        for (const BuildSwitch& each : joined(switches_, native_switches_)) {
            const auto [key, name, value] = each.setting_for(project_);
            const auto [entry, is_new] = keys[key].emplace(name, value);
            if (!is_new) entry->second = name == "CMAKE_ARGS" ? entry->second + " " + value : value;
            notes_.push_back(fmt::format("{} is set to {} in `{}`, {}.", each.name, each.value, key,
                                         each.value == "OFF"
                                             ? "so that the wheel is not tied to the builder's processor"
                                             : "so that the kernels are compiled"));
        }
        if (project_.uses_scikit_build_core() && !project_.has("CMakeLists.txt") &&
            !project_.folder.empty() && !project_.text_of("pyproject.toml").contains("source-dir"))
            keys["config_settings"].emplace("cmake.source-dir", path_from(project_.folder, ""));

        Strings unknown = variables_read_in(project_.text_of("setup.py"));
        std::erase_if(unknown, [&](const std::string& name) {
            return keys["env"].contains(name) ||
                   matches_any(split("CC CXX CUDA_HOME CUDA_PATH CUDACXX FORCE_CUDA MAX_JOBS PATH "
                                     "TORCH_CUDA_ARCH_LIST *FLAGS "
                                     "CMAKE_ARGS ROCM* HIP_* CIBUILDWHEEL MINGW_*"),
                               name);
        });
        if (!unknown.empty())
            notes_.push_back(fmt::format(
                "setup.py reads the variables {}. If a release needs any of them, set it in `env`.",
                join_some(unknown, 8)));
        std::string text;
        for (const char* key : {"env", "config_settings"}) {
            if (!keys[key].empty()) text += fmt::format("  {}: {}\n", key, yaml_mapping(keys[key]));
        }
        if (cibuildwheel_.pass_env.empty()) return text;
        notes_.emplace_back(
            "The values in `pass_env` are secrets, which no wheel may hold. Write {NAME: public} for one "
            "that is not.");
        return text + "  pass_env: " + yaml_list(cibuildwheel_.pass_env) + "\n";
    }

    std::string builder_keys() {
        const BuildNeeds needs = build_needs_of(project_);
        append(notes_, needs.notes);
        std::string text = needs.packages.empty()
                               ? ""
                               : "  packages: " + yaml_list(needs.packages) + "  # From conda-forge.\n";
        if (!needs.pip.empty()) text += "  pip: " + yaml_list(needs.pip) + "  # setup.py imports these.\n";
        if (!needs.downloading_file.empty()) {
            notes_.push_back(needs.downloading_file +
                             " downloads as it builds, so `network` is true. For a build that is "
                             "offline and cached, list what it fetches in `downloads` instead.");
            return text + "  network: true\n";
        }
        if (!needs.cargo_locks.empty()) text += "  downloads:\n";
        for (const std::string& lock : needs.cargo_locks) text += "    - cargo: " + yaml_text(lock) + "\n";
        return text;
    }

    void add_notes() {
        if (!has_cuda_ && !project_.other_cuda_sources.empty()) {
            notes_.push_back(
                fmt::format("This recipe builds no CUDA code, as the only CUDA sources seem not to be the "
                            "package's own: {}. "
                            "If they are, add `cuda` to `matrix`.",
                            join_some(project_.other_cuda_sources, 2)));
        }
        if (!has_cuda_ && project_.other_cuda_sources.empty() &&
            lower(project_.text_of("README.md") + project_.text_of("README.rst")).contains("cuda")) {
            notes_.emplace_back(
                "The README mentions CUDA, but no CUDA code was found, so this recipe is for the CPU. If "
                "there is some, add `cuda` to `matrix`.");
        }
        if (all_text(project_.setup_files()).contains("-march=native") && native_switches_.empty())
            notes_.emplace_back(
                "The build mentions -march=native. If it compiles with that, the release stops, as the wheel "
                "would run only on the builder's processor.");
        if (std::ranges::contains(cibuildwheel_.machines, "aarch64")) {
            notes_.emplace_back(
                "cibuildwheel also builds for aarch64. Add `machine: [x86_64, aarch64]` to the matrix if you "
                "have a computer of each kind.");
        }
        append(notes_, cibuildwheel_.notes);
    }

    // With every axis either merged or in the label, no name changes as the matrix grows.
    [[nodiscard]] std::string wheel_keys() const {
        std::string keys = project_.folder.empty() ? "" : "  project: " + yaml_text(project_.folder) + "\n";
        if (has_torch_) {
            keys += fmt::format("  merge: [python, torch{}]  # All builds go into one wheel.\n",
                                has_cuda_ ? ", cuda" : "");
        } else if (has_cuda_) {
            keys +=
                "  label: \"cu{cuda_major}\"  # One project on PyPI for each CUDA major, as in demo-cu13.\n";
        }
        return keys.empty() ? "" : "wheel:\n" + keys;
    }

    [[nodiscard]] std::string test_keys() const {
        if (trim(cibuildwheel_.test_command.value_or("")).empty()) return {};
        const Strings& requirements = cibuildwheel_.test_requires;
        const std::string command =
            replace_all(cibuildwheel_.test_command.value(), "{package}",
                        project_.folder.empty() ? "{project}" : "{project}/" + project_.folder);
        return "test:\n" + (requirements.empty() ? "" : "  requires: " + yaml_list(requirements) + "\n") +
               "  command: " + yaml_text(command) + "\n";
    }

    const SurveyedProject& project_;
    const std::string build_ = project_.build_text();
    const Strings parts_ = toolkit_parts_in(project_.root, project_.files);
    const std::vector<BuildSwitch> switches_ = cuda_switches_that_are_off(project_);
    const std::vector<BuildSwitch> native_switches_ = native_switches(project_);
    const bool has_torch_ = has_match(R"(cpp_extension|find_package\(Torch|CUDAExtension)", build_);
    const bool has_cuda_ =
        project_.has_cuda_sources() || !parts_.empty() ||
        has_match(R"(CUDAExtension|CUDA::|\bnvcc\b|(?i:(?:enable_language|project)\s*\([^)]{0,200}\bCUDA\b))",
                  build_) ||
        std::ranges::any_of(switches_,
                            [](const BuildSwitch& each) { return lower(each.name).contains("cuda"); });
    const Cibuildwheel cibuildwheel_ = read_cibuildwheel(project_.python, usual_pythons());
    const DraftedAxes axes_ = draft_axes(project_, cibuildwheel_, has_torch_, has_cuda_);
    Strings notes_ = axes_.notes;
};

}  // namespace

bool backend_compiles(const SurveyedProject& project) {
    return matches_any({"scikit_build_core*", "mesonpy", "maturin", "py_build_cmake*"},
                       project.python.backend) ||
           has_match(R"(ext_modules|Extension\(|cythonize|skbuild|cffi_modules)",
                     project.text_of("setup.py")) ||
           has_match(R"(ext-modules|hooks\.(?:custom|scikit-build|cython))",
                     project.text_of("pyproject.toml"));
}

Draft draft_backend_matrix(const SurveyedProject& project) { return MatrixDraft(project).write(); }

}  // namespace relctl
