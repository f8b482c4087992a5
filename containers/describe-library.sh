#!/bin/sh
# Usage: describe-library.sh LIBRARY FOLDER
#
# If a package of this system has the library, FOLDER/about gets four lines: the start of a purl, and the package's
# name, version and licence. FOLDER/texts gets the licence's files.
library=$1 folder=$2
mkdir -p "$folder/texts"
system=$(sed -n 's/^ID="\{0,1\}\([a-z0-9]*\).*/\1/p' /etc/os-release 2>/dev/null)

if package=$(rpm -qf "$library" 2>/dev/null); then
    rpm -q --queryformat "rpm/$system\n%{NAME}\n%{VERSION}-%{RELEASE}\n%{LICENSE}\n" "$package" >"$folder/about"
    rpm -q --licensefiles "$package" | while read -r text; do
        [ ! -f "$text" ] || cp -L "$text" "$folder/texts/"
    done
elif package=$(dpkg-query --search "$library" 2>/dev/null || dpkg-query --search "${library#/usr}" 2>/dev/null); then
    package=${package%%: *}
    # shellcheck disable=SC2016
    dpkg-query --show --showformat "deb/$system"'\n${Package}\n${Version}\n\n' "$package" >"$folder/about"
    cp -L "/usr/share/doc/${package%%:*}/copyright" "$folder/texts/" 2>/dev/null
fi
exit 0
