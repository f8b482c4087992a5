# The project's own CMake build makes the core.
version: 1
source: ../kernels

support:
  gpus: [A100, H100]

cores:
  cu13:
    cuda: "13.0"
    archs: 8.0;9.0+PTX
    packages: [cmake]
    command: cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release && cmake --build build
    inputs: [CMakeLists.txt, csrc]
    outputs: [build/libwavelab_core.so]
    dest: wavelab/lib/{tag}

wheel:
  loader: wavelab/_loader.py

verify:
  smoke: python -m wavelab.selftest
