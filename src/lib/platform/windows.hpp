#pragma once

#include "base/text.hpp"

namespace relctl {

// Who ships a DLL, by policies/windows.yaml.
enum class DllSupplier : std::uint8_t {
    unknown,
    system,
    python,
    redistributable,
    driver,
    other_driver,
    torch,
    toolkit,
    rocm
};

DllSupplier supplier_of_dll(const std::string& name);

// What Linux calls one of NVIDIA's, in lower case: "libcublaslt.so.12" for "cublasLt64_12.dll".
std::string linux_name_of_dll(const std::string& name);

}  // namespace relctl
