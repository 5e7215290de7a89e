#!/usr/bin/env bash
# Unpacks the test files of Debian's piglit into a new folder, for `--piglit FOLDER`. Installing
# the package takes 2 GB, most of it programs and tests of doubles that glsim does not run.
set -euo pipefail

if (($# != 1)) || [[ -e $1 ]]; then
    echo "usage: $0 FOLDER, where FOLDER does not exist yet" >&2
    exit 2
fi
mkdir -p "$(dirname "$1")"
work=$(mktemp -d "$1.XXXXXX")
trap 'rm -rf "$work"' EXIT

download() { (cd "$work" && apt-get -qq -o APT::Sandbox::User=root download piglit); }
if ! download; then
    sudo=()
    ((EUID == 0)) || sudo=(sudo)
    # One unreachable source fails the update, though the others may have the package.
    "${sudo[@]}" apt-get -qq update || true
    download
fi
dpkg-deb --fsys-tarfile "$work"/piglit_*.deb |
    tar -x -C "$work" --wildcards --exclude '*/vs_in' --exclude '*/generated_tests/cl' \
        --exclude '*/generated_tests/spec/glsl-4.*' './usr/lib/*/piglit/*tests' \
        './usr/lib/*/piglit/bin/gl-1.0-dlist-bitmap' './usr/lib/*/piglit/lib'  # for tests/dropin
mv "$work"/usr/lib/*/piglit "$1"
