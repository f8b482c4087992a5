#include <fmt/format.h>
#include <set>

#include "artifact/modules.hpp"
#include "base/lists.hpp"
#include "dependencies/nvidia_wheels.hpp"
#include "dependencies/torch_builds.hpp"
#include "packaging/pythons.hpp"
#include "platform/tables.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule dependency({
    .name = "dependency",
    .topic = Topic::native_code,
    .finds = "A library of NVIDIA's or torch's that the requirements do not bring: none names it, or one "
             "names another CUDA major, a retired name, or a version that lacks a symbol. One that no search "
             "path leads to. With `--resolve`, requirements that conflict.",
    .why = "pip succeeds and the import fails, or pip fails.",
    .remedy = "Correct `dependencies` in `pyproject.toml`, or let a [backend core](matrix.md#dependencies) "
              "derive them.",
});

}  // namespace rule

namespace {

// Distributions of these names tend to require NVIDIA's wheels in their turn.
const Strings& gpu_names() {
    static const Strings globs = split(
        "*torch* jax* tensorflow* tensorrt* *cuda* *_cu1[0-9]* *gpu* libcu* cupy* "
        "nvmath* vllm* paddle* *lightning* nvidia_*");
    return globs;
}

// "cublas" for nvidia_cublas_cu12 and for nvidia_cublas.
std::string part_of_name(const std::string& key) {
    return key.starts_with("nvidia_") ? split_once(key.substr(7), "_cu1").first : "";
}

struct Need {
    std::vector<const MemberFacts*> users;
    bool is_left_outside = true;  // By the recipe or --exclude, for all of them.
};

class DependencyCheck {
public:
    DependencyCheck(const CheckContext& context, Findings& findings)
        : context_(context), findings_(findings) {
        for (const MemberFacts* binary : context.binaries()) {
            for (const std::string& folder : folders_searched(*binary)) searched_.insert(folder);
            for (const Dependency& each : context.dependencies_of(*binary)) {
                const Supplier supplier = supplier_of(each.name);
                if (each.found != nullptr || each.unreached != nullptr || supplier == Supplier::unknown ||
                    supplier == Supplier::driver)
                    continue;
                Need& need = needs_[each.name];
                need.users.push_back(binary);
                need.is_left_outside = need.is_left_outside && context.is_left_outside(*binary, each.name);
            }
        }
    }

    void run() {
        check_retired_names();
        for (const Supply& supply : context_.expected.supplies) {
            if (!supply.conflict) continue;
            findings_.error(
                rule::dependency, "", "its requirements cannot be installed together: " + *supply.conflict,
                "correct them; for a wheel of yours that is not on the index yet, pass --find-links");
        }
        bool told_of_torch = false;
        Strings rocm;
        for (const auto& [library, need] : needs_) {
            if (supplier_of(library) == Supplier::toolkit) {
                check_toolkit_library(library, need);
            } else if (supplier_of(library) == Supplier::rocm) {
                if (!need.is_left_outside && !context_.is_supplied(library)) rocm.push_back(library);
            } else if (!told_of_torch) {
                told_of_torch = report_missing_torch(library, need);
            }
        }
        if (!rocm.empty() && !context_.expected.has_recipe &&
            context_.unseen_requirement({"*torch*", "*rocm*"}) == nullptr) {
            findings_.warning(
                rule::external_library, "", "its users must install ROCm themselves, with " + join(rocm),
                "say so where they install it; to accept it, pass --exclude " + shell_quote(rocm[0]));
        }
        if (left_to_system_.empty()) return;
        findings_.warning(
            rule::external_library, "",
            "its users must install CUDA themselves, with " + join(left_to_system_),
            "require the nvidia-* wheels that have them; to accept it, " +
                context_.expected.how_to_set("external", "--exclude " + shell_quote(left_to_system_[0])));
    }

private:
    void check_retired_names() {
        for (const DeclaredRequirement& each : context_.requirements) {
            const std::string part = replace_all(part_of_name(each.key), "_", "-");
            if (!each.key.ends_with("_cu13") || !std::ranges::contains(platform_tables().retired, part))
                continue;
            findings_.error(
                rule::dependency, "",
                fmt::format("`{}` cannot be installed: that name is only a placeholder", each.text),
                "from CUDA 13 on, require nvidia-" + part);
            has_retired_name_ = true;
        }
    }

