#!/bin/sh
# Usage: with-helpers.sh COMPILER COMMAND...
#
# Makes `trace` and `call.so` beside this script, once, and runs the command. If trace.c does not compile,
# `trace` only runs what it is given, and relctl caches nothing. Without call.so, compilers run as they are.
here=$(dirname "$0")
cc=${CC_FOR_BUILD:-$1}
if [ ! -x "$here/trace" ]; then
    "$cc" -std=gnu11 -shared -fPIC "$here/call.c" -o "$here/call.so" >"$here/call.log" 2>&1 &
    if ! "$cc" -std=gnu11 "$here/trace.c" -o "$here/trace" >"$here/trace.log" 2>&1; then
        printf '#!/bin/sh\nshift\nexec "$@"\n' >"$here/trace"
        chmod +x "$here/trace"
    fi
    wait
fi
shift
exec "$@"
