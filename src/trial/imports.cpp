#include "trial/imports.hpp"

#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "dependencies/declared.hpp"
#include "platform/policy.hpp"
#include "rules/binaries.hpp"
#include "rules/trials.hpp"
#include "trial/probe.hpp"

namespace relctl {
namespace {

using Kind = LoadFailure::Kind;

bool is_from_loader(const LoadFailure& failure) {
    return !failure.missing_library.empty() ||
           matches_any({"*undefined symbol*", "*version*not found*"}, failure.message);
}

std::string subject_of(const LoadFailure& failure) {
    return fmt::format("that {} {}", failure.target, failure.kind == Kind::core ? "loads" : "imports");
}

// The first line, with the symbol as its source spells it.
std::string message_of(const LoadFailure& failure) {
    const std::string line = split_once(failure.message, "\n").first;
    const auto [start, rest] = split_once(line, "undefined symbol: ");
    const std::string symbol = rest.substr(0, rest.find_first_of(", "));
    return rest.empty() ? line : start + "undefined symbol: " + demangle(symbol) + rest.substr(symbol.size());
}

// A package beside the one that has the project's name, which imports what an extra brings.
bool is_package_of_an_extra(const ArtifactFacts& wheel, const LoadFailure& failure) {
    const std::string project = escaped_name(wheel.wheel_name.value().project);
    const auto needed =
        requirement_for(declared_requirements(wheel), split_once(failure.missing_module, ".").first);
    return failure.kind == Kind::package && failure.target != project && needed && needed->is_optional &&
           wheel.member(project + "/__init__.py") != nullptr;
}

class ImportJudge {
public:
    ImportJudge(const Candidate& candidate, const Installation& installation, const Tried& tried,
                bool package_imports)
        : candidate_(candidate),
          installation_(installation),
          tried_(tried),
          package_imports_(package_imports) {}

    // Why the failure says nothing about the wheel, if that is so.
    [[nodiscard]] std::optional<std::string> excuse(const LoadFailure& failure) const {
        if (!failure.missing_library.empty() && !failure.library_is_installed &&
            is_users_to_bring(failure.missing_library))
            return "it leaves " + failure.missing_library + " to the user's system";
        if (installation_.place().foreign && failure.message.contains("Exec format error"))
            return "it starts a program of its own, which qemu does not follow";
        if (failure.missing_module == "torch" && !requirement_for(requirements_, "torch") &&
            matches_any(candidate_.left_to_system, "libtorch.so"))
            return "it leaves torch to the user";
        if (failure.kind != Kind::package && failure.message.contains("undefined symbol: aoti_torch_") &&
            !tried_.packages.contains("torch"))
            return "it leaves torch to the user";
        if (!failure.missing_module.empty() && tried_.versions == "borrowed")
            return "the Python whose packages were borrowed has no " + failure.missing_module;
        if (tried_.versions == "borrowed" && !failure.library_is_installed && !package_imports_ &&
            supplier_of(failure.missing_library) == Supplier::torch)
            return "the Python whose packages were borrowed has no " + failure.missing_library;
        const bool is_inner = failure.kind == Kind::module && failure.target.contains('/');
        if (is_package_of_an_extra(candidate_.facts(), failure) ||
            (!failure.missing_module.empty() && is_inner &&
             std::ranges::any_of(requirements_, &DeclaredRequirement::is_optional)))
            return "it needs " + failure.missing_module + ", which may come with an extra";
        if (is_inner && tried_.versions == "lowest" && !is_from_loader(failure) && !is_core(failure) &&
            failure.missing_module.empty() && package_imports_)
            return "its package imports without it, and it needs more than the lowest versions: " +
                   message_of(failure);
        if (is_inner && package_imports_ && failure.message.contains("from partially initialized module"))
            return "it loads, and then imports a module that must be imported before it";
        // Nobody can have such an installation in use.
        if (failure.dependency_fails_alone && tried_.versions == "lowest")
            return failure.dependency + " does not import by itself, under Python " + tried_.python;
        const Strings wants_gpu{"coreunavailable*", "*no gpu*",      "*gpu*not *",          "*needs*gpu*",
                                "*requires*gpu*",   "*cuda driver*", "*nvidia driver*",     "*no cuda*",
                                "*no_device*",      "*nodevice*",    "*stub*library*",      "*nvcc*",
                                "*cuda_home*",      "*cuda_path*",   "*cuda*not available*"};
        if (!is_from_loader(failure) && failure.missing_module.empty() &&
            matches_any(wants_gpu, lower(failure.message)))
            return "it asks for a GPU or a toolkit as it is imported: " + message_of(failure);
        return std::nullopt;
    }

