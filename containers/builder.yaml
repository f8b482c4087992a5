# The built-in builder: conda-forge packages that builder.sh turns into a root file system.
# {subdir} is conda's name for the processor, such as linux-64.
base:
  - sysroot_{subdir}=2.28
  - gxx_impl_{subdir}={gcc}
  - bash
  - coreutils<9.5  # On glibc 2.28, the `chmod -R` of later ones changes nothing, and exits 0.
  - diffutils
  - findutils
  - gawk
  - git
  - grep
  - gzip
  - make
  - ninja
  - patch
  - pkg-config
  - sed
  - tar
  - which

cuda:
  - cuda-version={cuda}
  - cuda-nvcc-impl={nvcc}
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-driver-dev

# Where conda-forge lacks the release, these take the place of `cuda`. The wheels have no stub of the driver.
cuda_wheels: ["cuda-toolkit[nvcc,crt,nvvm,cudart,cccl,culibos]=={cuda}.*", "nvidia-cuda-nvcc=={nvcc}.*"]
beside_cuda_wheels: ["cuda-driver-dev_{subdir}=13"]

# To compile for another processor: its compiler, and its own run time and CUDA libraries.
cross:
  - sysroot_linux-{machine}=2.28
  - gxx_impl_linux-{machine}={gcc}
foreign_runtime: [libgcc, libgomp, libstdcxx]
foreign_wheels: ["cuda-toolkit[cudart]=={cuda}.*"]

clang:
  - clangxx=22
  - libcurand-dev

python:
  - python={python}
  - pip

free_threaded_python:
  - python-freethreading={python}
  - pip

# The C++ run time that manylinux_2_28 promises. It gets a prefix of its own.
old_runtime:
  - libgcc-ng=8.5.0
  - libstdcxx-ng=8.5.0

# The newest GCC that this builder is tested with. A toolkit's own limit may be lower.
gcc: 14
