#!/bin/sh
# Stands in front of a CMake that is too old to read CUDAARCHS, and gives it that list when it configures.
# A later -D on the command line still wins.
cmake=$(PATH=${PATH#*"${0%/*}:"} && command -v cmake)
[ "$cmake" != "$0" ] || exit 127
for argument; do
    case $argument in
    --build | --install | --open | --version | --help* | --find-package | -E | -P) exec "$cmake" "$@" ;;
    esac
done
exec "$cmake" ${CUDAARCHS:+"-DCMAKE_CUDA_ARCHITECTURES=$CUDAARCHS"} "$@"