    [[nodiscard]] Finding finding(const LoadFailure& failure) const {
        if (failure.kind == Kind::command) {
            return {.rule = &rule::import_failure,
                    .message =
                        fmt::format("its command `{}` cannot start: {}", failure.target, message_of(failure)),
                    .hint = "correct its entry in `project.scripts`, or include the module"};
        }
        const std::string whose = failure.dependency.empty() ? "" : " in " + failure.dependency;
        const std::string when =
            tried_.versions == "lowest" ? " with the lowest versions that it allows" : "";
        return {.rule = failure.kind == Kind::package || (failure.kind == Kind::module && !is_core(failure))
                            ? &rule::import_failure
                            : &rule::core_load,
                .path = failure.target,
                .message = fmt::format("{}{}{}, under Python {}: {}",
                                       failure.kind == Kind::package ? "`import " + failure.target + "` fails"
                                                                     : "it does not load",
                                       whose, when, tried_.python, message_of(failure)),
                .hint = remedy(failure),
                .output = is_from_loader(failure) ? "" : failure.output};
    }

private:
    [[nodiscard]] bool is_core(const LoadFailure& failure) const {
        return candidate_.expected.core_of(failure.target) != nullptr;
    }

    [[nodiscard]] bool is_users_to_bring(const std::string& library) const {
        const Supplier supplier = supplier_of(library);
        // A wheel that installs some of NVIDIA's has not chosen to rely on a system's toolkit.
        return supplier == Supplier::driver || matches_any(candidate_.left_to_system, library) ||
               policies_for(Libc::glibc, "x86_64").back().allows_library(library) ||
               (supplier == Supplier::toolkit && !fs::exists(installation_.site_packages() / "nvidia"));
    }

    [[nodiscard]] std::string remedy(const LoadFailure& failure) const {
        if (tried_.versions == "lowest") {
            Strings floors;
            for (const DeclaredRequirement& each : requirements_) {
                if (!each.is_optional && tried_.packages.contains(each.key))
                    floors.push_back(each.name + " " + tried_.packages.at(each.key));
            }
            return "raise the floor of the one at fault; these were installed: " + join(floors);
        }
        if (!failure.missing_module.empty())
            return "require the distribution that has " + failure.missing_module +
                   "; if it is the wheel's own, include it";
        if (failure.library_is_installed)
            return "it is installed: add its folder to the binary's search path, or load it first";
        if (!failure.missing_library.empty())
            return "require the wheel that has it, or ship it with `vendor`";
        if (matches_any({"*undefined symbol: _Z*3c10*", "*undefined symbol: _Z*2at[0-9]*",
                         "*undefined symbol: _Z*5torch*"},
                        failure.message))
            return "require the torch that it was built with";
        if (is_from_loader(failure))
            return "link with -Wl,-z,defs to find what is missing, or require the version that has it";
        if (failure.message.contains("static TLS")) return "compile without -ftls-model=initial-exec";
        return "do nothing at load time that can fail on a machine with only the wheel and its dependencies";
    }

