#pragma once

#include "base/version.hpp"
#include "gpu/tables.hpp"

namespace relctl {

struct Device {
    std::string name;
    int capability = 0;
};

// What the NVIDIA driver on this machine reports.
struct Driver {
    std::string version;  // Empty where there is none.
    int branch = 0;
    Version cuda;  // The newest that it runs.
    std::vector<Device> devices;
};

Driver query_driver(const CudaTables& tables);

}  // namespace relctl
