# An abi3 wheel for each CUDA, 1.0.0+cu129 and 1.0.0+cu130, for an index of your own. Make builds them.
version: 1
source: ../kernels
index: other

defaults:
  archs: 9.0+PTX
  python: "3.12"
  command: make -f module/Makefile -j "$MAX_JOBS" SUFFIX=.abi3.so
  inputs: [csrc, module]
  outputs: [native/*]
  dest: wavelab/native

cores:
  cu129:
    cuda: "12.9"
  cu130:
    cuda: "13.0"

wheel:
  split: local
  abi3: "3.9"
