# Everything that `./dev` needs. Versions are pinned by name, so any conda-forge mirror serves them.
channels:
  - conda-forge
dependencies:
  # Compiler. The 2.28 sysroot lets the program itself ship as a manylinux_2_28 wheel.
  - gxx=14
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1.13
  # Libraries
  - cli11=2
  - fmt=12
  - libarchive=3.8
  - libboost-devel=1.91
  - libdeflate=1.25
  - libgrpc=1.83
  - liblief=0.17
  - lz4-c=1.10
  - nlohmann_json=3.12
  - openssl=3
  - tomlplusplus=3
  - yaml-cpp=0.8
  - zlib=1.3
  - zlib-ng=2.3
  - zstd=1.5
  # Programs that relctl runs
  - bubblewrap=0.11
  - git=2
  - patchelf=0.19
  # Tests and their oracles
  - gtest=1.17
  - rapidcheck
  - python=3.12
  - pip
  - pytest=9
  - pytest-xdist=3
  - pyyaml=6
  - jsonschema=4
  - numpy=2
  - auditwheel=6.6
  - twine=6
  - uv=0.12
  - wheel
  - python-build=1
  - cuda-cuobjdump=13.2
  - lld=22  # With clang and the next, it makes HIP libraries and Windows DLLs.
  - llvm-tools=22
  - pefile
  - actionlint=1.7
  # Linters
  - clang-tools=22
  - clangxx=22  # clang-tidy needs its headers, and those of CUDA.
  - cuda-cudart-dev=13.2
  - cuda-crt-dev_linux-64=13.2
  - mypy=1.19
  - ruff=0.16
  - shellcheck=0.11
