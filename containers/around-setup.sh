# shellcheck shell=sh
# Functions for the script of a core that has a `setup`. Their argument is the scratch folder.

before_setup() {
    : >"$1/before-setup"
    relctl_cc=${CC:-} relctl_cxx=${CXX:-} relctl_host_cxx=${CUDAHOSTCXX:-}
    relctl_gcc=$(command -v gcc || :) relctl_gxx=$(command -v g++ || :)
}

# If `setup` put other compilers on PATH, the variables that it did not set itself follow.
follow_cc() {
    [ "${CC:-}" != "$relctl_cc" ] || [ "$(command -v gcc)" = "$relctl_gcc" ] || CC=$(command -v gcc)
    export CC
}

follow_cxx() {
    [ "${CXX:-}" != "$relctl_cxx" ] || [ "$(command -v g++)" = "$relctl_gxx" ] || CXX=$(command -v g++)
    export CXX
}

follow_cudahostcxx() {
    [ "${CUDAHOSTCXX:-}" != "$relctl_host_cxx" ] || [ "${CXX:-}" = "$relctl_cxx" ] || CUDAHOSTCXX=$(command -v "$CXX" || echo g++)
    export CUDAHOSTCXX
}

# What `setup` installed is gone with the container. This copies the libraries of it that the build's binaries
# load to the folder `installed`, to be vendored from there. NVIDIA's come from their own wheels.
keep_installed_libraries() {
    mkdir -p "$1/installed"
    find /src "$1" -type f \( -name '*.so' -o -name '*.so.*' \) | while IFS= read -r binary; do
        LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/usr/local/lib64:/usr/local/lib ldd "$binary" || :
    done 2>/dev/null | while read -r name _ path _; do
        case $path in /src/* | "$1"/* | /relctl/* | /usr/local/cuda* | [!/]* | "") continue ;; esac
        [ -z "$(find -L "$path" -cnewer "$1/before-setup")" ] || cp -fL "$path" "$1/installed/$name"
    done
}
