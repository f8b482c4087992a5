#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "dependencies/declared.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "engine/engines.hpp"
#include "rules/trials.hpp"
#include "trial/excuses.hpp"
#include "trial/packages.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

using Kind = LoadFailure::Kind;

// Each round may show one more library that is opened by name.
constexpr int most_probes = 6;

// The first line, with the symbol as its source spells it.
std::string message_of(const LoadFailure& failure) {
    const std::string line = split_once(failure.message, "\n").first;
    const auto [start, rest] = split_once(line, "undefined symbol: ");
    const std::string symbol = rest.substr(0, rest.find_first_of(", "));
    return rest.empty() ? line : start + "undefined symbol: " + demangle(symbol) + rest.substr(symbol.size());
}

// What many modules fail by, without the kind of exception, which differs between a module and a library.
std::string cause_of(const LoadFailure& failure) {
    const std::string cause = split_once(failure.message, "Error: ").second;
    return cause.empty() ? failure.message + (failure.kind >= Kind::extension ? failure.target : "") : cause;
}

// Python, Cython and NumPy warn in these words, and then go on.
bool warns_of_another_abi(const std::string& warning) {
    return matches_any(
        {"*c api version mismatch*", "*compile*time*version*does not match*", "*binary incompatib*",
         "*compiled using numpy*", "*compiled against*version*", "*built for python*",
         "*compiled for python*", "*built with python*", "*compiled with python*"},
        lower(warning));
}

class ImportJudge {
public:
    ImportJudge(const Candidate& candidate, const Excuses& excuses, TrialResult& result)
        : candidate_(candidate), excuses_(excuses), result_(result) {}

    std::optional<Unproven> judge(ProbeResult probed) {
        for (const std::string& part : probed.loaded) {
            if (!part.ends_with(".py")) result_.loads[part].system = tried_.system;
        }
        // A package and the binary that it imports fail with one message, which is told of the binary.
        std::ranges::stable_sort(probed.failures, std::greater(), &LoadFailure::kind);
        std::set<std::string> parts(probed.loaded.begin(), probed.loaded.end());
        const std::size_t loaded = parts.size();
        for (const LoadFailure& failure : probed.failures) {
            const std::optional<Excuse> excuse = excuses_.of(failure);
            if (!excuse || excuse->kind != Excuse::Kind::optional) parts.insert(failure.target);
            if (excuse) {
                add_excused(failure, *excuse);
            } else {
                add_fault(failure);
            }
        }
        if (loaded > 0)
            tried_.steps.push_back((loaded < parts.size() ? fmt::format("only {} of ", loaded) : "") +
                                   counted(parts.size(), "import"));
        for (const auto& [cause, targets] : unproven_) {
            result_.findings.unproven.push_back(
                {.what = fmt::format("that {} can be loaded{}", join_some(targets), with_versions()),
                 .why = cause.second,
                 .cause = cause.first});
        }
        add_remarks(probed);
        return obstacle_;
    }

private:
    void add_excused(const LoadFailure& failure, const Excuse& excuse) {
        if (failure.kind >= Kind::package) result_.loads[failure.target] = {.obstacle = excuse.why};
        if (excuse.kind == Excuse::Kind::optional) {
            if (failure.kind != Kind::statement) tried_.optional_modules[failure.target] = excuse.why;
            return;
        }
        result_.may_be_cached = false;
        const auto cause =
            excuse.kind == Excuse::Kind::no_gpu ? Unproven::Cause::no_gpu : Unproven::Cause::other;
        if (failure.kind == Kind::package && excuses_.is_entry_point(failure))
            obstacle_ = {
                .what = "that its tests pass", .why = "it could not be imported here", .cause = cause};
        if (excuse.kind != Excuse::Kind::untried) {
            unproven_[{cause, excuse.why}].push_back(failure.target);
            return;
        }
        result_.findings
            .error(rule::untried, "import",
                   fmt::format("relctl could not import {}: {}", failure.module, excuse.why),
                   "try it on a machine that has that, with `relctl verify --engine host`, and waive "
                   "`untried` here")
            .output = failure.output;
    }

