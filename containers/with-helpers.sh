#!/bin/sh
# Usage: with-helpers.sh COMPILER COMMAND...
#
# Makes `trace`, `call.so` and for a server `enter` beside this script, once, and runs the command. If relctl listens,
# call.so is preloaded. Without it, compilers run as they are. If tracing does not work, `trace` only runs what it is
# given, and relctl caches nothing.
here=$(dirname "$0")
cc=${CC_FOR_BUILD:-$1}
if [ ! -x "$here/trace" ]; then
    "$cc" -std=gnu11 -shared -fPIC "$here/call.c" -o "$here/call.so" >"$here/call.log" 2>&1 &
    [ ! -e "$here/enter.c" ] || "$cc" -std=gnu11 "$here/enter.c" -o "$here/enter" >"$here/enter.log" 2>&1 &
    if ! "$cc" -std=gnu11 "$here/trace.c" -o "$here/trace" >"$here/trace.log" 2>&1; then
        printf '#!/bin/sh\nshift\nexec "$@"\n' >"$here/trace"
        chmod +x "$here/trace"
    fi
    "$here/trace" "$here/can-trace" /bin/sh -c :
    [ -s "$here/can-trace" ] || rm -f "$here/can-trace"
    wait
fi
if [ -e "$here/call.so" ] && [ -S "$here/calls/socket" ]; then
    export RELCTL_CALLS="$here/calls" LD_PRELOAD="$here/call.so${LD_PRELOAD:+ $LD_PRELOAD}"
fi
shift
exec "$@"
