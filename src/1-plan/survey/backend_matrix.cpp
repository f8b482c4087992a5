#include <fmt/format.h>

#include "base/lists.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "dependencies/torch_builds.hpp"
#include "packaging/pythons.hpp"
#include "survey/cibuildwheel.hpp"
#include "survey/drafts.hpp"

namespace relctl {
namespace {

// The toolkits of a first recipe: between them they serve every GPU and driver in common use.
constexpr std::array usual_cudas{"12.9", "13.0"};

constexpr std::size_t most_drafted_torches = 4;

bool contains_any(const std::string& text, const Strings& words) {
    return std::ranges::any_of(words, [&](const std::string& word) { return text.contains(word); });
}

// The variables that Python code reads by a literal name.
Strings variables_read_in(const std::string& code) {
    Strings names;
    for (const std::string_view call : {"getenv(", "environ.get(", "environ["}) {
        for (std::size_t at = code.find(call); at != std::string::npos; at = code.find(call, at + 1)) {
            const Strings pieces = split(" " + code.substr(at + call.size(), 100), "\"'");
            if (pieces.size() > 1 && trim(pieces[0]).empty() && is_word(pieces[1], "_"))
                names.push_back(pieces[1]);
        }
    }
    sort_unique(names);
    return names;
}

class MatrixDraft {
public:
    explicit MatrixDraft(const SurveyedProject& project) : project_(project) {}

    Draft write() {
        if (has_torch_) torch_ = &choose_torch();
        std::string matrix = "  python: " + yaml_list(pythons()) + "\n";
        if (has_cuda_) matrix += cuda_line();
        if (torch_ != nullptr) matrix += "  torch: " + yaml_list(torches_) + "\n";
        if (std::ranges::contains(cibuildwheel_.machines, "aarch64")) {
            notes_.emplace_back(
                "cibuildwheel also builds for aarch64. Add `machine: [x86_64, aarch64]` to the matrix "
                "if you have a computer of each kind.");
        }
        const std::string defaults = default_keys();
        append(notes_, cibuildwheel_.notes);
        return {.text = "matrix:\n" + matrix + "defaults:\n  backend: true  # " + project_.python.backend +
                        "\n" + defaults + wheel_keys() + test_keys(),
                .notes = notes_};
    }

private:
    static Strings usual_pythons() { return split("3.9 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t"); }

    // With every axis either merged or in the label, no name changes as the matrix grows.
    [[nodiscard]] std::string wheel_keys() const {
        if (torch_ != nullptr)
            return fmt::format("wheel:\n  merge: [python, torch{}]  # One wheel holds them all.\n",
                               has_cuda_ ? ", cuda" : "");
        return has_cuda_ ? "wheel:\n  label: \"cu{cuda_major}\"  # So that names stay as the matrix grows.\n"
                         : "";
    }

    Strings pythons() {
        const Pyproject& python = project_.python;
        const std::string classifiers = join(python.classifiers, "\n") + "\n" + project_.text_of("setup.py") +
                                        project_.text_of("setup.cfg");
        Strings listed = usual_pythons();
        std::erase_if(listed, [&](const std::string& each) {
            return !matches_glob("*Python :: " + python_release(each).text() + "[!0-9,]*", classifiers);
        });
        Strings chosen = cibuildwheel_.pythons.value_or(listed.empty() ? usual_pythons() : listed);
        const bool wants_threads = cibuildwheel_.pythons || classifiers.contains("Free Threading");
        std::erase_if(chosen, [&](const std::string& each) {
            return !allows_python(python.requires_python.value_or(""), each) ||
                   std::ranges::contains(cibuildwheel_.skipped_pythons, each) ||
                   (torch_ != nullptr && !std::ranges::contains(torch_->pythons, each)) ||
                   (is_free_threaded(each) && (!wants_threads || each == "3.13t")) ||
                   (each == "3.9" && !cibuildwheel_.pythons && listed.empty());
        });
        if (chosen.empty() || (!cibuildwheel_.pythons && listed.empty() && !python.requires_python))
            notes_.emplace_back("Nothing says which Pythons the project supports: check `python`.");
        return chosen.empty() ? Strings{default_python} : chosen;
    }

    std::string cuda_line() {
        notes_.emplace_back(
            "Nothing says which CUDAs and GPUs to serve: check `cuda`, and promise GPUs with "
            "`support: {gpus: [A100, H100]}`.");
        const Strings parts = toolkit_parts_in(project_.root, project_.files);
        return "  cuda: " + yaml_list(cudas()) + (parts.empty() ? "" : "  # with " + join(parts)) + "\n";
    }

    // pip gives a wheel on PyPI the torch of PyPI, which is for one CUDA major.
    Strings cudas() {
        if (torch_ == nullptr || !torch_->pypi.contains("x86_64"))
            return {usual_cudas.begin(), usual_cudas.end()};
        const Version& torchs = torch_->pypi.at("x86_64").at(0);
        notes_.push_back(
            fmt::format("PyPI's torch {} is for CUDA {}. To serve another major too, add it to `cuda`.",
                        torch_->release.text(), torchs.part(0)));
        for (const char* usual : usual_cudas) {
            const Version cuda = Version::parse(usual).value();
            if (cuda.part(0) == torchs.part(0) && cuda >= torchs) return {usual};
        }
        return {torchs.text()};
    }