    void add_fault(const LoadFailure& failure) {
        if (failure.error_number == ENOSPC) fail_on_file("write", cache_root(), ENOSPC);
        if (failure.kind >= Kind::package) result_.loads[failure.target] = {.failure = message_of(failure)};
        Finding finding = finding_of(failure);
        std::vector<Finding> alone{finding};
        apply_waivers(alone, candidate_.expected.waivers);
        // One cause is one finding, but a waiver for one module does not cover the others.
        if (told_.contains(cause_of(failure))) return;
        if (alone[0].waived.empty()) told_.insert(cause_of(failure));
        result_.findings.all.push_back(std::move(finding));
    }

    [[nodiscard]] std::string with_versions() const {
        return tried_.versions == "lowest" ? " with the lowest versions that it allows" : "";
    }

    [[nodiscard]] Finding finding_of(const LoadFailure& failure) const {
        const bool is_core =
            failure.kind == Kind::core ||
            (failure.kind == Kind::extension && candidate_.expected.core_of(failure.target) != nullptr);
        const bool is_left_out = failure.missing_from == "wheel" && failure.kind == Kind::statement;
        return {.rule = is_left_out                                 ? &rule::left_out
                        : is_core && failure.missing_module.empty() ? &rule::core_load
                                                                    : &rule::import_failure,
                .path = failure.target,
                .message = fmt::format("{}{}{}, under Python {}: {}", what_failed(failure),
                                       failure.dependency.empty() ? "" : " in " + failure.dependency,
                                       with_versions(), tried_.python, message_of(failure)),
                .hint = remedy(failure),
                .output = failure.is_from_loader || failure.kind == Kind::statement ? "" : failure.output};
    }

    static std::string what_failed(const LoadFailure& failure) {
        const std::string statement = "`import " + failure.module + "`";
        if (failure.is_at_exit) {
            return fmt::format("after {}, Python crashes or hangs as it exits",
                               failure.module.empty() ? "importing all of its modules" : statement);
        }
        if (failure.kind == Kind::dependency) return statement + " works alone, and fails beside this wheel";
        if (failure.company != LoadFailure::Company::alone) {
            return statement + " works alone, and fails after " +
                   (failure.company == LoadFailure::Company::after_dependencies
                        ? "its dependencies"
                        : "the wheel's other modules");
        }
        if (failure.kind == Kind::statement) return fmt::format("the import on line {} fails", failure.line);
        if (failure.kind == Kind::command)
            return fmt::format("its command `{}` cannot start", failure.target);
        if (failure.kind >= Kind::extension) return "it does not load";
        return failure.module.empty() ? "nothing can be imported" : statement + " fails";
    }

    [[nodiscard]] std::string remedy(const LoadFailure& failure) const {
        if (failure.is_at_exit)
            return "use no Python object in a destructor or an exit handler, and leave no thread running";
        if (failure.company != LoadFailure::Company::alone)
            return "give the types, operators and libraries that they register names of their own";
        if (const auto source =
                source_of_module(candidate_.facts(), candidate_.sources, failure.missing_module))
            return "the wheel lacks " + *source +
                   ": have the backend find every package, with or without an __init__.py";
        if (failure.missing_from == "wheel")
            return "include " + failure.missing_module + " in the wheel, or correct the import";
        if (tried_.versions == "lowest")
            return "raise the lower bound of the dependency at fault; these were installed: " + floors();
        if (failure.missing_from == "python")
            return "this Python has no " + failure.missing_module +
                   ": do without it, or narrow `requires-python`";
        if (failure.missing_from == "dependency")
            return "require the versions that have " + failure.missing_module;
        if (!failure.missing_module.empty())
            return "add the package that provides " + failure.missing_module +
                   " to `dependencies` in pyproject.toml; if that module is your own, include it in the "
                   "wheel";
        if (failure.kind == Kind::command) return "correct its module, or its entry in `project.scripts`";
        if (failure.loads_with_others)
            return "it works only after another module: import that one in it, or break the cycle";
        if (failure.library_is_installed)
            return "that library is installed, but not found: add its folder to the binary's search path, or "
                   "load it first";
        if (!failure.missing_library.empty())
            return "require the wheel that has it, or ship it with `vendor`";
        if (matches_any({"*undefined symbol: _Z*3c10*", "*undefined symbol: _Z*2at[0-9]*",
                         "*undefined symbol: _Z*5torch*"},
                        failure.message))
            return "require the torch that it was built with";
        if (failure.is_from_loader)
            return "link with -Wl,-z,defs to find what is missing, or require the version that has it";
        if (failure.message.contains("static TLS")) return "compile without -ftls-model=initial-exec";
        return "make it load on a machine that has only the wheel and its dependencies";
    }

