# Cores that share a folder, one of them for the CPU, with libgomp vendored. Beside that wheel come
# an sdist, and a py3-none-any wheel whose loader compiles the sources on the user's machine.
version: 1
source: ../kernels

support:
  gpus: [H100]

defaults:
  library: libwavelab_{tag}.so
  sidecar: "{tag}.json"
  dest: wavelab/lib

cores:
  cpu:
    sources: [csrc/cpu/*.cpp, csrc/*.cpp]
    cxx_flags: [-O2, -fopenmp]
    link_flags: [-fopenmp]
    vendor: [libgomp.so.*]
  cu13:
    cuda: "13.0"
    archs: 9.0+PTX
    sources: [csrc/*.cu, csrc/*.cpp]
    nvcc_flags: [-O3]

wheel:
  sdist: true
  pure: true
  loader: {path: wavelab/_loader.py, sources: true}

verify:
  smoke: python -m wavelab.selftest
