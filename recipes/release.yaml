# The sample: one wheel, with a core for each CUDA major on its recommended arch list.
version: 1
source: ../kernels
policy: manylinux_2_28

support:
  gpus: [V100, T4, A100, L4, H100, B200, RTX 5090]

defaults:
  sources: [csrc/*.cu, csrc/*.cpp]
  include_dirs: [csrc]
  nvcc_flags: [-O3]
  cxx_flags: [-O2]
  library: libwavelab_core.so
  dest: wavelab/lib/{tag}
  abi: 1

cores:
  cu12:
    cuda: "12.9"
  cu13:
    cuda: "13.0"

require: [cu12, cu13]

limits:
  core: 20 MB
  wheel: 100 MiB

wheel:
  loader: wavelab/_loader.py

verify:
  smoke: python -m wavelab.selftest
