#pragma once

#include "artifact/facts.hpp"
#include "base/files.hpp"
#include "rules/expectations.hpp"
#include "rules/finding.hpp"

namespace relctl {

struct Verdict {
    std::shared_ptr<const ArtifactFacts> artifact;
    Strings claimed;
    std::string computed;
    std::vector<Finding> findings;  // Errors first.
    std::vector<Unproven> unproven;
    std::vector<Tried> trials;
    Strings changes;  // Since the baseline.
    CudaTables tables;
    std::vector<Gpu> promised;
    std::vector<std::vector<CodeGroup>> gpu_code;  // That must run for a GPU to be served, by binary.
    std::vector<Verdict> builds;                   // Of a merged wheel. It has their findings too.

    Index index = Index::pypi;          // That it was judged for.
    bool has_failed_elsewhere = false;  // By an error that its report holds, or by --strict.

    [[nodiscard]] bool ok() const {
        return count_of(findings, Severity::error) == 0 && !has_failed_elsewhere;
    }
    // Its builds, or else itself.
    [[nodiscard]] std::vector<const Verdict*> parts() const;
    // Exit::host where a step of its trial could not run.
    [[nodiscard]] Exit exit() const;
    // For a file that was judged in one place and then published in another.
    void relocate(const fs::path& path);
    // Every GPU in the tables of the vendors that it has code for or promises, and any other that was
    // promised.
    [[nodiscard]] std::vector<Gpu> gpus() const;
};

// The large tables load on first use. This loads them sooner, as while an artifact is being read.
void load_rule_tables();

// `baseline` is the verdict on the last release, if there is one to compare with.
Verdict judge(ArtifactFacts artifact, const Expectations& expected, const Verdict* baseline = nullptr);

// Each once, with the builds that it is about unless those are all.
Findings findings_of_builds(const std::vector<const Verdict*>& builds);

void apply_waivers(std::vector<Finding>& findings, const std::vector<Waiver>& waivers);

// Whether the finding is that a part of the artifact could not be read.
bool is_damage(const Finding& finding);

}  // namespace relctl
