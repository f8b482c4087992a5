#!/bin/bash
# Usage: builder.sh ROOT WORK [MACHINE]
#
# Turns the conda prefix at ROOT/opt/builder into a root file system that runs on glibc 2.28, and
# whose GCC emits libraries within manylinux_2_28. As in Red Hat's toolsets, code links against the
# old shared libstdc++ and takes only what that lacks from a static archive.
#
# WORK holds that old run time as `old`, and as `toolkit` NVIDIA's wheels, if conda-forge had no CUDA.
# If $HAS_PACKAGES is set, compilers and programs find the prefix's headers and libraries, after the system's.
# With MACHINE, cross.sh then makes it compile for that processor.
#
# Files are hard links into the package cache: replace them, and never write through them.
set -euo pipefail

root=$1
work=$2
here=$(dirname "$0")
prefix=$root/opt/builder
cuda_target=$prefix/targets/$(uname -m | sed s/aarch64/sbsa/)-linux

# The functions below work on the compiler of this processor, with this old run time.
choose_compiler() {
    triple=$1-conda-linux-gnu
    old_runtime=$2
    sysroot=$prefix/$triple/sysroot
    gcc_lib=$(echo "$prefix/lib/gcc/$triple"/*.*.*)
}

lay_out_root() {
    mkdir -p "$root"/{usr/local,etc,tmp,proc,dev,src,build,relctl}
    chmod 1777 "$root/tmp"
    for link in bin usr/bin; do ln -s /opt/builder/bin "$root/$link"; done
    for link in lib lib64 usr/lib64; do ln -s "/opt/builder/$triple/sysroot/lib64" "$root/$link"; done
    ln -sf bash "$prefix/bin/sh"
    for tool in "$prefix/bin/$triple"-*; do
        [ -e "$prefix/bin/${tool##*/"$triple"-}" ] || ln -s "${tool##*/}" "$prefix/bin/${tool##*/"$triple"-}"
    done
    rm -rf "$prefix"/{man,share/{doc,info,man,locale}}
}

# Adds the headers and libraries of NVIDIA's wheels, which lack the names that a linker looks for.
add_cuda_wheels() {
    local part library
    mkdir -p "$cuda_target"/{include,lib}
    for part in "$1"/nvidia/*/{include,lib}; do
        [ ! -d "$part" ] || cp -al --update=none "$part" "$cuda_target/"
    done
    for library in "$cuda_target"/lib/lib*.so.*; do
        [ -e "${library%.so.*}.so" ] || ln -s "${library##*/}" "${library%.so.*}.so"
    done
}

add_nvcc_from_wheels() {
    [ -d "$work/toolkit" ] || return 0
    add_cuda_wheels "$work/toolkit"
    cp -al "$work"/toolkit/nvidia/cu*/{bin,nvvm} "$prefix/"
    # shellcheck disable=SC2016
    sed -i -E 's,\$\(TOP\)/(include|lib),$(TOP)/$(_TARGET_DIR_)/\1,g' "$prefix/bin/nvcc.profile"
}

# Build systems expect NVIDIA's layout: bin, include and lib64 side by side.
lay_out_cuda() {
    [ -e "$prefix/bin/nvcc" ] || return 0
    local target home=$root/usr/local/cuda
    target=${cuda_target#"$root"}
    mkdir "$home"
    for folder in bin nvvm targets; do ln -s "/opt/builder/$folder" "$home/$folder"; done
    ln -s "$target/include" "$home/include"
    ln -s "$target/lib" "$home/lib64"
}

# The dropped members hold state that the old shared library owns: locales, streams and old strings.
make_nonshared_archive() {
    local archive=$gcc_lib/libstdc++_nonshared.a objects=$old_runtime/objects
    local compile=("$prefix/bin/$triple-g++" -O2 -fPIC -fvisibility=hidden -c)
    mkdir "$objects"
    "${compile[@]}" "$here/stream_init.cpp" -o "$objects/stream_init.o"
    if grep -q __try_use_facet "$gcc_lib/include/c++/bits/locale_classes.tcc"; then # GCC 13 and later
        for abi in 0 1; do
            "${compile[@]}" -D_GLIBCXX_USE_CXX11_ABI=$abi "$here/facets.cpp" -o "$objects/facets$abi.o"
        done
    fi
    cp "$gcc_lib/libstdc++.a" "$archive"
    chmod u+w "$archive"
    "$prefix/bin/$triple-ar" dD "$archive" {,w,cxx11-,cxx11-w}locale-inst.o locale_facets.o \
        ios_init.o globals_io.o cow-string-inst.o cow-wstring-inst.o
    "$prefix/bin/$triple-ar" rsD "$archive" "$objects"/*.o
}

use_old_runtime() {
    rm -f "$gcc_lib"/libstdc++.so* "$gcc_lib/libgcc_s.so.1"
    for library in libstdc++.so.6 libgcc_s.so.1; do
        cp -L "$old_runtime/lib/$library" "$gcc_lib/"
        cp -L "$old_runtime/lib/$library" "$sysroot/lib64/"
    done
    echo 'INPUT(libstdc++.so.6 libstdc++_nonshared.a AS_NEEDED(-ldl -lpthread))' >"$gcc_lib/libstdc++.so"
    # Otherwise any -L of the prefix would find the new libraries first.
    rm -f "$prefix/lib/libstdc++.so" "$prefix/lib/libgcc_s.so"
}

set_link_specs() {
    sed -i -E 's/ %\{!static:-rpath [^}]*\}//' "$gcc_lib/specs"
    if grep -qE -- '-rpath /' "$gcc_lib/specs"; then
        echo "GCC's specs add a search path in a form that this script does not know" >&2
        return 1
    fi
    rm -f "$gcc_lib/conda.specs"
    printf '*link:\n+ --exclude-libs libstdc++_nonshared.a %%{!r:--build-id}\n\n' >"$gcc_lib/conda.specs"
    grep -q conda.specs "$gcc_lib/specs" || sed -i '$a %include_noerr <conda.specs>' "$gcc_lib/specs"
}

# /usr/lib64 is the last place where the loader looks, so a program's own search path and the old run time win.
offer_packages() {
    local library
    printf '*cpp_unique_options:\n+ -idirafter /opt/builder/include\n\n' >>"$gcc_lib/conda.specs"
    rm "$root/usr/lib64"
    mkdir "$root/usr/lib64"
    for library in "$sysroot"/lib64/* "$prefix"/lib/*.so "$prefix"/lib/*.so.*; do
        [ -L "$root/usr/lib64/${library##*/}" ] || ln -s "${library#"$root"}" "$root/usr/lib64/"
    done
}

set_up_compiler() {
    make_nonshared_archive
    use_old_runtime
    set_link_specs
}

choose_compiler "$(uname -m)" "$work/old"
lay_out_root
add_nvcc_from_wheels
lay_out_cuda
set_up_compiler
[ -z "${HAS_PACKAGES:-}" ] || offer_packages
"$prefix/bin/$triple-gcc" -O2 "$here/load_library.c" -ldl -o "$prefix/bin/load-library"
# shellcheck source=containers/cross.sh
[ $# = 2 ] || . "$here/cross.sh" "$3"
