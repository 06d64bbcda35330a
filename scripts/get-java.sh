#!/bin/sh
# Spark needs Java. Where there is none, installs conda-forge's into the environment given.
set -eu
environment=$(cd "$1" && pwd)
for java in "${JAVA_HOME:+$JAVA_HOME/bin/}java" "$environment/lib/jvm/bin/java"; do
    "$java" -version >/dev/null 2>&1 && exit 0
done
installer=$(command -v micromamba || command -v conda) || {
    echo "Spark needs Java: install OpenJDK 17 or 21 (or micromamba, which can fetch it), then try again." >&2
    exit 1
}
"$installer" create --quiet --yes --prefix "$environment/java" --override-channels --channel conda-forge openjdk=17
ln -sfn ../java/lib/jvm "$environment/lib/jvm"
