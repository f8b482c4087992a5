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
  - sed
  - tar
  - which

cuda:
  - cuda-version={cuda}
  - cuda-nvcc-impl={nvcc}
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-driver-dev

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
