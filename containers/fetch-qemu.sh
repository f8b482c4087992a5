#!/bin/sh
# Usage: fetch-qemu.sh MACHINE
#
# Leaves a static qemu for that processor as ./qemu. It comes from this machine's own apt sources, with their
# signatures checked. Nothing is installed, and no root is needed.
set -eu

mkdir -p lists/partial cache/archives/partial files
# The machine's hooks are for its own lists and cache, and some delete from those.
cat >apt.conf <<END
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Dir::State::Lists "$PWD/lists";
Dir::Cache "$PWD/cache";
Debug::NoLocking "true";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
END

# A third party's source may fail, and the system's still have it.
apt-get -qq -c apt.conf update || true
# From Debian 13 on, the first is empty and the second is static.
for package in qemu-user-static qemu-user; do
    apt-get -qq -c apt.conf download "$package" || continue
    dpkg-deb --fsys-tarfile "$package"_*.deb | tar -x -C files --wildcards "./usr/bin/qemu-$1*" || continue
    for file in "files/usr/bin/qemu-$1-static" "files/usr/bin/qemu-$1"; do
        [ -L "$file" ] || [ ! -f "$file" ] || exec mv "$file" qemu
    done
done
exit 1
