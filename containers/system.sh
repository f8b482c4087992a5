#!/bin/bash
# Usage: system.sh ROOT RUNTIME PATCHELF
#
# Turns the conda prefix at ROOT/opt/python into a root file system on which a wheel finds only the
# libraries that its level promises. RUNTIME is a prefix with that level's C++ run time.
#
# Files are hard links into the package cache: replace them, and never write through them.
set -euo pipefail

root=$1
runtime=$2
patchelf=$3
prefix=$root/opt/python
triple=$(uname -m)-conda-linux-gnu

mkdir -p "$root"/{usr,etc,tmp,proc,dev,lib64}
chmod 1777 "$root/tmp"
for link in bin usr/bin; do ln -s /opt/python/bin "$root/$link"; done
for link in lib usr/lib64; do ln -s /lib64 "$root/$link"; done
ln -sf bash "$prefix/bin/sh"

cp -a "$prefix/$triple/sysroot/lib64"/{*.so.*,*-2.*.so} "$root/lib64/" 2>/dev/null || [ -e "$root/lib64/libc.so.6" ]
for library in "$runtime"/lib/lib{stdc++.so.6,gcc_s.so.1,atomic.so.1} "$prefix"/lib/lib{z,expat}.so.1; do
    [ ! -e "$library" ] || cp -L --remove-destination "$library" "$root/lib64/"
done
rm -rf "${prefix:?}/$triple" "$prefix"/{include,man,compiler_compat,share/{doc,info,man,locale}} \
    "$prefix/bin/$triple"-* "$prefix"/lib/*.a

# A library inherits the RPATH of whichever opens it, and would find conda's own libraries there.
replace_with_patched() {
    "$patchelf" "${@:2}" --output "$1.new" "$1"
    mv "$1.new" "$1"
}
replace_with_patched "$(realpath "$prefix/bin/python3")" --remove-rpath
# shellcheck disable=SC2016
for module in "$prefix"/lib/python3.*/lib-dynload/_ctypes.*; do replace_with_patched "$module" --set-rpath '$ORIGIN/../..'; done
rm -f "$prefix"/lib/lib{gomp,stdc++,gcc_s,atomic,itm,quadmath}.so*