    bool report_missing_torch(const std::string& library, const Need& need) {
        if (need.is_left_outside || requirement_for(context_.requirements, "torch") ||
            context_.is_supplied(library) || context_.expected.has_recipe) {
            return false;
        }
        const bool may_come = context_.unseen_requirement(gpu_names()) != nullptr;
        findings_.add(error_if(!may_come && is_imported(need)), rule::dependency, need.users[0]->name,
                      fmt::format("it needs {}, and the wheel does not require torch", library),
                      "require the torch that it was built with; if users bring their own on purpose, pass "
                      "--exclude 'libtorch*' --exclude 'libc10*'");
        return true;
    }

    // Whether a module needs it, by itself or through other libraries.
    [[nodiscard]] bool is_imported(const Need& need) const {
        return std::ranges::any_of(need.users,
                                   [&](const MemberFacts* user) { return imported_.contains(user); });
    }

    void check_toolkit_library(const std::string& library, const Need& need) {
        std::vector<const NvidiaWheel*> wheels;
        for (const int major : cuda_majors_with_wheels) {
            const NvidiaWheel* wheel = nvidia_wheel_with(library, major);
            if (wheel == nullptr) continue;
            wheels.push_back(wheel);
            if (const auto requirement = requirement_for(context_.requirements, wheel->name)) {
                check_releases(library, need, *wheel, *requirement);
                check_search_path(library, need, *wheel, *requirement);
                check_needless_major(*wheel);
                return;
            }
        }
        if (context_.is_supplied(library) || has_retired_name_) return;
        if (!wheels.empty() &&
            (report_other_major(library, need, *wheels[0]) || report_torchs_major(library, need, wheels)))
            return;
        if (need.is_left_outside || context_.expected.has_recipe || may_come_unnamed()) return;
        // `repair` gives a path for each of NVIDIA's layouts, in case a user has such a wheel. One alone is a
        // plan.
        const Strings folders = nvidia_folders(library);
        const auto leading =
            std::ranges::count_if(folders, [&](const std::string& each) { return searched_.contains(each); });
        if (leading == 1 && folders.size() > 1 && !wheels.empty()) {
            findings_
                .error(
                    rule::dependency, need.users[0]->name,
                    fmt::format("it looks for {} in one of NVIDIA's wheels, but does not require that wheel",
                                library),
                    "require " + wheels.back()->name)
                .cause = wheels.back()->name;
        } else {
            left_to_system_.push_back(library);
        }
    }

    // Through a requirement of which relctl does not know what it requires.
    [[nodiscard]] bool may_come_unnamed() const {
        const Strings leaves{"cuda_runtime", "cuda_nvrtc", "nvjitlink", "curand",
                             "nccl",         "ml_py",      "nvtx",      "cuda_cupti"};
        return std::ranges::any_of(context_.requirements, [&](const DeclaredRequirement& each) {
            return (!each.is_optional || each.key == "cuda_toolkit") && matches_any(gpu_names(), each.key) &&
                   !std::ranges::contains(leaves, part_of_name(each.key)) && context_.is_unseen(each);
        });
    }

    bool report_other_major(const std::string& library, const Need& need, const NvidiaWheel& wheel) {
        const std::string part = part_of_name(escaped_name(wheel.name));
        const DeclaredRequirement* other =
            find_first(context_.requirements, [&](const DeclaredRequirement& each) {
                return !each.is_optional && part_of_name(each.key) == part;
            });
        // A wheel with code for both majors may require just the usual one.
        const std::string stem = split_once(library, ".so").first + ".so";
        const auto majors =
            std::ranges::count_if(needs_, [&](const auto& each) { return each.first.starts_with(stem); });
        if (other == nullptr || majors > 1) return false;
        findings_.error(rule::dependency, need.users[0]->name,
                        fmt::format("it needs {}, and `{}` is for another CUDA major", library, other->text),
                        "require " + wheel.name);
        return true;
    }

