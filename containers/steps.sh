#!/bin/sh
# Usage: steps.sh TRACER FOLDER JOBS
#
# Compiles and links a core with `sources`, where relctl cannot make the calls itself. FOLDER has a script for
# each step, and the names of those that compile.
set -e
xargs -P "$3" -I NAME "$1" "$2/NAME.trace" /bin/sh -e "$2/NAME.sh" <"$2/names"
"$1" "$2/link.trace" /bin/sh -e "$2/link.sh"
