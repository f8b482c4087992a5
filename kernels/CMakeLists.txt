# A project's own build, for recipes/cmake.yaml. CMake takes its targets from CUDAARCHS.
cmake_minimum_required(VERSION 3.25)
project(wavelab LANGUAGES CXX CUDA)

add_library(wavelab_core SHARED csrc/abi.cpp csrc/convolution.cu csrc/stencil.cu)
target_compile_features(wavelab_core PRIVATE cuda_std_17)
