#!/bin/sh
# Usage: debug-info.sh split|keep FILE...
#
# Leaves FILE.shipped, which has a build id, if only one of zeros. With `split` it has no symbol table and no debug
# information, and FILE.debug has those. It leaves neither for a file that objcopy cannot read.
mode=$1
shift
note=$(mktemp)
printf '\4\0\0\0\24\0\0\0\3\0\0\0GNU\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0' >"$note"

for file in "$@"; do
    add=
    readelf --section-headers --wide "$file" | grep -qF .note.gnu.build-id || add=--add-section=.note.gnu.build-id=$note
    if [ "$mode" = keep ]; then
        objcopy ${add:+"$add"} "$file" "$file.shipped"
    else
        objcopy ${add:+"$add"} --strip-unneeded "$file" "$file.shipped" &&
            objcopy ${add:+"$add"} --only-keep-debug "$file" "$file.debug"
    fi || rm -f "$file.shipped" "$file.debug"
done
rm "$note"
