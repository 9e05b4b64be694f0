#!/usr/bin/env bash
# The lint preset's compiler launcher: runs clang-tidy in place of the compiler, and records what the source includes.
# Ninja then lints a source again only when it, one of its headers or the list of checks has changed.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
[[ $* =~ -MT\ ([^ ]+)\ -MF\ ([^ ]+) ]]
object=${BASH_REMATCH[1]} dependencies=${BASH_REMATCH[2]} source=${*: -1}

if [[ $* == *" -x cu "* ]]; then # only a link needs this object, and the preset links nothing
  touch "$object"
  echo "$object:" >"$dependencies"
  exit
fi

# The library, the applications and the tests lint Yoke's headers, so the examples need not do it again.
[[ $source != */apps/examples/* ]] || as_a_user=(--extra-arg=--system-header-prefix=yoke/)
clang-tidy-22 --quiet -p . "${as_a_user[@]}" "$source"
"$@" -M
echo "$object: ${root// /\\ }/.clang-tidy ${root// /\\ }/tests/.clang-tidy" >>"$dependencies"
