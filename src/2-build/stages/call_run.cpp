#include "stages/call_run.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "compilers/nvcc.hpp"
#include "stages/stage_runner.hpp"
#include "stages/stand_ins.hpp"

namespace relctl {
namespace {

class CallRun : Executor, boost::noncopyable {
public:
    CallRun(Call call, const std::string& log_in_job, Caller& caller, Pool& pool,
            const CallSettings& settings, const std::string& preamble = "")
        : call_(std::move(call)),
          redirection_(log_in_job.empty() ? "" : fmt::format("exec >>{} 2>&1\n", shell_quote(log_in_job))),
          caller_(caller),
          pool_(pool),
          settings_(settings),
          executor_(pool, {.core = settings.core,
                           // A launcher's server compiles, perhaps on another machine.
                           .memory = settings.launcher ? settings.memory.value_or(0) : settings.memory,
                           .folder = settings.scratch / folder_,
                           .folder_in_job = settings.scratch_in_job + "/" + folder_,
                           .tracer = settings.scratch_in_job + "/trace",
                           .preamble = preamble,
                           .shell = [&caller](const std::string& script) { return caller.run(script); }}),
          files_{.root = caller.root(),
                 .folder = call_.folder,
                 .intermediates = executor_.intermediates(),
                 .hashes = pool.hashes} {}
    ~CallRun() override {
        if (!settings_.keeps_files) remove_tree(settings_.scratch / folder_);
    }

    CallResult run(const StageName& name) {
        const OrReason<CallPlan> plan = make_plan();
        if (plan && settings_.on_plan) settings_.on_plan(name.file, *plan);
        if (pool_.shard != nullptr && stand_in(plan, name)) return std::move(end_);
        if (plan && settings_.launcher) {
            run_whole(joined({*settings_.launcher}, call_.words), {name.file, "sccache"}, std::nullopt);
        } else if (const std::optional<Reason> reason = plan ? run_split(*plan, name.file) : plan.error()) {
            run_whole(call_.words, name, reason);
        }
        return std::move(end_);
    }

    // The hash of the PTX, unless cicc failed.
    std::optional<std::string> compile_ptx(const CallPlan& plan, const fs::path& inputs) {
        const CallStage& stage = plan.stages.at(0);
        for (const std::string& name : stage.inputs) fs::rename(inputs / name, files_.intermediates / name);
        const OrReason<StagesResult> end = run_stages(plan, call_, services_for(plan));
        if (!end || end->status != 0) return std::nullopt;
        return sha256_of_file(files_.intermediates / stage.ptx.value().ptx);
    }

private:
    ToolResult run(const ToolRequest& request) override {
        const std::optional<ToolResult> end =
            pool_.workers != nullptr && request.portable_inputs
                ? pool_.workers->run(
                      request, executor_.demand_of(request.name, request.chain_seconds),
                      {settings_.core, executor_, files_, settings_.secrets, settings_.scratch})
                : std::nullopt;
        return end ? *end : executor_.run(request);
    }

    [[nodiscard]] bool can_trace() const { return fs::exists(settings_.scratch / "can-trace"); }

    // Runs the shard's own stages of the call, and hands the build empty objects. False if the build needs
    // the real thing: a link, or its test of the compiler on a file that is not the project's.
    bool stand_in(const OrReason<CallPlan>& plan, const StageName& name) {
        Shard& shard = *pool_.shard;
        const bool has_kernels = plan ? !plan->targets.empty() : name.file.ends_with(".cu");
        if (!has_kernels && (name.file.starts_with('/') || shard.needs_host_code(settings_.family)))
            return false;
        const std::optional<std::string> script =
            plan ? stand_in_script(*plan, settings_.cc) : stand_in_script(call_, settings_.cc);
        if (!script) return false;
        std::optional<Reason> reason = plan ? std::nullopt : std::optional(plan.error());
        if (plan) {
            const CallPlan part = shard.own_part(
                *plan, [this](const std::string& source) { return shown_path(source, call_, settings_); },
                settings_.core,
                has_kernels || plan->stages.empty() ? "" : files_.read(plan->stages[0].file).value_or(""));
            const OrReason<StagesResult> end =
                can_trace() ? run_stages(part, call_, services_for(part)) : because(Reason::Kind::untraced);
            if (!end) reason = end.error();
            if (end && end->status != 0) reason = {Reason::Kind::stage_failed};
        }
        if (reason && reason->kind == Reason::Kind::stage_failed) {
            run_whole(call_.words, name, reason);
            if (end_.status != 0) shard.note_failure(settings_.core);
            return true;
        }
        if (reason) {
            warn(settings_.secrets.hide(
                fmt::format("some compiler calls are left to the run without --shard, because {}{}{}",
                            reason->text(), reason->subject.empty() ? "" : ": ", reason->subject)));
        }
        shard.note_stand_in(settings_.core);
        end_.status = executor_.run_script(redirection_ + *script).status;
        return true;
    }

