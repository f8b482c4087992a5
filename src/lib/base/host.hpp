#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"

namespace relctl {

// A variable of this process's environment. An empty one counts as unset.
std::optional<std::string> environment_variable(const std::string& name);

// As in a wheel's tag: x86_64, aarch64.
std::string host_machine();

// What this process may use, within its affinity mask and its cgroup's limits.
unsigned usable_processors();
std::uint64_t usable_memory();

// As many jobs as there are processors, unless memory would run out first.
unsigned default_jobs();

fs::path own_executable();

// Process numbers mean something only within one boot and one namespace. This names both.
std::string process_scope();
// A number may be used again, but not with the same start time. Empty for a process that is gone.
std::string process_token(const std::string& pid);

// Whether a person is watching that file descriptor, and whether they want colour there.
bool is_terminal(int descriptor);
bool wants_colour(int descriptor);

}  // namespace relctl
