#pragma once

#include "base/process.hpp"
#include "cache/work_folder.hpp"

namespace relctl {

// A new virtual environment with one wheel installed in it.
class CleanEnvironment {
public:
    // With `borrow_packages`, the wheel's dependencies are those that `python` already has, so that
    // nothing is downloaded.
    CleanEnvironment(const std::string& python, const fs::path& wheel, bool borrow_packages,
                     const Strings& find_links);

    // Runs in an empty folder, with the environment first on PATH.
    [[nodiscard]] Outcome run(const Strings& arguments, Environment variables, int timeout_seconds) const;

    [[nodiscard]] const fs::path& site_packages() const { return site_packages_; }
    [[nodiscard]] fs::path scratch() const { return work_.path() / "scratch"; }
    // Python's, and those of the frameworks that are installed.
    [[nodiscard]] Environment versions() const;

private:
    WorkFolder work_{"verify"};
    fs::path root_ = work_.path() / "environment";
    fs::path site_packages_;
};

}  // namespace relctl
