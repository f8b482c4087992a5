#pragma once

#include <map>

#include "formats/elf/layout.hpp"
#include "formats/fatbin/fatbin.hpp"

namespace relctl {

struct ImageTotals {
    std::size_t count = 0;
    std::uint64_t bytes = 0;
};

struct KernelTotals {
    std::uint64_t bytes = 0;  // Unpacked, over all targets.
    std::size_t copies = 0;   // The containers that hold it.
};

constexpr const char* kpack_remark = "its HIP code is in the kpack files of other wheels";

struct GpuCode {
    std::map<Target, ImageTotals> images;
    std::vector<CodeGroup> groups;
    std::map<std::uint16_t, std::size_t> unknown_kinds;
    std::map<std::string, KernelTotals> kernels;  // Filled for KernelDetail::everything.
    std::string out_of_sight;  // What shows that the binary has kernels which are not among these.

    [[nodiscard]] std::uint64_t bytes() const;
    // The targets of containers that have kernels. An empty link stub proves nothing.
    [[nodiscard]] std::vector<Target> kernel_targets() const;
    [[nodiscard]] std::vector<Target> cuda_targets() const;  // Those of them that are NVIDIA's.

    // Marks the groups if any of the binary's imports tells it which GPU it has.
    void note_imports(const Strings& imports);
};

// How much GPU code to decompress.
struct KernelDetail {
    const CudaTables& tables;
    bool everything = false;
    // What these GPUs would load is opened in every container. With none, a large binary has only one
    // container of each group opened.
    std::vector<Gpu> gpus;
};

// Throws Malformed.
GpuCode read_gpu_code(const ElfLayout& layout, const KernelDetail& detail);

// The same for the two sections of another kind of file.
GpuCode read_gpu_code(Bytes containers, Bytes hip_bundles, const KernelDetail& detail);

}  // namespace relctl
