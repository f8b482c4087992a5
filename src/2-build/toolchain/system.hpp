#pragma once

#include "base/version.hpp"
#include "engine/engine.hpp"

namespace relctl {

// What a wheel's user has: a root file system with an old glibc and a Python, from containers/system.yaml.

constexpr const char* system_python = "/opt/python/bin/python3";

// Those that there are systems for, oldest first.
std::vector<Version> system_glibcs();

// Of those, the oldest that is not below `level`.
std::optional<Version> system_glibc_for(const Version& level);

// Changes with the definition.
std::string system_digest();

// Both are made on first use, and cached. The system's Python also runs outside it.
Image obtain_system(const Version& glibc, const std::string& python);
fs::path obtain_driver_stubs();

// The conda-forge package with a library that manylinux promises and the system lacks.
std::optional<std::string> package_with(const std::string& library);

// Whether relctl can compile for that other processor here, and run its programs.
bool can_emulate(const std::string& machine);

// That processor's Python and libraries, with qemu. They run beside any of relctl's own images.
constexpr const char* foreign_python = "/foreign/python/bin/python3";
Mount obtain_foreign_system(const std::string& machine, const Version& glibc, const std::string& python,
                            const std::optional<Pins>& locked = {});
PackageRequest foreign_system_request(const std::string& machine, const Version& glibc,
                                      const std::string& python);

}  // namespace relctl
