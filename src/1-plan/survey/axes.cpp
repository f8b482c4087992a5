#include "survey/axes.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/patterns.hpp"
#include "dependencies/torch_builds.hpp"
#include "gpu/catalog.hpp"
#include "packaging/pythons.hpp"
#include "survey/workflow_matrix.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_drafted_torches = 4;

// Between them they serve every GPU and driver in common use.
std::vector<Version> usual_cudas() { return {{{12, 9}}, {{13, 0}}}; }

std::string listed(const std::vector<Version>& versions) {
    return join(map_each(versions, std::mem_fn(&Version::text)));
}

const TorchRelease& torch_row(const Version& release) { return builtin_torch_releases().at(release); }

Version cuda_on_pypi(const Version& torch) {
    const auto& builds = torch_row(torch).pypi;
    return builds.contains("x86_64") ? builds.at("x86_64").at(0) : Version();
}

// The releases that the project's requirements allow, wherever it states them.
std::vector<Version> allowed_torches(const SurveyedProject& project) {
    const std::string settings =
        project.text_of("setup.py") + project.text_of("setup.cfg") + project.text_of("pyproject.toml");
    Strings texts = joined(project.python.build_requires, project.python.dependencies.value_or(Strings()));
    if (!project.python.dependencies) {
        append(texts, find_each(R"(^[^#\n]*?["'](torch[^"'\n]*)["'])", project.text_of("setup.py")));
        append(texts, split_lines(project.text_of("setup.cfg")));
        for (const std::string& file : find_each(R"(["']([\w./-]*requirements\.txt)["'])", settings))
            texts.push_back(project.text_of(file));
    }
    const Strings bounds =
        find_each(R"(^[ \t]*torch *((?:[<>=!~]=? *\d[\w.*]*[, ]*)+)(?:#.*|\r)?$)", join(texts, "\n"));
    std::vector<Version> all =
        map_each(builtin_torch_releases(), [](const auto& each) { return each.first; });
    for (const std::string& bound : bounds) {
        std::vector<Version> allowed = all;
        std::erase_if(allowed,
                      [&](const Version& release) { return !allows_release(trim(bound, ", "), release); });
        if (!allowed.empty()) all = allowed;
    }
    return all;
}

// Without each line that speaks of another vendor's GPUs, and the lines that are indented below it.
std::string without_other_vendors(const std::string& code) {
    std::string kept;
    std::size_t skipped_depth = std::string::npos;
    for (const std::string& line : split_lines(code)) {
        const std::size_t depth = line.find_first_not_of(" \t\r");
        if (depth > skipped_depth) continue;
        const bool is_foreign =
            has_match(R"((?i)^(?!.*\bnot\b).*(?<![a-z])(?:objc|f?sycl|metal|hip|rocm)(?![a-z]))", line);
        skipped_depth = is_foreign ? depth : std::string::npos;
        if (!is_foreign) kept += line + "\n";
    }
    return kept;
}

// The standard before C++20 that setup.py always asks for, if any.
std::optional<std::string> old_cxx_standard(const SurveyedProject& project) {
    const std::string code = without_other_vendors(all_text(project.setup_files()));
    const Strings flags = find_each(R"((-std=(?:c|gnu)\+\+1[147]))", code);
    if (flags.empty() || has_match(R"((?:c|gnu)\+\+2\w)", code)) return std::nullopt;
    return flags[0];
}

class AxesDraft {
public:
    AxesDraft(const SurveyedProject& project, const Cibuildwheel& cibuildwheel)
        : project_(project), cibuildwheel_(cibuildwheel) {}

    DraftedAxes write(bool has_torch, bool has_cuda) {
        if (has_torch) choose_torches();
        if (has_cuda) choose_cudas();
        choose_pythons();
        if (uses_workflow_)
            axes_.notes.insert(axes_.notes.begin(), fmt::format("The matrix follows {}.", workflow_.file));
        return axes_;
    }

private:
    void choose_torches() {
        std::vector<Version> allowed = allowed_torches(project_);
        drop_torches_for_cxx20(allowed);
        std::ranges::copy_if(workflow_.torches, std::back_inserter(axes_.torches),
                             [&](const Version& each) { return std::ranges::contains(allowed, each); });
        uses_workflow_ = !axes_.torches.empty();
        if (uses_workflow_ && axes_.torches.back() < allowed.back())
            axes_.notes.push_back(fmt::format(
                "The newest torch that the project allows is {}: add it to `torch` to build for it too.",
                allowed.back().text()));
        if (!uses_workflow_) {
            // A newer toolkit than the usual one would ask its users for a newer driver.
            while (allowed.size() > 1 && cuda_on_pypi(allowed.back()) > usual_cudas().back() &&
                   cuda_on_pypi(allowed[0]) <= usual_cudas().back())
                allowed.pop_back();
            // One toolkit builds for all whose torch on PyPI has its major.
            const int major = cuda_on_pypi(allowed.back()).part(0);
            std::erase_if(allowed, [&](const Version& each) { return cuda_on_pypi(each).part(0) != major; });
            axes_.torches.assign(
                allowed.end() - static_cast<std::ptrdiff_t>(std::min(allowed.size(), most_drafted_torches)),
                allowed.end());
        }
        if (axes_.torches.size() > 1)
            axes_.notes.emplace_back(
                "Each torch version takes 5 GB of disk. Remove those that you do not need from `torch`.");
    }

