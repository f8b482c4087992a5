#pragma once

#include "base/host.hpp"
#include "base/json.hpp"
#include "base/process.hpp"

namespace relctl {

// The programs that relctl runs on the host: micromamba, bwrap, patchelf, git, uv; and for a recipe's
// downloads curl, openssl and cargo.

// Beside relctl, on PATH, or fetched earlier. Never downloads.
std::optional<fs::path> find_helper(const std::string& program);

// Like find_helper(), but fetches what is missing into the cache.
fs::path helper(const std::string& program);

// A cached prefix that holds one conda-forge package, and runs wherever it is mounted.
fs::path tool_prefix(const std::string& package);

// The same for several, which must run on glibc 2.28.
fs::path package_prefix(const Strings& packages);

// Installs packages from conda-forge, and from no other channel.
void install_packages(const fs::path& prefix, const Strings& packages, const Strings& flags = {},
                      const Environment& variables = {});

// What that would install, as micromamba describes each package. Throws if there is no solution.
Json solve_packages(const Strings& packages, const Strings& flags, const Environment& variables);

// Installs for another processor, with the glibc of manylinux_2_28 unless another is given.
void install_foreign_packages(const fs::path& prefix, const std::string& machine, const Strings& packages,
                              const Strings& flags = {}, const std::string& glibc = "2.28");

// conda's name for this processor, such as linux-64.
std::string conda_subdir(const std::string& machine = host_machine());

}  // namespace relctl
