#include "trial/wheel_trial.hpp"

#include <fmt/format.h>

#include "artifact/builds.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/progress.hpp"
#include "rules/checks.hpp"
#include "rules/trials.hpp"
#include "toolchain/python.hpp"
#include "toolchain/system.hpp"
#include "trial/builds.hpp"
#include "trial/pins.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

class TrialRun {
public:
    TrialRun(const WheelTrial& trial, Engine& engine, TrialResult& result)
        : trial_(trial), engine_(engine), result_(result) {}

    void run() {
        if (is_foreign() && !engine_.is_isolated()) {
            throw Error(Exit::host, "it is for " + trial_.machine + ", and only a container can emulate that",
                        "use another --engine");
        }
        if (!system_glibc_for(glibc_) && engine_.is_isolated())
            throw Error(Exit::host, "it has no system with glibc " + glibc_.text(), "use --engine host");
        if (trial_.settings.lender) {
            try_with_borrowed_packages();
            return;
        }
        python_ = choose_python();
        const std::vector<Solution> highest =
            solve(resolver_in(place_for(oldest_system_)), users_torch(), [&](const Error& error) {
                report(rule::dependency, "it cannot be installed under Python " + python_, error,
                       trial_.candidate.dependencies_from.is_only_pypi
                           ? "correct its requirements, which must all be on PyPI; for a wheel of yours that "
                             "is not there yet, pass --find-links"
                           : "correct its requirements; for a wheel of yours that is not on the index yet, "
                             "pass --find-links");
            });
        if (highest.empty()) return;
        extras_.emplace(wheel_, highest[0].resolver, engine_);
        if (trial_.is_first)
            result_.run_step("extras", "resolve its extras", [&] { extras_->check(result_.findings); });
        std::optional<Solution> lowest;
        for (const Solution& solution : highest) {
            Installation installation(place_for(solution.resolver.glibc), solution.resolver);
            installation.install(solution.pins);
            const bool is_first = trial_.is_first && &solution == highest.data();
            if (is_first) lowest = lowest_solution(solution, installation);
            if (!try_in(installation, solution.pins, "highest", is_first)) return;
        }
        if (!lowest) return;
        Installation installation(place_for(lowest->resolver.glibc), lowest->resolver);
        installation.install(lowest->pins);
        try_in(installation, lowest->pins, "lowest", false);
    }

private:
    [[nodiscard]] bool is_foreign() const { return trial_.machine != host_machine(); }

    [[nodiscard]] Place place_for(const Version& glibc) const {
        if (engine_.is_isolated()) return system_place(engine_, python_, trial_.machine, glibc);
        return host_place(engine_, python_on_host(python_, wheel_.wheel_name.value().abis[0] == "none"));
    }

    [[nodiscard]] Resolver resolver_in(const Place& place) const {
        return {.program = place.program,
                .python = place.python,
                .machine = trial_.machine,
                .glibc = oldest_system_,
                .sources = trial_.candidate.dependencies_from};
    }

    // An abi3 wheel's tag allows Pythons that its dependencies have given up, or have yet to reach.
    std::string choose_python() {
        if (trial_.pythons.size() == 1) return python_;
        Resolver resolver = resolver_in(place_for(oldest_system_));
        resolver.glibc = system_glibcs().back();
        for (const std::string& python : trial_.pythons) {
            resolver.python = python;
            if (python == trial_.pythons.back() || has_wheels_for_all(wheel_, resolver)) break;
            result_.findings.unproven.push_back(
                {"that it works under Python " + python, "its dependencies have no wheels for that"});
        }
        return resolver.python;
    }

    [[nodiscard]] Strings users_torch() const {
        const std::optional<std::string>& torch = trial_.candidate.users_torch;
        const auto required = requirement_for(declared_requirements(wheel_), "torch");
        return torch && (!required || required->is_optional) ? Strings{*torch} : torch_pin_of(wheel_);
    }

    // Nothing if the requirements cannot be met, which `fail` is then told.
    std::vector<Solution> solve(const Resolver& resolver, const Strings& more,
                                const std::function<void(const Error&)>& fail) {
        try {
            return highest_solutions(wheel_, resolver, engine_, more);
        } catch (const Error& error) {
            if (error.exit() != Exit::rule) throw;
            fail(error);
            return {};
        }
    }

    void report(const Rule& rule, const std::string& what, const Error& error, const std::string& hint) {
        const Problem& problem = error.problems()[0];
        result_.findings
            .error(rule, "", what + ": " + problem.message, problem.hint.empty() ? hint : problem.hint)
            .output = problem.output;
        result_.findings.unproven.push_back(
            {.what = &rule == &rule::dependency ? "that it installs and works" : "that its tests pass",
             .why = "the requirements could not be met",
             .cause = Unproven::Cause::not_tried});
    }

    [[nodiscard]] std::optional<Solution> lowest_solution(const Solution& highest,
                                                          const Installation& installation) const {
        const std::optional<Strings> pins =
            lowest_pins(wheel_, highest.resolver, installation.site_packages(), users_torch());
        if (!pins || pins == highest.pins) return std::nullopt;
        return Solution{.resolver = highest.resolver, .pins = *pins};
    }