    void drop_torches_for_cxx20(std::vector<Version>& allowed) {
        const Version first{{2, 14}};
        const std::optional<std::string> flag = old_cxx_standard(project_);
        if (!flag || allowed.front() >= first || allowed.back() < first ||
            std::ranges::any_of(workflow_.torches, [&](const Version& each) { return each >= first; }))
            return;
        std::erase_if(allowed, [&](const Version& each) { return each >= first; });
        axes_.notes.push_back(
            fmt::format("torch {} and later are left out: they need C++20, and the build passes {}.",
                        first.text(), *flag));
    }

    // A toolkit serves the torches and the drivers of its whole major, so the newest of each will do.
    void choose_cudas() {
        std::map<int, Version> by_major;
        for (const Version& cuda : workflow_.cudas) {
            if (cuda >= Version{{12, 1}} && find_toolkit(builtin_cuda_tables(), cuda) != nullptr)
                by_major[cuda.part(0)] = cuda;
        }
        if (!axes_.torches.empty()) {
            std::erase_if(by_major, [&](const auto& each) {
                return std::ranges::none_of(
                    axes_.torches, [&](const Version& torch) { return has_build(torch, each.second); });
            });
        }
        const bool is_from_workflow = !by_major.empty();
        // pip gives a wheel on PyPI the torch of PyPI, which is for one CUDA major.
        for (const Version& torch : axes_.torches) {
            const Version cuda = cuda_on_pypi(torch);
            if (!cuda.empty()) by_major[cuda.part(0)] = std::max(by_major[cuda.part(0)], cuda);
        }
        axes_.cudas = by_major.empty() ? usual_cudas()
                                       : map_each(by_major, [](const auto& each) { return each.second; });
        uses_workflow_ = uses_workflow_ || is_from_workflow;
        std::vector<Version> left_out;
        std::ranges::set_difference(workflow_.cudas, axes_.cudas, std::back_inserter(left_out));
        if (is_from_workflow && !left_out.empty())
            axes_.notes.push_back(
                fmt::format("That workflow also builds for CUDA {}. The recipe needs only the newest release "
                            "of each major from 12 on, whose wheel works with that whole major.",
                            listed(left_out)));
        if (!is_from_workflow && axes_.cudas.size() == 1) {
            axes_.notes.push_back(
                fmt::format("PyPI's torch {} is for CUDA {}. To build for another major version of CUDA too, "
                            "add it to `cuda`.",
                            axes_.torches.back().text(), axes_.cudas[0].part(0)));
        } else if (!is_from_workflow) {
            axes_.notes.emplace_back(
                "The project does not say which CUDA versions it supports, so `cuda` is a guess: check it.");
        }
    }

    static bool has_build(const Version& torch, const Version& cuda) {
        return std::holds_alternative<TorchBuild>(
            choose_torch_build(torch_row(torch), default_python, "x86_64", cuda));
    }

    void choose_pythons() {
        const Pyproject& python = project_.python;
        const std::string classifiers = join(python.classifiers, "\n") + "\n" + project_.text_of("setup.py") +
                                        project_.text_of("setup.cfg");
        Strings named = usual_pythons();
        const bool follows_workflow = uses_workflow_ && !workflow_.pythons.empty();
        std::erase_if(named, [&](const std::string& each) {
            return follows_workflow
                       ? !std::ranges::contains(workflow_.pythons, each)
                       : !matches_glob("*Python :: " + python_release(each).text() + "[!0-9,]*", classifiers);
        });
        Strings chosen = cibuildwheel_.pythons.value_or(named.empty() ? usual_pythons() : named);
        const bool wants_threads =
            cibuildwheel_.pythons || follows_workflow || classifiers.contains("Free Threading");
        std::erase_if(chosen, [&](const std::string& each) {
            const auto has_it = [&](const Version& torch) {
                return std::ranges::contains(torch_row(torch).pythons, each);
            };
            return !allows_python(python.requires_python.value_or(""), each) ||
                   std::ranges::contains(cibuildwheel_.skipped_pythons, each) ||
                   (!axes_.torches.empty() && std::ranges::none_of(axes_.torches, has_it)) ||
                   (is_free_threaded(each) && (!wants_threads || each == "3.13t")) ||
                   (each == "3.9" && !cibuildwheel_.pythons && named.empty());
        });
        if (chosen.empty() || (!cibuildwheel_.pythons && named.empty() && !python.requires_python))
            axes_.notes.emplace_back(
                "The project does not say which Python versions it supports, so `python` is a guess: check "
                "it.");
        axes_.pythons = chosen.empty() ? Strings{default_python} : chosen;
        // A value that gets no wheel is an error.
        std::erase_if(axes_.torches, [&](const Version& torch) {
            return !chosen.empty() &&
                   std::ranges::find_first_of(chosen, torch_row(torch).pythons) == chosen.end();
        });
    }

    const SurveyedProject& project_;
    const Cibuildwheel& cibuildwheel_;
    const WorkflowMatrix workflow_ = read_workflow_matrix(project_);
    bool uses_workflow_ = false;
    DraftedAxes axes_;
};

}  // namespace

Strings usual_pythons() { return split("3.9 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t"); }

DraftedAxes draft_axes(const SurveyedProject& project, const Cibuildwheel& cibuildwheel, bool has_torch,
                       bool has_cuda) {
    return AxesDraft(project, cibuildwheel).write(has_torch, has_cuda);
}

}  // namespace relctl
