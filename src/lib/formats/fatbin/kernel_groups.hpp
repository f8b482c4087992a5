#pragma once

#include <map>

#include "formats/fatbin/fatbin.hpp"

namespace relctl {

// Throws PastLimit: each GPU is judged against each pair of groups.
void require_few_groups(std::size_t count);

// A kernel under `#if __CUDA_ARCH__` is in only some entries of its container, or works in only some. So
// kernels are grouped by what each entry has of them.
class KernelGroups {
public:
    // `opened` has the kernels of those of the container's entries that were read.
    void add(const std::vector<Code>& entries, const std::map<Code, std::vector<Kernel>>& opened);

    // Each is `like` in all else.
    [[nodiscard]] std::vector<CodeGroup> groups(const CodeGroup& like) const;

private:
    std::map<std::pair<std::vector<Code>, int>, Strings> kernels_;  // By their code and named capability.
};

}  // namespace relctl
