# A wheel for each CUDA major, wavelab-cu12 and wavelab-cu13, each with its own dependencies.
version: 1
source: ../kernels

defaults:
  archs: 9.0+PTX
  sources: [csrc/*.cu, csrc/*.cpp]
  nvcc_flags: [-O3]
  library: libwavelab_core.so
  dest: wavelab/lib

cores:
  cu12:
    cuda: "12.9"
    requires: [nvidia-cuda-runtime-cu12>=12.9]
  cu13:
    cuda: "13.0"
    requires: ["nvidia-cuda-runtime>=13,<14"]

wheel:
  split: suffix
  loader: wavelab/_loader.py
