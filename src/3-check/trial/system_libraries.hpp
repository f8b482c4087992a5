#pragma once

#include <set>

#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// The libraries that a wheel leaves to its user's system. A trial brings those that it can: a stub of the
// driver, NVIDIA's wheels for a toolkit, and conda-forge's packages for the rest.
class SystemLibraries {
public:
    SystemLibraries(const Candidate& candidate, Installation& installation, bool may_fetch)
        : candidate_(candidate), installation_(installation), may_fetch_(may_fetch) {}

    // Whether the wheel may expect users to have it.
    [[nodiscard]] bool includes(const std::string& library) const;

    // Those that the wheel's binaries link, and that are neither inside nor installed.
    void bring_linked();

    // Returns whether any was added. Each is asked for only once.
    bool bring(const Strings& libraries);

private:
    bool bring_toolkit(const Strings& libraries);
    bool bring_packages(const Strings& libraries);

    const Candidate& candidate_;
    Installation& installation_;
    bool may_fetch_;
    std::set<std::string> asked_;
};

}  // namespace relctl
