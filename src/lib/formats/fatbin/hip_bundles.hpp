#pragma once

#include <functional>

#include "formats/fatbin/gpu_code.hpp"

namespace relctl {

// clang's offload bundles, in which HIP code comes. All of these throw Malformed.

constexpr std::string_view hip_section = ".hip_fatbin";

// `use` gets each bundle unpacked, and the bytes that it takes in the section.
void for_each_bundle(Bytes section, const std::function<void(Bytes, std::uint64_t)>& use);

void add_hip_code(Bytes section, const KernelDetail& detail, GpuCode& code);

}  // namespace relctl
