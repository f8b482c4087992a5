#pragma once

#include "compile/options.hpp"
#include "compile/output.hpp"
#include "compile/result_cache.hpp"
#include "compile/sandbox.hpp"
#include "sources/snapshot.hpp"

namespace relctl {

// A core that the project's own build makes, by a command or through its backend.
//
// Nothing tells which files such a build reads, so it is given a private copy, and its result depends on
// all of that copy. The copy also keeps it from changing the user's files, and keeps an output of an
// earlier build by hand from passing for this one's.
class OwnBuildRun {
public:
    OwnBuildRun(const BuildSpec& core, const ProjectSources& sources, const BuildOptions& options,
                Sandbox& sandbox);
    OwnBuildRun(const OwnBuildRun&) = delete;
    OwnBuildRun& operator=(const OwnBuildRun&) = delete;
    virtual ~OwnBuildRun() = default;

    // Builds, unless the cache has the result.
    BuildOutput run(Pool& pool);

    // Sets all up as for a build, and hands over the job in place of running it.
    void prepare(const std::function<void(const Job&)>& use);

protected:
    // What goes wrong is told as "its command ..." or "its backend ...".
    [[nodiscard]] std::string its() const {
        return core_.backend() != nullptr ? "its backend" : "its command";
    }

    // Before each attempt.
    virtual void set_up(const fs::path& copy, Job& job) = 0;

    // After one that ended well. It may have added to the sandbox what the next one needs.
    virtual bool wants_another_attempt() { return false; }

    // Puts what was built into the scratch folder with keep(). Returns what is wrong, if anything.
    virtual std::optional<Problem> collect(const fs::path& copy, const Outcome& outcome,
                                           BuildResult& result) = 0;

    // As outputs/NAME if it is the core's, and built/NAME if it may be vendored.
    void keep(const fs::path& file, const std::string& name, BuildResult& result) const;
    void keep_libraries_to_vendor(const fs::path& tree, const Strings& except, BuildResult& result) const;

    static bool is_native_code(const fs::path& path);

    const BuildSpec& core_;
    Sandbox& sandbox_;
    const fs::path scratch_ = sandbox_.scratch();

private:
    [[nodiscard]] std::optional<std::string> untraced_input() const;
    [[nodiscard]] Json cache_key() const;
    void require_whole_project(const fs::path& wheel) const;
    Job make_job(const PrivateCopy& copy);
    Outcome run_job(const Job& job, Pool& pool);
    BuildResult build(Pool& pool);
    [[nodiscard]] Job as_whole_job(const Job& job) const;
    [[nodiscard]] Problem failure_of(const Outcome& outcome, const Job& job) const;

    const ProjectSources& sources_;
    const BuildOptions& options_;
    const OwnBuild& settings_ = *core_.own_build();
    const fs::path& root_ = sources_.root;
    const Snapshot snapshot_ = take_snapshot(root_, sources_.selection_for(core_));
    const Environment version_variables_;
    std::vector<KeptCall> kept_;
    std::string native_flag_;
};

}  // namespace relctl
