#pragma once

#include "compile/core_build.hpp"
#include "compile/result_cache.hpp"
#include "sources/snapshot.hpp"

namespace relctl {

// A core that the project's own build makes, by a command or through its backend.
//
// Nothing tells which files such a build reads, so it is given a private copy, and its result depends on
// all of that copy. The copy also keeps it from changing the user's files, and keeps an output of an
// earlier build by hand from passing for this one's.
class OwnBuildRun : public CoreBuild {
public:
    // `its` is "its command" or "its backend", for messages.
    OwnBuildRun(std::string its, const OwnBuild& settings, Sandbox& sandbox, const ProjectSources& sources,
                const BuildOptions& options);

    BuildOutput run(Pool& pool) override;
    bool run_shard(Pool& pool) override;
    void prepare(const std::function<void(const Job&)>& use) override;

protected:
    // Before each attempt.
    virtual void set_up(const fs::path& copy, Job& job) = 0;

    // Makes as many attempts as it takes. Between them it may add to the sandbox.
    virtual Outcome make_attempts(const std::function<Outcome()>& attempt) { return attempt(); }

    // Puts what was built into the scratch folder with keep(). Returns what is wrong, if anything.
    virtual std::optional<Problem> collect(const fs::path& copy, BuildResult& result) = 0;

    // As outputs/NAME if it is the core's, and built/NAME if it may be vendored.
    void keep(const fs::path& file, const std::string& name, BuildResult& result) const;
    void keep_libraries_to_vendor(const fs::path& tree, const Strings& except, BuildResult& result) const;

    // These run the job, and keep nothing of it. The second throws if it fails.
    std::pair<Outcome, Job> run_in_new_copy(Pool& pool);
    void run_for_effect(Pool& pool);

    [[nodiscard]] Json cache_key() const;

    static bool is_native_code(const fs::path& path);

    Sandbox& sandbox_;
    const BuildSpec& core_ = sandbox_.core();
    const fs::path scratch_ = sandbox_.scratch();
    const ProjectSources& sources_;
    const Snapshot snapshot_ = take_snapshot(sources_.root, sources_.selection_for(core_));
    bool is_quiet_ = false;  // The job's lines are not shown as it runs.

private:
    [[nodiscard]] std::optional<std::string> untraced_input() const;
    void require_whole_project(const fs::path& wheel) const;
    Job make_job(const PrivateCopy& copy, unsigned width);
    Outcome run_job(const Job& job, Pool& pool);
    BuildResult build(Pool& pool);
    [[nodiscard]] Job as_whole_job(const Job& job) const;
    [[noreturn]] void fail(Problem problem, const Outcome& outcome, const Job& job);
    [[nodiscard]] Problem failure_of(const Outcome& outcome, const Job& job) const;

    const BuildOptions& options_;
    const OwnBuild& settings_;
    const std::string its_;
    const fs::path& root_ = sources_.root;
    const Environment version_variables_;
    std::vector<KeptCall> kept_;
    std::string native_flag_;
    Strings linked_;
};

}  // namespace relctl
