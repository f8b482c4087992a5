#!/bin/bash
# Usage: foreign.sh FOLDER MACHINE PATCHELF
#
# Lays out a Python of another processor, for FOLDER to be mounted at /foreign beside this processor's shell and
# compilers. FOLDER has the conda prefixes `python` and `qemu`. It gets `root`, with the libraries that manylinux
# promises, and `run`, which starts a program of that processor. The kernel needs to know nothing of qemu.
set -euo pipefail

folder=$1
machine=$2
patchelf=$3
prefix=$folder/python
triple=$machine-conda-linux-gnu
libraries=$folder/root/lib64

mkdir -p "$libraries" "$folder/root/relctl/stages"
ln -s lib64 "$folder/root/lib"
cp -a "$prefix/$triple/sysroot/lib64"/{*.so.*,*-2.*.so} "$libraries/" 2>/dev/null || [ -e "$libraries/libc.so.6" ]
for library in "$prefix"/lib/lib{stdc++.so.6,gcc_s.so.1,atomic.so.1,z.so.1,expat.so.1}; do
    [ ! -e "$library" ] || cp -L --remove-destination "$library" "$libraries/"
done
# A build preloads call.so, which is this processor's. qemu looks here first, and finds a harmless one.
ln -s ../../lib64/libdl.so.2 "$folder/root/relctl/stages/call.so"
rm -rf "${prefix:?}/$triple" "${folder:?}/qemu/$triple" "$prefix"/{man,share/{doc,info,man,locale}} \
    "$prefix"/lib/lib{gomp,stdc++,gcc_s,atomic,itm,quadmath}.so*

cat >"$folder/run" <<END
#!/bin/sh
# Pointer authentication is many times slower with the architecture's own algorithm.
export QEMU_CPU="\${QEMU_CPU:-max,pauth-impdef=on}" QEMU_LD_PREFIX=/foreign/root
[ "\$1" = -0 ] || [ "\$(head -c 2 "\$1")" != '#!' ] || exec "\$@"
exec /foreign/qemu/bin/qemu-execve-$machine "\$@"
END

# As in system.sh, a library must not inherit the search path of the Python that opens it.
python=$(realpath "$prefix/bin/python3")
"$patchelf" --remove-rpath --output "$prefix/bin/emulated-python" "$python"
for module in "$prefix"/lib/python3.*/lib-dynload/_ctypes.*; do
    # shellcheck disable=SC2016
    "$patchelf" --set-rpath '$ORIGIN/../..' --output "$module.new" "$module"
    mv "$module.new" "$module"
done
# Python takes this script for itself, so whatever it starts as sys.executable is emulated too.
rm "$python"
# shellcheck disable=SC2016
printf '#!/bin/sh\nexec /foreign/run -0 "$0" /foreign/python/bin/emulated-python "$@"\n' >"$python"
chmod +x "$python" "$prefix/bin/emulated-python" "$folder/run"
