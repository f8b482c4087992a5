#include "check/file.hpp"

#include "base/lists.hpp"

namespace relctl {

ArtifactFacts read_for(const fs::path& file, const Expectations& expected, bool every_kernel,
                       const KnownMembers& known) {
    ReadOptions options{
        .kernels = {.tables = expected.tables, .everything = every_kernel, .gpus = expected.promise.gpus},
        .stop_at_pypi_ratio = expected.index == Index::pypi,
        .known = known};
    for (const CoreExpectation& core : expected.cores) {
        append(options.kernels.gpus, core.promise.gpus);
        options.sidecars.push_back(core.sidecar);
    }
    return read_artifact(file, options);
}

Verdict check_file(const fs::path& file, const Expectations& expected, const KnownMembers& known) {
    return judge(read_for(file, expected, false, known), expected);
}

}  // namespace relctl
