#!/bin/sh
# Usage: probe.sh RELEASE PYTHON GCC [CUDA_HOME]...
#
# Prints the image's tools as key=value lines. Of several toolkits it prefers CUDA RELEASE, which is known
# to accept GCC up to the major release GCC. It uses only the shell's own commands, since an image may hold
# little else.

# Unquoted on purpose: that folds a program's output into one line.
# shellcheck disable=SC2086
show() { echo "$1="$2; }

set -f
release=$1
python=$2
newest_gcc=$3
shift 3

show machine "$(uname -m)"
echo "path=$PATH"
show_tools() {
    for tool; do
        found=$(command -v "${tool#* }") || continue
        echo "${tool%% *}=$found"
        show "${tool%% *}_version" "$("$found" --version 2>&1 | { read -r line && echo "$line"; })"
    done
}

# By its path, as nvcc looks for a bare name in its own folder first.
cxx=$(command -v "${CXX:-g++}" || echo "${CXX:-g++}")
show_tools "cc ${CC:-gcc}" "cxx $cxx" "clang clang++" "sccache sccache" "cmake cmake" "ninja ninja"

if [ -n "$python" ]; then
    abi=cp3${python#3.}
    for found in "/opt/python/${abi%t}-$abi/bin/python" "$(command -v "python$python")"; do
        "$found" -c "" 2>/dev/null && echo "python=$found" && break
    done
fi

[ -n "$release" ] || exit 0
if [ $# = 0 ]; then
    on_path=$(command -v nvcc)
    set +f
    set -- "/usr/local/cuda-$release" "${CUDA_HOME:-}" /usr/local/cuda "${on_path%/bin/nvcc}" /usr/local/cuda-* /opt/cuda
    set -f
fi
home=
for candidate; do
    [ -n "$candidate" ] && [ -x "$candidate/bin/nvcc" ] || continue
    home=${home:-$candidate}
    case $("$candidate/bin/nvcc" --version) in *"release $release,"*) home=$candidate && break ;; esac
done
[ -n "$home" ] || exit 0

# manylinux images have a newer GCC than some toolkits take, and may have older ones beside it. These lines
# replace the earlier ones.
major=$("$cxx" -dumpversion 2>/dev/null)
if [ -z "${CXX:-}" ] && [ "${major%%.*}" -gt "$newest_gcc" ] 2>/dev/null &&
    ! "$home/bin/nvcc" -ccbin "$cxx" -E -x cu /dev/null >/dev/null 2>&1; then
    major=${major%%.*}
    while [ $((major -= 1)) -gt 8 ]; do
        for older in "/opt/rh/gcc-toolset-$major/root/usr/bin/g++" "/opt/rh/devtoolset-$major/root/usr/bin/g++" "g++-$major"; do
            older=$(command -v "$older") || continue
            "$home/bin/nvcc" -ccbin "$older" -E -x cu /dev/null >/dev/null 2>&1 || continue
            cxx=$older
            show_tools "cc ${older%g++*}gcc${older##*g++}" "cxx $older"
            break 2
        done
    done
fi

echo "cuda_home=$home"
show nvcc_version "$("$home/bin/nvcc" --version)"
show nvcc_targets "$("$home/bin/nvcc" --list-gpu-code 2>/dev/null)"
case $("$home/bin/nvcc" --help) in *--frandom-seed*) echo "nvcc_takes_seed=yes" ;; esac
for header in "$home/include/cudnn_version.h" /opt/builder/include/cudnn_version.h /usr/include/cudnn_version.h; do
    [ -r "$header" ] || continue
    while read -r _ name value; do
        case $name in CUDNN_MAJOR | CUDNN_MINOR | CUDNN_PATCHLEVEL) echo "$name=$value" ;; esac
    done <"$header"
    break
done
for tool in nvlink fatbinary bin2c ptxas; do
    [ -x "$home/bin/$tool" ] && echo "has_$tool=yes"
done
"$home/bin/nvcc" --dryrun -ccbin "$cxx" -c probe.cu 2>&1 | while read -r line; do
    case $line in
    '#$ INCLUDES='* | '#$ SYSTEM_INCLUDES='* | '#$ LIBRARIES='*) echo "${line#'#$ '}" ;;
    esac
done
