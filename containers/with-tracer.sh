#!/bin/sh
# Usage: with-tracer.sh COMPILER COMMAND...
#
# Makes ./trace from trace.c, once, and runs the command. If that does not compile, ./trace only runs
# what it is given, and relctl caches nothing.
if [ ! -x trace ] && ! "$1" -std=gnu11 trace.c -o trace >trace.log 2>&1; then
    printf '#!/bin/sh\nshift\nexec "$@"\n' >trace
    chmod +x trace
fi
shift
exec "$@"