    void try_with_borrowed_packages() {
        const Place place = host_place(engine_, trial_.settings.lender.value());
        Installation installation(place, resolver_in(place));
        installation.borrow_packages();
        result_.findings.unproven.push_back({"that its declared dependencies suffice",
                                             "the trial used the packages of --python in their place"});
        if (!wheel_.binaries().empty())
            result_.findings.unproven.push_back(
                {"that it imports on the oldest processor", "--borrow-packages was given"});
        try_in(installation, {}, "borrowed", false);
    }

    // Whether the next step is worth running. A waived error does not stop it.
    bool is_sound() {
        apply_waivers(result_.findings.all, trial_.candidate.expected.waivers);
        return std::ranges::none_of(result_.findings.all, [](const Finding& each) {
            return each.severity == Severity::error && each.rule != &rule::dependency;
        });
    }

    bool install_wheel(Installation& installation) {
        const std::optional<std::string> complaint = installation.install_wheel(wheel_.path);
        if (!complaint) return true;
        if (!engine_.is_isolated()) {
            throw Error(Exit::host, "this machine's Python refuses it: " + join(split(*complaint), " "),
                        "name another --python, or use another --engine");
        }
        result_.findings
            .error(rule::import_failure, "", "it does not install under Python " + python_,
                   "correct what the installer names")
            .output = *complaint;
        result_.findings.unproven.push_back(
            {.what = "that it works", .why = "it does not install", .cause = Unproven::Cause::not_tried});
        return false;
    }

    bool try_in(Installation& installation, const Strings& pins, const std::string& versions, bool is_first) {
        const Place& place = installation.place();
        show_status(fmt::format("{}: trying it under Python {}, with the {} versions", wheel_.file_name,
                                place.python, versions));
        if (!install_wheel(installation)) return false;
        lead_to_build(wheel_, installation);
        const bool is_on_own_glibc = engine_.is_isolated() && installation.resolver().glibc == glibc_;
        if (!wheel_.binaries().empty() && !is_on_own_glibc && result_.tried.empty())
            result_.findings.unproven.push_back(
                {"that it runs on glibc " + glibc_.text(), "it was tried on " + place.title});
        result_.tried.push_back({.python = place.python,
                                 .system = place.title,
                                 .versions = versions,
                                 .packages = installed_versions(installation.site_packages())});
        check_clashes(wheel_, installation.site_packages(), result_.findings);
        const std::optional<Unproven> obstacle = try_imports(trial_.candidate, trial_.settings, installation,
                                                             extras_ ? &*extras_ : nullptr, result_);
        if (!is_sound()) return false;
        const Processor* processor = is_first ? try_oldest_processor(installation) : nullptr;
        if (trial_.test == nullptr || !is_sound()) return is_sound();
        // Beside a GPU the tests run on this machine, which may have what the trial's system lacks.
        if (obstacle && (!trial_.settings.has_gpu || is_foreign())) {
            result_.findings.unproven.push_back(*obstacle);
        } else if (install_test_requirements(installation, pins)) {
            trial_.test->run(trial_.candidate, installation, processor, result_);
        }
        return is_sound();
    }

    const Processor* try_oldest_processor(Installation& installation) {
        const std::optional<std::string>& cpu = trial_.settings.cpu;
        const std::vector<Processor> promised = processors_from(trial_.machine, cpu, glibc_);
        if (promised.empty() || wheel_.binaries().empty()) return nullptr;
        processors_ = engine_.is_isolated()
                          ? processors_from(trial_.machine, cpu, installation.resolver().glibc)
                          : promised;
        if (processors_[0].level != promised[0].level) {
            result_.findings.unproven.push_back(
                {"that it imports on " + promised[0].title(),
                 installation.place().title + " itself needs a newer processor"});
        }
        const Processor* working = nullptr;
        result_.run_step("oldest-processor", "try it on " + processors_[0].title(), [&] {
            working = try_on_oldest(processors_, trial_.candidate, installation, result_);
        });
        return working;
    }

    bool install_test_requirements(Installation& installation, const Strings& pins) {
        const Strings& needed = trial_.settings.test.value().requirements;
        if (needed.empty() || trial_.settings.lender) return true;
        // The tests' own tools may come from any of the user's indexes.
        Resolver resolver = installation.resolver();
        resolver.sources.is_only_pypi = false;
        const std::vector<Solution> solutions =
            solve(resolver, joined(pins, needed), [&](const Error& error) {
                report(rule::project_test,
                       fmt::format("what the tests require cannot be installed beside the {} versions",
                                   result_.tried.back().versions),
                       error, "correct `test.requires`, or the lower bounds of the wheel's own requirements");
            });
        if (solutions.empty()) return false;
        Strings more = solutions[0].pins;
        std::erase_if(more, [&](const std::string& pin) { return std::ranges::contains(pins, pin); });
        installation.install(more, solutions[0].resolver);
        return true;
    }

    const WheelTrial& trial_;
    Engine& engine_;
    TrialResult& result_;
    const WorkFolder work_{"wheel"};
    const ArtifactFacts wheel_ = as_plain_wheel(trial_.candidate.facts(), work_.path());
    const Version glibc_ = glibc_level_of(trial_.candidate.verdict);
    const Version oldest_system_ = system_glibc_for(glibc_).value_or(glibc_);
    std::vector<Processor> processors_;
    std::string python_ = trial_.pythons.at(0);
    std::optional<Extras> extras_;
};

}  // namespace

void WheelTrial::run(Engine& engine, TrialResult& result) const { TrialRun(*this, engine, result).run(); }

}  // namespace relctl
