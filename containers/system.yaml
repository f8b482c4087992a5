# The system that wheels are tried on: conda-forge packages that system.sh turns into a root file system.
# It has a Python and a shell, and no compiler or toolkit.
base:
  - sysroot_{subdir}={glibc}
  - bash
  - coreutils<9.5  # As in builder.yaml.
  - findutils
  - grep
  - sed
  - pip

# Each glibc that conda-forge has and its Pythons run on, with the GCC whose C++ run time that level promises.
# It has none older than 8.5, so below 2.28 the rule `symbol-version` alone holds a wheel to its libstdc++.
levels:
  - {glibc: "2.17", gcc: 8.5.0}
  - {glibc: "2.28", gcc: 8.5.0}
  - {glibc: "2.34", gcc: "11"}
  - {glibc: "2.39", gcc: "14"}

# NVIDIA's stubs of libcuda and libnvidia-ml.
driver_stubs: ["cuda-driver-dev_{subdir}=13", cuda-nvml-dev=13]

# What manylinux promises and this system lacks, by the package that has it. A trial gets those that it needs.
on_demand:
  libGL.so.1: libgl
  libICE.so.6: xorg-libice
  libSM.so.6: xorg-libsm
  libX11.so.6: xorg-libx11
  libXext.so.6: xorg-libxext
  libXrender.so.1: xorg-libxrender
  libglib-2.0.so.0: libglib
  libgobject-2.0.so.0: libglib
  libgthread-2.0.so.0: libglib

# For another processor, which foreign.sh lays out. The C++ run time is the newest, as conda-forge has no old one for
# every processor, so the rule `symbol-version` alone holds a wheel to its level's.
foreign: ["sysroot_linux-{machine}={glibc}", libstdcxx, pip]
emulator: ["qemu-execve-{machine}"]
