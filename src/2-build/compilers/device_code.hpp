#pragma once

#include <map>

#include "compilers/preprocessed.hpp"

namespace relctl {

// The part of a file that its kernels reach.
struct DeviceCode {
    std::string hash;
    std::map<std::string, std::string> hash_by_file;  // Of each file that gave it a declaration.
    std::vector<SourceLines> lines;                   // Where those stand, each once.
};

// `text` is what cicc's front end wrote as .cudafe1.gpu, and `ptx` is of the same run. Nothing if the text is
// not of the known form.
std::optional<DeviceCode> reachable_device_code(std::string_view text, std::string_view ptx);

}  // namespace relctl
