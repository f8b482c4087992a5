# shellcheck shell=bash disable=SC2154
# The end of builder.sh, for a builder that compiles for the processor $1. Its `gcc`, `strip` and `uname -m`
# become that processor's, so a build needs to know nothing of it.
#
# WORK holds that processor's newest C++ run time as `foreign`, and NVIDIA's wheels for it as `foreign-toolkit`.

machine=$1

# Usage: make_stub LIBRARY COPY VERSIONS. The copy exports what the library does in the versions that match,
# and each function returns CUDA's error for a stub.
make_stub() {
    local soname
    soname=$(readelf -d "$1" | sed -n 's/.*soname: \[\(.*\)\]/\1/p')
    readelf -W --dyn-syms "$1" | gawk -v wanted="^($3)\$" -v map="$work/stub.map" '
        $1 ~ /^[0-9]+:/ && $7 != "UND" && $7 != "ABS" && $5 != "LOCAL" {
            split($8, parts, /@+/)
            if (parts[2] !~ wanted || (parts[1] in version && $8 !~ /@@/)) next
            version[parts[1]] = parts[2]; kind[parts[1]] = $4; size[parts[1]] = $3
        }
        END {
            PROCINFO["sorted_in"] = "@ind_str_asc"
            for (name in version) {
                is_data = kind[name] == "OBJECT" || kind[name] == "TLS"
                print kind[name] == "TLS" ? ".section .tbss" : is_data ? ".data" : ".text"
                print ".balign 16; .globl " name "; .type " name ", " (is_data ? "%object" : "%function")
                print name ": " (is_data ? ".zero " size[name] "; .size " name ", " size[name] : "mov w0, 34; ret")
                names[version[name]] = names[version[name]] name "; "
            }
            for (each in names) print each " { " names[each] "};" >map
        }' >"$work/stub.s"
    rm -f "$2"
    "$prefix/bin/$triple-gcc" -shared -nostdlib "$work/stub.s" -o "$2" \
        "-Wl,-soname,$soname,--version-script,$work/stub.map,-z,noexecstack"
}

# Only the linker reads it, so the part of the newest that manylinux_2_28 allows serves as the old one.
make_old_runtime() {
    mkdir -p "$old_runtime/lib" "$prefix/foreign-lib"
    make_stub "$work/foreign/lib/libstdc++.so.6" "$old_runtime/lib/libstdc++.so.6" \
        'GLIBCXX_3.4(.1?[0-9]|.2[0-4])?|CXXABI_1.3(.[0-9]|.1[01])?|CXXABI_TM_1'
    cp -L "$work/foreign/lib/libgcc_s.so.1" "$old_runtime/lib/"
    cp -L "$work"/foreign/lib/lib{gomp,atomic}.so.1 "$prefix/foreign-lib/"
}

# nvcc and its headers serve both processors.
replace_cuda_libraries() {
    [ -d "$work/foreign-toolkit" ] || return 0
    find "$cuda_target/lib" -maxdepth 1 ! -type d -delete
    add_cuda_wheels "$work/foreign-toolkit"
    make_stub "$cuda_target/lib/stubs/libcuda.so" "$cuda_target/lib/stubs/libcuda.so" '.*'
    ln -s "${cuda_target##*/}" "$prefix/targets/sbsa-linux"
}

take_over_commands() {
    local tool
    for tool in "$prefix/bin/$triple"-*; do ln -sf "${tool##*/}" "$prefix/bin/${tool##*/"$triple"-}"; done
    mv "$prefix/bin/uname" "$prefix/libexec/uname"
    printf '#!/bin/sh\n/opt/builder/libexec/uname "$@" | sed s/%s/%s/g\n' "$("$prefix/libexec/uname" -m)" "$machine" \
        >"$prefix/bin/uname"
    chmod +x "$prefix/bin/uname"
    # CMake goes by uname, and takes the build for a native one. FindPython would not ask the interpreter otherwise.
    echo 'set(CMAKE_CROSSCOMPILING_EMULATOR /foreign/run)' >"$prefix/cross.cmake"
    cat >"$prefix/cross.ini" <<END
[binaries]
c = 'gcc'
cpp = 'g++'
cuda = 'nvcc'
ar = 'ar'
strip = 'strip'
exe_wrapper = '/foreign/run'
[properties]
needs_exe_wrapper = true
[host_machine]
system = 'linux'
cpu_family = '$machine'
cpu = '$machine'
endian = 'little'
END
}

choose_compiler "$machine" "$work/foreign-old"
make_old_runtime
set_up_compiler
replace_cuda_libraries
take_over_commands