    // The newest that the project allows, of those that PyPI has for the newer toolkit. It also lists
    // the older ones that can share its wheel.
    const TorchRelease& choose_torch() {
        std::string range;
        for (const std::string& text : project_.python.build_requires) {
            if (matches_glob("torch[ <>=!~]*", text)) range = trim(split_once(text.substr(5), ";").first);
        }
        Strings allowed;
        Strings usual;
        for (const auto& [release, torch] : builtin_torch_releases()) {
            if (!allows_release(range, release)) continue;
            allowed.push_back(release.text());
            const auto choice =
                choose_torch_build(torch, default_python, "x86_64", Version::parse(usual_cudas.back()));
            if (std::holds_alternative<TorchBuild>(choice)) usual.push_back(release.text());
        }
        if (allowed.empty()) allowed = {builtin_torch_releases().rbegin()->first.text()};
        const auto release_of = [](const std::string& text) -> const TorchRelease& {
            return builtin_torch_releases().at(Version::parse(text).value());
        };
        const TorchRelease& newest = release_of(usual.empty() ? allowed.back() : usual.back());
        const auto cuda_of = [](const TorchRelease& torch) {
            return torch.pypi.contains("x86_64") ? torch.pypi.at("x86_64").at(0) : Version();
        };
        // One toolkit builds for all whose torch on PyPI has its major, and is not above it.
        std::ranges::copy_if(allowed, std::back_inserter(torches_), [&](const std::string& each) {
            const TorchRelease& torch = release_of(each);
            return torch.release <= newest.release && cuda_of(torch).part(0) == cuda_of(newest).part(0);
        });
        if (torches_.size() > most_drafted_torches)
            torches_.erase(torches_.begin(), torches_.end() - most_drafted_torches);
        if (torches_.size() > 1)
            notes_.emplace_back(
                "Each torch takes 5 GB to build with and to try: keep those to serve in `torch`.");
        return newest;
    }

    std::string default_keys() {
        std::map<std::string, std::string> env = cibuildwheel_.env;
        Strings unknown;
        for (const std::string& name : variables_read_in(project_.text_of("setup.py"))) {
            // Such a project downloads one of its released wheels unless it is told to build.
            if (name.ends_with("_FORCE_BUILD")) env.emplace(name, "TRUE");
            const bool is_given =
                matches_any(split("CC CXX CUDA_HOME CUDA_PATH CUDACXX FORCE_CUDA MAX_JOBS PATH "
                                  "TORCH_CUDA_ARCH_LIST *FLAGS CMAKE_ARGS ROCM* HIP_* CIBUILDWHEEL"),
                            name);
            if (!is_given && !env.contains(name)) unknown.push_back(name);
        }
        if (!unknown.empty())
            notes_.push_back(fmt::format("setup.py reads {}: set those that a release needs in `env`.",
                                         join_some(unknown, 8)));
        if (build_.contains("-march=native"))
            notes_.emplace_back(
                "The build mentions -march=native, which ties a wheel to the processor that built it.");
        std::string keys;
        if (!env.empty()) keys += "  env: " + yaml_mapping(env) + "\n";
        if (!cibuildwheel_.pass_env.empty()) {
            keys += "  pass_env: " + yaml_list(cibuildwheel_.pass_env) + "\n";
            notes_.emplace_back(
                "The values in `pass_env` are secrets, which no wheel may hold. Write {NAME: public} "
                "for one that is not.");
        }
        if (!cibuildwheel_.config_settings.empty())
            keys += "  config_settings: " + yaml_mapping(cibuildwheel_.config_settings) + "\n";
        if (has_cuda_ && contains_any(build_, {"arch=compute_", "arch=sm_", "-arch sm_", "architecture=sm_"}))
            keys +=
                "  force_archs: true  # The build names targets of its own. This replaces them with "
                "`archs`.\n";
        return keys;
    }

    [[nodiscard]] std::string test_keys() const {
        if (!cibuildwheel_.test_command) return {};
        const Strings& requirements = cibuildwheel_.test_requires;
        return "test:\n" + (requirements.empty() ? "" : "  requires: " + yaml_list(requirements) + "\n") +
               "  command: " + yaml_text(*cibuildwheel_.test_command) + "\n";
    }

    const SurveyedProject& project_;
    const std::string build_ = project_.build_text();
    const bool has_torch_ = contains_any(build_, {"cpp_extension", "find_package(Torch", "CUDAExtension"});
    const bool has_cuda_ = project_.has_cuda_sources() || contains_any(build_, {"CUDAExtension", "CUDA::"}) ||
                           !toolkit_parts_in(project_.root, project_.files).empty();
    const Cibuildwheel cibuildwheel_ = read_cibuildwheel(project_.python, usual_pythons());
    const TorchRelease* torch_ = nullptr;
    Strings torches_;
    Strings notes_;
};

}  // namespace

bool backend_compiles(const SurveyedProject& project) {
    const std::string settings = project.text_of("pyproject.toml");
    return matches_any({"scikit_build_core*", "mesonpy", "maturin", "py_build_cmake*"},
                       project.python.backend) ||
           contains_any(project.text_of("setup.py"),
                        {"ext_modules", "Extension(", "cythonize", "skbuild", "cffi_modules"}) ||
           contains_any(settings, {"ext-modules", "hooks.custom", "hooks.scikit-build", "hooks.cython"});
}

Draft draft_backend_matrix(const SurveyedProject& project) { return MatrixDraft(project).write(); }

}  // namespace relctl
