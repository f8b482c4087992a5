#include "trial/project_test.hpp"

#include <csignal>
#include <fmt/format.h>

#include "base/json.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "engine/engines.hpp"
#include "rules/checks.hpp"
#include "rules/trials.hpp"
#include "trial/packages.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

constexpr int default_test_seconds = 1800;
constexpr std::size_t longest_log = 8 * mebibyte;
constexpr std::size_t longest_excerpt = 4000;
constexpr const char* project_placeholder = "{project}";

Strings with_project(Strings command, const std::string& folder) {
    const bool is_script = command.size() == 3 && command[1] == "-ec";
    for (std::string& word : command)
        word = replace_all(word, project_placeholder, is_script ? shell_quote(folder) : folder);
    return command;
}

}  // namespace

ProjectTest::ProjectTest(const TrialSettings& settings)
    : settings_(settings),
      test_(settings.test.value()),
      title_(settings.test_is_short ? "the command" : "the tests") {
    if (!join(test_.command).contains(project_placeholder)) return;
    sources_ = take_snapshot(settings.plan != nullptr ? settings.plan->recipe.source : fs::current_path(),
                             {.folder = "", .outputs = settings.outputs});
}

std::string ProjectTest::digest() const {
    return digest_of({test_.command, test_.requirements, test_.timeout_seconds.value_or(0),
                      settings_.test_is_short,
                      sources_ ? Json{sources_->facts.files, sources_->facts.executables} : Json()});
}

ProjectTest::Ending ProjectTest::run_once(const Candidate& candidate, Installation& installation,
                                          const Processor* processor, Engine* engine) const {
    Ending ending;
    Installation::Run request{.arguments = test_.command,
                              .timeout_seconds = test_.timeout_seconds.value_or(default_test_seconds),
                              .processor = processor,
                              .engine = engine,
                              .passed = engine != nullptr ? Strings{"CUDA_VISIBLE_DEVICES"} : Strings()};
    const WorkFolder work("test");
    if (sources_) {
        Engine& runner = engine != nullptr ? *engine : *installation.place().engine;
        const PrivateCopy copy(*sources_, work.path() / "project", runner);
        // pytest may put the project on the path. Without these, `import` still finds the installed package.
        for (const auto& [path, source] : package_sources(candidate.facts(), sources_->files()))
            fs::remove(copy.root() / source);
        for (const std::string& source : modules_left_out(candidate.facts(), sources_->files())) {
            if (!matches_any({"*test*"}, base_name(source))) fs::remove(copy.root() / source);
        }
        const Mount project{.host = copy.root(),
                            .guest = "/project",
                            .writable = runner.shares_files(installation.place().image)};
        request.mounts = {project};
        request.arguments = with_project(test_.command, runner.path_of(project));
    }
    ending.outcome = installation.run(request);
    std::string output = std::exchange(ending.outcome.output, "");
    if (settings_.plan != nullptr) output = secrets_of(*settings_.plan).hide(std::move(output));
    const std::string_view end =
        std::string_view(output).substr(output.size() - std::min(output.size(), longest_log));
    ending.log = (end.size() < output.size() ? "[the start of the output was dropped]\n" : "") +
                 std::string(trim(end, "\n")) + "\n";
    return ending;
}

void ProjectTest::report(const Ending& ending, const Tried& tried, Findings& findings) const {
    WorkFolder kept("test-log");
    write_file(kept.path() / "test.log", ending.log);
    kept.keep();
    const std::string how =
        ending.outcome.timed_out
            ? fmt::format("ran out of time after {} s", test_.timeout_seconds.value_or(default_test_seconds))
            : fmt::format("failed with status {}", ending.outcome.status);
    const std::string remedy = ending.outcome.timed_out ? "raise `test.timeout`; "
                               : ending.outcome.status == 127
                                   ? "list the programs that it runs under `test.requires`; "
                                   : "";
    findings
        .error(
            rule::project_test, "",
            fmt::format("{} {}, under Python {}{}", title_, how, tried.python,
                        tried.versions == "lowest" ? " with the lowest versions that the wheel allows" : ""),
            remedy + "the log is " + (kept.path() / "test.log").string())
        .output =
        last_lines(ending.log.substr(ending.log.size() - std::min(ending.log.size(), longest_excerpt)), 20);
}

void ProjectTest::run(const Candidate& candidate, Installation& installation, const Processor* processor,
                      TrialResult& result) {
    Tried& tried = result.tried.back();
    show_status(fmt::format("{}: running {}", candidate.facts().file_name, title_));
    // No engine is asked to pass a GPU through. Tests that share one run in turn, for its memory.
    const std::unique_ptr<Engine> host =
        settings_.has_gpu && !installation.place().foreign ? open_host() : nullptr;
    std::unique_lock lock(gpu_, std::defer_lock);
    if (host) lock.lock();
    const Ending ending = run_once(candidate, installation, nullptr, host.get());
    if (host) lock.unlock();
    if (host) result.may_be_cached = false;
    const bool is_suspect =
        std::ranges::contains(candidate.verdict.findings, &rule::isa_level, &Finding::rule);
    if (is_suspect && ending.outcome.status == 128 + SIGILL) {
        result.findings.error(rule::isa_level, "",
                              title_ + " met an illegal instruction on this machine's processor",
                              remedy_for_instructions(candidate));
        return;
    }
    if (!ending.outcome.ok()) {
        report(ending, tried, result.findings);
        return;
    }
    tried.steps.push_back(title_ + (host ? " with the GPU" : ""));
    result.test_ran_on_gpu = host != nullptr;

    // `check` does not look for aarch64's later instructions.
    if (processor == nullptr || (!settings_.test_is_short && !is_suspect && !installation.place().foreign))
        return;
    const Ending emulated = run_once(candidate, installation, processor, nullptr);
    const std::string binary =
        split_once(split_once(emulated.log, "illegal instruction in ").second, "\n").first;
    const std::string member = split_once(binary, "site-packages/").second;
    const bool is_foreign = !binary.empty() && candidate.facts().member(normal_path(member)) == nullptr;
    if (emulated.outcome.ok()) {
        tried.steps.push_back(title_ + " on " + processor->title());
    } else if ((emulated.outcome.status == 128 + SIGILL || !binary.empty()) && !is_foreign) {
        result.findings.error(rule::isa_level, normal_path(member),
                              fmt::format("{} met an illegal instruction on {}", title_, processor->title()),
                              remedy_for_instructions(candidate));
    } else if (is_foreign) {
        result.findings.unproven.push_back(
            {fmt::format("that {} would pass on {}", title_, processor->title()),
             (member.empty() ? binary : member) + " needs a newer processor"});
    } else {
        result.findings
            .error(
                rule::untried, "oldest-processor",
                fmt::format("{} passed here, but on qemu's emulation of {} it {}", title_, processor->title(),
                            emulated.outcome.timed_out
                                ? "ran out of time"
                                : fmt::format("ended with status {}", emulated.outcome.status)),
                "if the emulator is at fault, waive `untried` for the path oldest-processor")
            .output = last_lines(emulated.log, 8).substr(0, longest_excerpt);
    }
}

}  // namespace relctl
