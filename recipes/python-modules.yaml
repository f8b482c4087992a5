# A wheel for each Python, holding a tree of modules for each CUDA.
version: 1
source: ../kernels

defaults:
  archs: 9.0+PTX
  python: ["3.11", "3.12"]
  command: make -f module/Makefile -j "$MAX_JOBS"
  inputs: [csrc, module]
  outputs: [native]
  dest: wavelab/{tag}

cores:
  cu12:
    cuda: "12.9"
  cu13:
    cuda: "13.0"

wheel:
  loader: wavelab/_loader.py
