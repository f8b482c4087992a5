# What builds ask their system for, and the conda-forge package that has it. `init` drafts `packages` from
# this, and a failed build gets its hint from it. All are globs, in lower case.
#   names      as CMake's find_package, pkg-config, Meson, the linker and a distribution's packages call it
#   headers    as sources include them
#   programs   as builds run them
packages:
  - {package: rust, programs: [cargo, rustc]}
  - {package: gfortran, programs: [gfortran, f95], names: [gcc-gfortran]}
  - {package: cmake, programs: [cmake]}
  - {package: swig, programs: [swig], names: [swig]}
  - {package: bison, programs: [bison], names: [bison]}
  - {package: flex, programs: [flex], names: [flex]}
  - {package: nasm, programs: [nasm], names: [nasm]}
  - {package: perl, programs: [perl], names: [perl]}
  - {package: m4, programs: [m4], names: [m4]}
  - {package: autoconf, programs: [autoconf, autoreconf], names: [autoconf]}
  - {package: automake, programs: [automake, aclocal], names: [automake]}
  - {package: libtool, programs: [libtoolize]}
  - {package: curl, programs: [curl]}
  - {package: wget, programs: [wget], names: [wget]}
  - {package: unzip, programs: [unzip], names: [unzip]}
  - {package: xz, programs: [xz], names: [lzma, xz], headers: [lzma.h]}
  - {package: fftw, names: [fftw, fftw3, "fftw3[fl_]*"], headers: [fftw3.h]}
  - {package: openblas, names: [openblas, blas, lapack], headers: [cblas.h, lapacke.h]}
  - {package: gsl, names: [gsl, gslcblas], headers: [gsl/*]}
  - {package: eigen, names: [eigen, eigen3], headers: [eigen/*, eigen3/*]}
  - {package: libboost-devel, names: [boost], headers: [boost/*]}
  - {package: hdf5, names: [hdf5, hdf5_hl], headers: [hdf5.h, h5cpp.h]}
  - {package: tbb-devel, names: [tbb], headers: [tbb/*, oneapi/tbb*]}
  - {package: zlib, names: [z, zlib, zlib1g], headers: [zlib.h]}
  - {package: bzip2, names: [bz2, bzip2], headers: [bzlib.h]}
  - {package: lz4-c, names: [lz4], headers: [lz4*.h]}
  - {package: zstd, names: [zstd], headers: [zstd.h]}
  - {package: libpng, names: [png], headers: [png.h]}
  - {package: libjpeg-turbo, names: [jpeg, jpeg-turbo, turbojpeg], headers: [jpeglib.h, turbojpeg.h]}
  - {package: libtiff, names: [tiff, tiff-4], headers: [tiff.h, tiffio.h]}
  - {package: openssl, names: [openssl, ssl, crypto], headers: [openssl/*]}
  - {package: libcurl, names: [curl], headers: [curl/*]}
  - {package: gmp, names: [gmp, gmpxx], headers: [gmp.h, gmpxx.h]}
  - {package: mpfr, names: [mpfr], headers: [mpfr.h]}
  - {package: libnuma, names: [numa, numactl], headers: [numa.h, numaif.h]}
  - {package: libaio, names: [aio], headers: [libaio.h]}
  - {package: libhwloc, names: [hwloc], headers: [hwloc.h]}
  - {package: libsqlite, names: [sqlite, sqlite3], headers: [sqlite3.h]}
  - {package: glm, names: [glm], headers: [glm/*]}
  - {package: sparsehash, names: [sparsehash], headers: [google/dense_hash_*, google/sparse_hash_*]}
  - {package: nlohmann_json, names: [nlohmann_json], headers: [nlohmann/*]}
