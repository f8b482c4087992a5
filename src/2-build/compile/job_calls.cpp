#include "compile/job_calls.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/lists.hpp"
#include "compile/command_variables.hpp"
#include "compile/compiler_commands.hpp"
#include "compilers/flags.hpp"
#include "stages/stand_ins.hpp"
#include "toolchain/python.hpp"

namespace relctl {
namespace {

// More than can run, so that the queue has a choice of what to start.
constexpr unsigned least_calls_at_once = 32;

bool is_source_name(const std::string& file) {
    return matches_any({"*.c", "*.cc", "*.cpp", "*.cxx", "*.cu"}, file);
}

// The source, or else the output, of a call that compiles or links. The others run at once, as they are: a
// question such as --version, a build system's test of the compiler, and a call in a pipe, which must not
// wait while its partner holds the last processor.
std::optional<std::string> subject_of(const Call& call) {
    const Strings probes{"*/CMakeFiles/CMakeScratch/*", "*/CMakeFiles/CMakeTmp/*",
                         "*/CMakeFiles/[0-9]*/CompilerId*", "*/meson-private/*", "*conftest.*"};
    std::optional<std::string> source;
    std::optional<std::string> output;
    for (std::size_t index = 1; index < call.words.size(); ++index) {
        const std::string& word = call.words[index];
        if (matches_any({"-", "/dev/std*", "/dev/fd/*", "-E", "-M", "-MM", "-###", "--version"}, word) ||
            matches_any(probes, word))
            return std::nullopt;
        if (call.words[index - 1] == "-o") {
            output = word;
        } else if (!source && !word.starts_with('-') && is_source_name(word)) {
            source = word;
        }
    }
    if (call.folder.empty() || matches_any(probes, call.folder + "/")) return std::nullopt;
    return source ? source : output;
}

// Of "[3/84] nvcc ...", 84.
std::optional<std::size_t> count_of_ninja_steps(const std::string& line) {
    const std::string start = split_once(trim(line), "] ").first;
    return matches_glob("\\[[0-9]*/[0-9]*", start) ? parse_unsigned(split_once(start, "/").second)
                                                   : std::nullopt;
}

KernelSettings kernel_settings(const Sandbox& sandbox, const fs::path& scratch) {
    const BuildSpec& core = sandbox.core();
    const bool has_torch = core.environment.torch.has_value();
    const std::string line_info = core.environment.line_info.value_or(has_torch ? "project" : "all");
    const std::string sharing = core.environment.share_kernels.value_or("checked");
    KernelSettings kernels{.drops_line_info = line_info == "none",
                           .dependency_headers = {"*/site-packages/*", "*/dist-packages/*"}};
    if (sandbox.python_folder())
        kernels.dependency_headers.push_back(
            escape_glob(sandbox.engine().path_of(python_packages_mount(*sandbox.python_folder()))) + "/*");
    if (has_torch || line_info == "project")
        kernels.positions = line_info == "all" ? HeaderPositions::kept : HeaderPositions::fixed;
    if (has_torch && core.cuda && core.cuda->toolkit.shares_kernels && sharing != "never") {
        kernels.sharing_toolkit = core.cuda->toolkit.release.text();
        if (sharing == "checked") kernels.proof = std::make_shared<KernelProof>(scratch / "proof");
    }
    return kernels;
}

}  // namespace

bool takes_calls(const Sandbox& sandbox) {
    // LD_PRELOAD cannot name a path with a space or a colon, and nvcc's listing does not quote the others.
    return sandbox.shares_files() && sandbox.tools().cc &&
           sandbox.engine().path_of(calls_mount(sandbox)).find_first_of(" \t\n:$`\"'\\,;&|<>()*?[") ==
               std::string::npos;
}

Mount calls_mount(const Sandbox& sandbox) {
    return {.host = sandbox.work_folder() / "stages",
            .guest = "/relctl/stages",
            .writable = true,
            .is_live = sandbox.shares_files()};
}

void add_helpers(Job& job, const Sandbox& sandbox) {
    const Mount& mount = job.mounts.emplace_back(calls_mount(sandbox));
    for (const char* file : {"containers/trace.c", "containers/call.c", "containers/with-helpers.sh"})
        write_embedded(file, mount.host);
    job.arguments.insert(
        job.arguments.begin(),
        {"/bin/sh", sandbox.engine().path_of(mount) + "/with-helpers.sh", sandbox.tools().cc.value().path});
}

CallSettings call_settings(const Sandbox& sandbox) {
    const BuildSpec& core = sandbox.core();
    const Mount mount = calls_mount(sandbox);
    return {.core = core.id,
            .family = call_family(core),
            .cc = sandbox.tools().cc.value_or(Program()).path,
            .scratch = mount.host,
            .scratch_in_job = sandbox.engine().path_of(mount),
            .own_commands = sandbox.scratch_in_job() + "/bin",
            .secrets = sandbox.secrets(),
            .kernels = kernel_settings(sandbox, mount.host),
            .is_one_of_cells = core.cell.contains("python") || core.cell.contains("torch"),
            .memory = core.environment.memory,
            .launcher = core.environment.uses_sccache ? std::optional(sandbox.tools().sccache.value().path)
                                                      : std::nullopt};
}

Outcome run_taking_calls(Job job, const Sandbox& sandbox, Pool& pool, CallHandler handler) {
    const BuildSpec& core = sandbox.core();
    std::shared_ptr<void> listener;
    if (takes_calls(sandbox)) {
        listener = listen_for_calls(calls_mount(sandbox).host / "calls",
                                    std::max(least_calls_at_once, pool.width()), std::move(handler));
        if (pool.workers != nullptr) write_embedded("containers/enter.c", calls_mount(sandbox).host);
    }
    if (pool.shard != nullptr) {
        for (const auto& [name, value] : stand_in_variables()) job.environment[name] = value;
    }
    // Its server starts outside all that, since the compilers that it runs have had their turn.
    if (core.environment.uses_sccache) job = with_sccache(std::move(job), sandbox);
    Outcome outcome = sandbox.engine().run(job);
    listener.reset();
    if (outcome.ok() && core.environment.uses_sccache)
        say(fmt::format("{}: {}", core.id, sccache_summary(outcome.output)));
    return outcome;
}

OwnBuildEnding run_own_build(const Job& job, const Sandbox& sandbox, Pool& pool, bool keeps_files) {
    const BuildSpec& core = sandbox.core();
    OwnBuildEnding ending;
    std::mutex mutex;
    std::once_flag warned;
    CallSettings settings = call_settings(sandbox);
    settings.source_folders = {job.folder, sandbox.scratch_in_job() + "/sdist/project",
                               sandbox.scratch_in_job()};
    settings.keeps_files = keeps_files;
    settings.adds_line_tables = core.backend() != nullptr && core.environment.splits_debug_info();
    settings.on_plan = [&](const std::string& file, const CallPlan& plan) {
        if (const std::optional<std::string> warning = arch_warning(core, file, plan.targets))
            std::call_once(warned, [&] { warn(sandbox.secrets().hide(*warning)); });
    };
    const auto handler = [&](Caller& caller) -> std::optional<int> {
        if (caller.call().environment.contains("RELCTL_MAKES_CALLS")) {
            run_kernel_proof(caller, pool, settings);
            return 0;
        }
        const std::optional<std::string> subject = subject_of(caller.call());
        if (!subject) return std::nullopt;
        const std::string file = shown_path(*subject, caller.call(), settings);
        CallResult end = run_call(caller.call(), {file, "whole"}, "", caller, pool, settings);
        const std::scoped_lock lock(mutex);
        if (end.kept) ending.kept.push_back(std::move(*end.kept));
        for (const std::string& flags : end.flags) {
            append(ending.linked, libraries_named_in(split(flags, " \t\n,\"")));
            const std::optional<std::string> flag = native_target_in(flags);
            // A build may also try that flag on a file of its own, to learn what the compiler takes.
            if (!flag || file.starts_with('/') || !is_source_name(file)) continue;
            warn(
                fmt::format("{}: its build compiles with {}, so the wheel could crash on other processors, "
                            "and relctl will not release it",
                            core.id, *flag));
            ending.native_flag = *flag;
        }
        return end.status;
    };
    Job helped = job;
    if (settings.kernels.proof) {
        // After the build, one more program hands itself to relctl, so that the proof runs in the same job.
        // A shard's build may well fail, on its stand-ins.
        const std::string script =
            fmt::format(R"(status=0; "$@"{}; RELCTL_MAKES_CALLS=1 /bin/sh -c :; exit $status)",
                        pool.shard != nullptr ? " || status=$?" : "");
        helped.arguments = joined({"/bin/sh", "-ec", script, "sh"}, job.arguments);
    }
    helped.on_line = [&](const std::string& line) {
        if (const std::optional<std::size_t> count = count_of_ninja_steps(line))
            pool.forecast.expect_files(core.id, *count);
        if (job.on_line) job.on_line(line);
    };
    if (takes_calls(sandbox)) add_helpers(helped, sandbox);
    ending.outcome = run_taking_calls(helped, sandbox, pool, handler);
    if (settings.kernels.proof && ending.outcome.ok()) settings.kernels.proof->require(core.id);
    if (takes_calls(sandbox)) return ending;
    // Only its output then tells of its calls.
    for (const std::string& line : split_lines(ending.outcome.output)) {
        if (line.contains(" -c ")) ending.native_flag = native_target_in(line).value_or(ending.native_flag);
    }
    return ending;
}

}  // namespace relctl