    const Candidate& candidate_;
    const Installation& installation_;
    const Tried& tried_;
    bool package_imports_;
    DeclaredRequirements requirements_ = declared_requirements(candidate_.facts());
};

// A package picks among such builds by itself.
bool is_for_a_later_processor(const LoadFailure& failure) {
    return failure.kind != Kind::package &&
           matches_any({"*avx*", "*fma*", "*sse[34]*", "*[-_]v[234]*", "*sve*"}, lower(failure.target));
}

}  // namespace

std::string remedy_for_instructions(const Candidate& candidate) {
    return "compile without -march=native, or choose the code at run time; to promise a later processor, " +
           std::string(candidate.expected.has_recipe ? "set `support.cpu` in the recipe" : "pass --cpu");
}

bool try_imports(const Candidate& candidate, Installation& installation, TrialResult& result) {
    ProbeResult probed = probe(candidate, installation);
    if (std::ranges::any_of(probed.failures, [](const LoadFailure& each) {
            return supplier_of(each.missing_library) == Supplier::driver;
        })) {
        installation.add_driver_stubs();
        probed = probe(candidate, installation);
    }
    Tried& tried = result.tried.back();
    if (probed.passed > 0) tried.steps.push_back(counted(probed.passed, "import"));
    for (const std::string& binary : probed.loaded) result.loads[binary].system = tried.system;
    const bool imports = std::ranges::none_of(probed.failures, [&](const LoadFailure& failure) {
        return failure.kind == Kind::package && !is_package_of_an_extra(candidate.facts(), failure);
    });
    const ImportJudge judge(candidate, installation, tried, imports);
    // A package and the binary that it imports fail with one message, which is told of the binary.
    std::ranges::stable_sort(probed.failures, std::greater(), &LoadFailure::kind);
    Strings told;
    for (const LoadFailure& failure : probed.failures) {
        const std::string cause = split_once(failure.message, "Error: ").second.empty()
                                      ? failure.message
                                      : split_once(failure.message, "Error: ").second;
        if (const std::optional<std::string> excuse = judge.excuse(failure)) {
            result.findings.unproven.push_back({subject_of(failure), *excuse});
            result.loads[failure.target] = {.obstacle = *excuse};
        } else {
            if (failure.kind != Kind::package || !std::ranges::contains(told, cause))
                result.findings.all.push_back(judge.finding(failure));
            result.loads[failure.target] = {.failure = message_of(failure)};
            told.push_back(cause);
        }
    }
    return imports;
}

const Processor* try_imports_on_oldest(const std::vector<Processor>& processors, const Candidate& candidate,
                                       Installation& installation, TrialResult& result) {
    std::optional<Unproven> first_obstacle;
    const Processor* working = nullptr;
    for (const Processor& processor : processors) {
        ProbeResult probed = probe(candidate, installation, &processor);
        std::erase_if(probed.failures, [&](const LoadFailure& each) {
            const bool failed_anyway =
                result.loads.contains(each.target) && result.loads.at(each.target).system.empty();
            return failed_anyway || is_for_a_later_processor(each);
        });
        const LoadFailure* own = find_first(probed.failures, [](const LoadFailure& each) {
            return each.is_illegal_instruction && each.dependency.empty();
        });
        if (own != nullptr) {
            result.findings.error(
                rule::isa_level, own->target,
                fmt::format("{} crashes on an {} processor: {}", own->target, processor.level, own->message),
                remedy_for_instructions(candidate));
            return nullptr;
        }
        if (probed.failures.empty()) {
            result.tried.back().steps.push_back("again on " + processor.level);
            working = &processor;
            break;
        }
        // The wheel's own code can still be tried, on the oldest that its dependencies allow.
        const LoadFailure* foreign =
            find_first(probed.failures, [](const LoadFailure& each) { return !each.dependency.empty(); });
        if (!first_obstacle) {
            first_obstacle = {"that it imports on an " + processor.level + " processor",
                              foreign != nullptr ? foreign->dependency + " itself needs a later one"
                                                 : message_of(probed.failures[0])};
        }
    }
    if (first_obstacle) result.findings.unproven.push_back(*first_obstacle);
    return working;
}

}  // namespace relctl
