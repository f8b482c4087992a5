#pragma once

#include "base/files.hpp"
#include "base/version.hpp"

namespace relctl {

// qemu, as a processor that lacks the later instructions.
struct Processor {
    std::string level;  // "x86-64-v2"
    std::string lacks;  // The best known of the later instructions.
    std::string model;  // qemu's.
    std::string flags;  // For /proc/cpuinfo, which qemu would pass through.

    [[nodiscard]] std::string title() const { return "an " + level + " processor without " + lacks; }
};

// From the oldest that is promised upwards, as far as qemu goes. Empty where that is no further.
std::vector<Processor> processors_from(const std::string& machine, const std::optional<std::string>& promised,
                                       const Version& glibc);

// A cached folder in which `run` starts qemu on any system. It is the one on PATH, or else one from this
// machine's apt sources. Throws if there is neither.
fs::path obtain_qemu();

}  // namespace relctl
