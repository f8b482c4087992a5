#include "check/file.hpp"

#include "artifact/read.hpp"
#include "base/lists.hpp"

namespace relctl {

ArtifactFacts read_for(const fs::path& file, const Expectations& expected, bool every_kernel) {
    ReadOptions options{
        .kernels = {.tables = expected.tables, .everything = every_kernel, .gpus = expected.promise.gpus},
        .stop_at_pypi_ratio = expected.index == Index::pypi};
    for (const CoreExpectation& core : expected.cores) {
        append(options.kernels.gpus, core.promise.gpus);
        options.sidecars.push_back(core.sidecar);
    }
    return read_artifact(file, options);
}

Verdict check_file(const fs::path& file, const Expectations& expected) {
    return judge(read_for(file, expected, false), expected);
}

}  // namespace relctl