    // torch brings NVIDIA's wheels of its own CUDA major.
    bool report_torchs_major(const std::string& library, const Need& need,
                             const std::vector<const NvidiaWheel*>& wheels) {
        const std::optional<DeclaredRequirement> torch = requirement_for(context_.requirements, "torch");
        if (!torch || torch->is_optional || !context_.for_pypi() || wheels.size() > 1 || !is_imported(need))
            return false;
        std::optional<std::pair<Version, Version>> newest;
        for (const auto& [release, builds] : builtin_torch_releases()) {
            if (allows_release(torch->specifiers, release) && builds.pypi.contains(context_.machine))
                newest = {release, builds.pypi.at(context_.machine).at(0)};
        }
        if (!newest || nvidia_wheel_with(library, newest->second.part(0)) != nullptr) return false;
        const bool has_both = std::ranges::any_of(needs_, [&](const auto& each) {
            return each.first.starts_with("libcudart") &&
                   nvidia_wheel_with(each.first, newest->second.part(0)) != nullptr;
        });
        findings_.add(error_if(!has_both), rule::dependency, need.users[0]->name,
                      fmt::format("it needs {}, and PyPI's torch {} brings CUDA {}", library,
                                  newest->first.text(), newest->second.text()),
                      "build with that torch's CUDA major, or require " + wheels[0]->name);
        return true;
    }

    void check_needless_major(const NvidiaWheel& used) {
        if (context_.artifact.merged && context_.artifact.merged->differ_in("cuda")) return;
        for (const DeclaredRequirement& each : context_.requirements) {
            const bool is_other_major = each.key != escaped_name(used.name) &&
                                        part_of_name(each.key) == part_of_name(escaped_name(used.name));
            const bool has_both = std::ranges::count_if(needs_, [](const auto& need) {
                                      return need.first.starts_with("libcudart");
                                  }) > 1;
            if (!is_other_major || each.is_optional || has_both || !told_.insert(each.key).second) continue;
            findings_.warning(
                rule::dependency, "",
                fmt::format("it requires {} beside {}, which is the one that it links", each.name, used.name),
                "drop the requirement for the other CUDA major");
        }
    }

    void check_releases(const std::string& library, const Need& need, const NvidiaWheel& wheel,
                        const DeclaredRequirement& requirement) {
        const auto is_allowed = [&](const Version& release) { return requirement.allows(release.text()); };
        const Version* lowest = find_first(wheel.releases, is_allowed);
        const int major = wheel.releases.at(0).part(0);
        if (lowest == nullptr) {
            // It may name a release that is newer than the table.
            if (is_allowed(Version{{major, 999}}) ||
                requirement.specifiers.contains(fmt::format("={}.", major)))
                return;
            findings_.error(rule::dependency, need.users[0]->name,
                            fmt::format("it needs {}, which is missing from every release that `{}` allows",
                                        library, requirement.text),
                            fmt::format("require {}>={},<{}", wheel.name, major, major + 1));
            return;
        }
        std::tuple<Version, std::string, std::string> latest;
        for (const MemberFacts* user : need.users) {
            for (const std::string& symbol : user->elf->imports) {
                if (const auto added = wheel.later_symbols.find(symbol); added != wheel.later_symbols.end())
                    latest = std::max(latest, {added->second, symbol, user->name});
            }
        }
        const auto& [floor, symbol, user] = latest;
        if (floor <= *lowest) return;
        // With no floor stated, only a user who has an old one already is harmed.
        findings_.add(error_if(requirement.specifiers.find_first_of(">=") != std::string::npos),
                      rule::dependency, user,
                      fmt::format("it calls {}, which came with {} {}, and `{}` allows {}", symbol,
                                  wheel.name, floor.text(), requirement.text, lowest->text()),
                      fmt::format("require {}>={}", wheel.name, floor.text()));
    }

    void check_search_path(const std::string& library, const Need& need, const NvidiaWheel& wheel,
                           const DeclaredRequirement& requirement) {
        const bool may_be_preloaded =
            context_.loading.opens_libraries ||
            std::ranges::any_of(context_.requirements, [](const auto& each) {
                return matches_any(gpu_names(), each.key) && !each.key.starts_with("nvidia_");
            });
        if (searched_.contains(wheel.folder) || may_be_preloaded) return;
        findings_.add(error_if(!requirement.is_optional && is_imported(need)), rule::dependency,
                      need.users[0]->name,
                      fmt::format("{} puts {} in {}, and no search path leads there", wheel.name, library,
                                  wheel.folder),
                      fmt::format("add {} to its search path",
                                  origin_entry(installed_path(need.users[0]->name), wheel.folder)));
    }

    const CheckContext& context_;
    Findings& findings_;
    const std::set<const MemberFacts*> imported_ = context_.imported_binaries();
    std::map<std::string, Need> needs_;
    std::set<std::string> searched_;
    std::set<std::string> told_;
    Strings left_to_system_;
    bool has_retired_name_ = false;
};

}  // namespace

void check_dependencies(const CheckContext& context, Findings& findings) {
    DependencyCheck(context, findings).run();
}

}  // namespace relctl