    OrReason<CallPlan> make_plan() {
        const auto noted = [this](std::optional<std::string> flags) {
            if (flags) end_.flags.push_back(*flags);
            return flags;
        };
        noted(join(call_.words, " "));
        const CallSite site{.read = [&](const std::string& path) { return noted(files_.read(path)); },
                            .dry_run = [&](const Strings& words) { return noted(dry_run(words)); }};
        std::shared_ptr<const Compiler> compiler;
        try {
            compiler = files_.look_at(call_.program).content.compiler;
        } catch (const Error& error) {
            return because(Reason::Kind::untraced, error.what());
        }
        if (!compiler) return because(Reason::Kind::unknown_program, base_name(call_.program));
        if (settings_.kernels.drops_line_info) call_.words = compiler->without_line_info(call_);
        if (settings_.adds_line_tables) call_.words = compiler->with_line_tables(call_);
        append(call_.words, compiler->added_flags(call_, site));
        return compiler->plan(call_, site);
    }

    [[nodiscard]] std::string traced() const { return settings_.lists_accesses ? "$traced " : ""; }

    void add_accesses(const std::optional<std::vector<Access>>& accesses) {
        if (accesses && end_.accesses) append(*end_.accesses, *accesses);
        if (!accesses) end_.accesses.reset();
    }

    // With several threads, nvcc 12.6 and older fail to collect the output of tools that they have not run.
    std::optional<std::string> dry_run(const Strings& words) {
        const ToolResult end = executor_.run_script(
            fmt::format("export NVCC_APPEND_FLAGS=\"${{NVCC_APPEND_FLAGS-}} --threads=1\"\n"
                        "exec {}{} --dryrun --keep --keep-dir $files >$log.out 2>&1 </dev/null\n",
                        traced(), shell_join(words)));
        add_accesses(end.accesses);
        if (end.status != 0) return std::nullopt;
        return replace_all(end.out, executor_.intermediates_in_job() + "/", call_folder);
    }

    void run_whole(const Strings& words, const StageName& name, std::optional<Reason> reason) {
        const ToolResult end =
            executor_.run_script(fmt::format("{}status=0\n{}{} 2>$log.err 9<&- || status=$?\n[ ! -s $log.err "
                                             "] || cat $log.err >&2\nexit $status\n",
                                             redirection_, traced(), shell_join(words)),
                                 name, pool_.forecast.cost_of(name).seconds);
        add_accesses(end.accesses);
        end_.status = end.status;
        // A shard links only stand-ins.
        if (end.status != 0 || (pool_.shard != nullptr && reason && reason->kind == Reason::Kind::links))
            return;
        pool_.ledger.add_whole_call(settings_.core, end.cost);
        note_ran(name, end.cost, std::move(reason));
    }

    void note_ran(const StageName& name, Cost cost, std::optional<Reason> not_cached,
                  std::optional<Difference> not_shared = {}) {
        if (not_cached) not_cached->subject = settings_.secrets.hide(not_cached->subject);
        pool_.note_ran({settings_.core, name, cost, std::move(not_cached), std::move(not_shared)});
        const std::scoped_lock lock(mutex_);
        end_.seconds += cost.seconds;
    }

    [[nodiscard]] StageName name_of(const CallStage& stage) const {
        return {shown_path(stage.file, call_, settings_), stage.name};
    }

    [[nodiscard]] bool is_source(const std::string& path) const {
        return !shown_path(path, call_, settings_).starts_with('/');
    }

    // A stage that reads no sources ran for the same reason as those before it.
    std::optional<Difference> why_not_shared(const CallPlan& plan, const CallStage& stage,
                                             const StageReport& report) {
        if (!settings_.is_one_of_cells || report.not_stored) return std::nullopt;
        const PathTest is_own = std::bind_front(&CallRun::is_source, this);
        std::optional<Difference> found;
        if (const auto theirs = report.traits.and_then([&](const StageTraits& ours) {
                return pool_.history.exchange(settings_.core, name_of(stage), ours, is_own);
            })) {
            found = difference_between(report.traits.value(), *theirs, is_own);
            if (found && found->kind == Difference::Kind::source)
                found->subject = shown_path(found->subject, call_, settings_);
        }
        const std::scoped_lock lock(mutex_);
        for (const std::size_t index : stage.after) {
            const CallStage& earlier = plan.stages[index];
            if (found || report.traits) break;
            found = differences_[&earlier];
            if (found && found->kind == Difference::Kind::header && stage.name.starts_with("sm_") &&
                earlier.ptx && earlier.ptx->has_line_info &&
                settings_.kernels.positions != HeaderPositions::fixed)
                found = {Difference::Kind::line_info, "-lineinfo"};
        }
        return differences_[&stage] = found;
    }

