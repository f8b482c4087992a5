#include "trial/wheel_trial.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/progress.hpp"
#include "packaging/pythons.hpp"
#include "rules/dependencies.hpp"
#include "rules/trials.hpp"
#include "toolchain/python.hpp"
#include "toolchain/system.hpp"
#include "trial/imports.hpp"
#include "trial/pins.hpp"
#include "trial/plain_wheel.hpp"

namespace relctl {
namespace {

Version usual_glibc() { return {{2, 28}}; }

class TrialRun {
public:
    TrialRun(const WheelTrial& trial, Engine& engine, TrialResult& result)
        : trial_(trial), engine_(engine), result_(result) {}

    void run() {
        choose_place(glibc_);
        if (trial_.settings.lender) {
            Installation installation(place_, resolver_);
            installation.borrow_packages();
            result_.findings.unproven.push_back(
                {"that its declared dependencies suffice", "those of --python were borrowed"});
            try_in(installation, {}, "borrowed");
            return;
        }
        const std::optional<Strings> highest = resolve_highest();
        if (!highest) return;
        std::optional<Strings> lowest;
        {
            Installation installation(place_, resolver_);
            installation.install(*highest);
            if (trial_.is_first) lowest = lowest_pins(wheel_, resolver_, installation.site_packages());
            try_in(installation, *highest, "highest");
        }
        if (!lowest || lowest == highest || !result_.ok()) return;
        Installation installation(place_, resolver_);
        installation.install(*lowest);
        try_in(installation, *lowest, "lowest");
    }

private:
    [[nodiscard]] bool is_foreign() const { return trial_.machine != host_machine(); }

    void choose_place(const Version& level) {
        const std::optional<Version> glibc = system_glibc_for(level);
        std::string python = trial_.python;
        if (is_foreign() && !engine_.is_isolated())
            throw Error(Exit::host,
                        "it is for " + trial_.machine + ", and only a container can emulate that");
        if (!engine_.is_isolated()) {
            const std::optional<std::string> wanted =
                wheel_.wheel_name.value().abis[0] == "none" ? std::nullopt : std::optional(python);
            const fs::path program =
                trial_.settings.lender
                    ? find_program(*trial_.settings.lender).value_or(*trial_.settings.lender)
                    : host_python(engine_, wanted).program;
            place_ = {.engine = &engine_,
                      .image = {.title = "this machine"},
                      .program = program,
                      .title = "this machine"};
            python = version_of(program);
        } else if (glibc) {
            // Beside another processor's libraries it only lends its shell.
            const Image system = obtain_system(is_foreign() ? usual_glibc() : *glibc, python);
            place_ = {.engine = &engine_,
                      .image = system,
                      .program = system.root / system_python,
                      .title = "glibc " + glibc->text() + (is_foreign() ? " under qemu" : "")};
            if (is_foreign()) place_.foreign = obtain_foreign_system(trial_.machine, *glibc, python);
        } else {
            throw Error(Exit::host, "relctl has no system with glibc " + level.text());
        }
        resolver_ = {.program = place_.program,
                     .python = python,
                     .machine = trial_.machine,
                     .glibc = glibc.value_or(level),
                     .find_links = trial_.find_links,
                     .torch = trial_.candidate.torch};
    }

    static std::string version_of(const fs::path& python) {
        const Outcome outcome =
            relctl::run({.arguments = {python.string(), "-c",
                                       "import sys; print('%d.%d' % sys.version_info[:2] + sys.abiflags)"},
                         .separate_errors = true});
        if (!outcome.ok()) throw Error(Exit::host, python.string() + " does not work");
        return std::string(trim(outcome.output));
    }

    std::optional<Strings> resolve_highest() {
        try {
            return highest_pins(wheel_, resolver_);
        } catch (const NoSolution& error) {
            // Many projects no longer publish wheels for the older levels.
            if (resolver_.glibc < usual_glibc()) {
                choose_place(usual_glibc());
                return resolve_highest();
            }
            if (!error.is_conflict()) throw;
            result_.findings.error(
                rule::dependency, "",
                fmt::format("it cannot be installed under Python {}: {}", trial_.python, error.what()),
                "correct its requirements");
            return std::nullopt;
        }
    }

