#pragma once

#include <cstddef>
#include <cuda_runtime.h>

namespace wavelab {

// A host array's copy on the GPU. The first failure is kept in `status`, and later calls do nothing.
template <typename T>
class DeviceArray {
public:
    DeviceArray(const void* host, std::size_t count, cudaError_t& status)
        : bytes_(count * sizeof(T)), status_(status) {
        if (status_ == cudaSuccess) status_ = cudaMalloc(&data_, bytes_);
        if (status_ == cudaSuccess && host != nullptr) {
            status_ = cudaMemcpy(data_, host, bytes_, cudaMemcpyHostToDevice);
        }
    }
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;
    ~DeviceArray() { cudaFree(data_); }

    [[nodiscard]] T* data() const { return data_; }

    void copy_to(void* host) const {
        if (status_ == cudaSuccess) status_ = cudaGetLastError();
        if (status_ == cudaSuccess) status_ = cudaMemcpy(host, data_, bytes_, cudaMemcpyDeviceToHost);
    }

private:
    T* data_ = nullptr;
    std::size_t bytes_;
    cudaError_t& status_;
};

}  // namespace wavelab
