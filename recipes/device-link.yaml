# One source three ways: relocatable device code, device LTO, and clang in place of nvcc.
version: 1
source: ../kernels

support:
  gpus: [H100]

defaults:
  cuda: "13.0"
  archs: 9.0+PTX
  sources: [csrc/*.cu, csrc/linked/*.cu, csrc/*.cpp]
  defines: [WAVELAB_LINKED_ACTIVATION]
  nvcc_flags: [-O3]
  library: libwavelab_core.so
  dest: wavelab/lib/{tag}

cores:
  rdc:
    rdc: true
  lto:
    archs: compute_90:lto_90,compute_90
  clang:
    cuda: "12.9"
    compiler: clang
    sources: [csrc/*.cu, csrc/*.cpp]
    defines: []

wheel:
  loader: wavelab/_loader.py

verify:
  smoke: python -m wavelab.selftest