    [[nodiscard]] std::string floors() const {
        Strings floors;
        for (const DeclaredRequirement& each : declared_requirements(candidate_.facts())) {
            if (!each.is_optional && tried_.packages.contains(each.key))
                floors.push_back(each.name + " " + tried_.packages.at(each.key));
        }
        return join(floors);
    }

    void add_remarks(ProbeResult& probed) {
        Findings& findings = result_.findings;
        for (const auto& [path, message] : probed.syntax_errors) {
            findings.error(rule::import_failure, path, "it does not parse " + message,
                           "correct it, raise `requires-python`, or leave the file out");
        }
        for (const auto& [path, header] : probed.missing_includes) {
            const std::string beside = "/" + normal_path(join_path(folder_of(path), header));
            const bool is_in_sources = std::ranges::any_of(
                candidate_.sources,
                [&](const std::string& source) { return ("/" + source).ends_with(beside); });
            if (!is_in_sources && is_provided_header(header)) continue;
            findings.error(
                rule::left_out, path,
                fmt::format(R"(it includes "{}", which is neither in the wheel nor in a dependency)", header),
                "list the header as package data; write <...> for one that the user's system has");
        }
        sort_unique(probed.warnings);
        for (const auto& [path, message] : probed.warnings) {
            const bool is_other_abi = warns_of_another_abi(message);
            if (!is_other_abi && tried_.versions == "lowest") continue;
            findings.add(
                error_if(is_other_abi), rule::import_warning, path,
                fmt::format("its import warns, under Python {}: {}", tried_.python,
                            join(split(message), " ")),
                is_other_abi
                    ? "build it with the Python of the wheel's tag, and with a dependency that it allows"
                : message.contains("GIL")
                    ? "declare that the module needs no GIL, with the slot Py_mod_gil"
                    : "every user will see this: fix its cause, or warn when the feature is first used");
        }
    }

    const Candidate& candidate_;
    const Excuses& excuses_;
    TrialResult& result_;
    Tried& tried_ = result_.tried.back();
    std::set<std::string> told_;
    std::map<std::pair<Unproven::Cause, std::string>, Strings> unproven_;
    std::optional<Unproven> obstacle_;
};

}  // namespace

std::optional<Unproven> try_imports(const Candidate& candidate, const TrialSettings& settings,
                                    Installation& installation, Extras* extras, TrialResult& result) {
    SystemLibraries libraries(candidate, installation, !settings.lender);
    libraries.bring_linked();
    ProbeResult probed = probe(candidate, installation);
    for (int round = 1;
         round < most_probes &&
         libraries.bring(map_each(probed.failures, std::mem_fn(&LoadFailure::missing_library)));
         ++round)
        probed = probe(candidate, installation);

    const Place& place = installation.place();
    const bool has_gpu = settings.has_gpu && !place.foreign;
    if (has_gpu && place.engine->is_isolated() &&
        std::ranges::any_of(probed.failures, [](const LoadFailure& each) {
            return (each.asked_for_gpu && each.is_refusal) ||
                   supplier_of(each.missing_library) == Supplier::driver;
        })) {
        probed = probe(candidate, installation, open_host().get());
        result.may_be_cached = false;
        result.tried.back().steps.emplace_back("imports beside the GPU");
    }
    return ImportJudge(candidate, Excuses(candidate, result.tried.back(), libraries, extras, has_gpu), result)
        .judge(std::move(probed));
}

}  // namespace relctl