    void note_stage(const CallPlan& plan, const CallStage& stage, const StageReport& report) {
        const StageName name = name_of(stage);
        pool_.forecast.mark_done(settings_.core, name, report.was_reused);
        if (report.key_cost.seconds > 0) note_ran({name.file, key_prefix + name.stage}, report.key_cost, {});
        if (!report.was_reused) {
            note_ran(name, report.cost, report.not_stored, why_not_shared(plan, stage, report));
            return;
        }
        pool_.note_reused(report.saved_seconds, report.has_shared_kernels);
        if (report.cost.seconds > 0) note_ran({name.file, "preprocessor"}, report.cost, report.not_stored);
    }

    StageServices services_for(const CallPlan& plan) {
        return {.store = store_,
                .locks = pool_.key_locks,
                .executor = *this,
                .files = files_,
                .secrets = settings_.secrets,
                .kernels = settings_.kernels,
                .own_commands = settings_.own_commands,
                .lists_accesses = settings_.lists_accesses,
                .is_source = std::bind_front(&CallRun::is_source, this),
                .name_of = std::bind_front(&CallRun::name_of, this),
                .expected_seconds =
                    [this](const CallStage& stage) {
                        return pool_.forecast.expect(settings_.core, name_of(stage));
                    },
                .on_done = std::bind_front(&CallRun::note_stage, this, std::cref(plan))};
    }

    bool deliver(const CallPlan& plan) {
        if (const std::string& start = plan.depfile_start; !start.empty()) {
            const fs::path file = files_.intermediates / plan.outputs[0].first;
            write_file(file, read_text(file).replace(0, start.size(), start));
        }
        const std::string folder = executor_.intermediates_in_job() + "/";
        return std::ranges::all_of(plan.outputs, [&](const auto& output) {
            return caller_.copy(folder + output.first, replace_all(output.second, call_folder, folder));
        });
    }

    // A reason means that it must run whole after all.
    std::optional<Reason> run_split(const CallPlan& plan, const std::string& file) {
        if (!can_trace()) return Reason{Reason::Kind::untraced, "ptrace"};
        const OrReason<StagesResult> stages = run_stages(plan, call_, services_for(plan));
        if (!stages) return stages.error();
        add_accesses(stages->accesses);
        end_.status = stages->status;
        if (plan.depfile) {
            write_file(files_.intermediates / "depfile",
                       format_depfile(*plan.depfile, plan.stages[0].file, stages->markers));
        }
        // If an output cannot be written, the compiler has its own words for that.
        if (end_.status == 0 && !deliver(plan)) return Reason{Reason::Kind::stage_failed};
        std::string script = end_.status == 0 ? plan.link : "";
        if (!stages->out.empty() || !stages->err.empty()) {
            write_file(files_.intermediates / "printed", stages->out);
            write_file(files_.intermediates / "warned", stages->err);
            script.insert(0, "cat $files/printed\ncat $files/warned >&2\n");
        }
        if (!script.empty())
            end_.status = std::max(end_.status, executor_.run_script(redirection_ + script).status);
        if (settings_.keeps_files)
            end_.kept = {plan, file, files_.intermediates, executor_.intermediates_in_job()};
        return std::nullopt;
    }

    static inline std::atomic<std::size_t> calls = 0;

    Call call_;
    const std::string redirection_;
    Caller& caller_;
    Pool& pool_;
    const CallSettings& settings_;
    const std::string folder_ = fmt::format("calls/{}", ++calls);
    JobExecutor executor_;
    const JobFiles files_;
    LedgerStore store_{pool_.store, pool_.ledger, settings_.core};
    std::mutex mutex_;
    std::map<const CallStage*, std::optional<Difference>> differences_;
    CallResult end_{.accesses = std::vector<Access>()};
};

}  // namespace

CallResult run_call(const Call& call, const StageName& name, const std::string& log_in_job, Caller& caller,
                    Pool& pool, const CallSettings& settings) {
    return CallRun(call, log_in_job, caller, pool, settings).run(name);
}

void run_kernel_proof(Caller& caller, Pool& pool, const CallSettings& settings) {
    KernelProof* proof = settings.kernels.proof.get();
    const std::optional<KernelProof::Candidate> pending = proof != nullptr ? proof->pending() : std::nullopt;
    if (!pending) return;
    // cicc writes its working folder into the PTX, and the build may have removed that.
    const std::string enter = fmt::format("mkdir -p {0}; cd {0}\n", shell_quote(pending->call.folder));
    if (const std::optional<std::string> hash = CallRun(pending->call, "", caller, pool, settings, enter)
                                                    .compile_ptx(pending->plan, proof->folder()))
        proof->conclude(pending->name, hash == pending->ptx_hash);
}

std::string shown_path(const std::string& path, const Call& call, const CallSettings& settings) {
    std::string whole = fs::absolute(path, call.folder).lexically_normal().string();
    for (const std::string& folder : settings.source_folders) {
        if (whole.starts_with(folder + "/")) return settings.secrets.hide(whole.substr(folder.size() + 1));
    }
    return settings.secrets.hide(std::move(whole));
}

}  // namespace relctl