    void try_in(Installation& installation, const Strings& pins, const std::string& versions) {
        show_status(fmt::format("{}: trying it under Python {}, with the {} versions", wheel_.file_name,
                                resolver_.python, versions));
        if (const std::optional<std::string> complaint = installation.install_wheel(wheel_.path)) {
            if (!engine_.is_isolated())
                throw Error(Exit::host, "this machine's Python refuses it: " + join(split(*complaint), " "));
            result_.findings
                .error(rule::import_failure, "", "it does not install under Python " + resolver_.python,
                       "correct what the installer names")
                .output = *complaint;
            return;
        }
        result_.tried.push_back({.python = resolver_.python,
                                 .system = place_.title,
                                 .versions = versions,
                                 .packages = installed_versions(installation.site_packages())});
        if (!wheel_.binaries().empty() && (!engine_.is_isolated() || resolver_.glibc != glibc_))
            result_.findings.unproven.push_back(
                {"that it runs on glibc " + glibc_.text(), "it was tried on " + place_.title});
        const bool imports = try_imports(trial_.candidate, installation, result_);
        if (!result_.ok()) return;
        const Processor* processor =
            trial_.is_first && versions == "highest" ? try_on_oldest(installation) : nullptr;
        if (trial_.test == nullptr || !result_.ok()) return;
        // Beside a GPU the tests run on this machine, which may have what the trial's system lacks.
        if (!imports && (!trial_.settings.has_gpu || is_foreign())) {
            result_.findings.unproven.push_back({"that its tests pass", "it could not be imported here"});
            return;
        }
        if (install_test_requirements(installation, pins))
            trial_.test->run(trial_.candidate, installation, processor, result_);
    }

    bool install_test_requirements(Installation& installation, const Strings& pins) {
        const Strings& needed = trial_.settings.test.value().requirements;
        try {
            if (!needed.empty() && !trial_.settings.lender)
                installation.install(highest_pins(wheel_, resolver_, joined(pins, needed)));
            return true;
        } catch (const NoSolution& error) {
            // No version of a test tool may fit an old dependency.
            if (error.is_conflict() && result_.tried.back().versions != "lowest") {
                result_.findings.error(
                    rule::project_test, "",
                    std::string("what the tests require cannot be installed: ") + error.what(),
                    "correct `test.requires`");
            } else {
                result_.findings.unproven.push_back(
                    {"that its tests pass, with the " + result_.tried.back().versions + " versions",
                     error.what()});
            }
            return false;
        }
    }

    const Processor* try_on_oldest(Installation& installation) {
        if (processors_.empty() || wheel_.binaries().empty()) return nullptr;
        if (is_foreign() || find_qemu())
            return try_imports_on_oldest(processors_, trial_.candidate, installation, result_);
        result_.findings.unproven.push_back(
            {"that it imports on an " + processors_[0].level + " processor",
             "qemu-" + host_machine() + " is not installed; its package is qemu-user"});
        return nullptr;
    }

    const WheelTrial& trial_;
    Engine& engine_;
    TrialResult& result_;
    const WorkFolder work_{"wheel"};
    const ArtifactFacts wheel_ = as_plain_wheel(trial_.candidate.facts(), work_.path());
    const Version glibc_ = glibc_level_of(*trial_.candidate.verdict);
    const std::vector<Processor> processors_ =
        processors_from(trial_.machine, trial_.settings.cpu, system_glibc_for(glibc_).value_or(glibc_));
    Place place_;
    Resolver resolver_;
};

}  // namespace

Version glibc_level_of(const Verdict& wheel) {
    std::optional<Version> oldest;
    for (const std::string& tag : wheel.claimed) {
        if (const std::optional<Platform> platform = Platform::parse(tag))
            oldest = std::min(oldest.value_or(platform->level), platform->level);
    }
    // A tag such as linux_x86_64 promises nothing.
    return oldest.value_or(
        std::max(usual_glibc(), Platform::parse(wheel.computed).value_or(Platform{}).level));
}

void WheelTrial::run(Engine& engine, TrialResult& result) const { TrialRun(*this, engine, result).run(); }

}  // namespace relctl
