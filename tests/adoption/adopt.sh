#!/usr/bin/env bash
# Takes Yoke up as a user would, outside the checkout: adopt.sh installed|tarball|deb|fetched SOURCE BUILD
set -euo pipefail
way=$1 source=$2 build=$3
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
export YOKE_CACHE_DIR=$work/cache
export CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1 # so that a compiler cache serves the next run too

fail() {
  echo "adopt.sh: $1" >&2
  exit 1
}

build_and_run_a_project() {
  cp -r "$source/tests/adoption/project" .
  cp "$source"/apps/examples/{pi,primes}.cpp project
  cmake -S project -B built -G Ninja "$@"
  cmake --build built --parallel "$(nproc)"
  [[ $(built/pi) == 3.141* ]] || fail "the README's program gives another number"
  [[ ! -f $build/skeletons/libyoke_mpi.a || $(built/primes) == 78498* ]] || fail "yoke::mpi does not work"
  ! grep '"command".*pi\.cpp' built/compile_commands.json | grep -e ' -W' || fail "warning flags leak"
}

run_the_command() {
  [[ $("$1/bin/yoke" --version) == "yoke "[0-9]* ]] || fail "no version"
  "$1/bin/yoke" doctor | tee examined
  "$1/bin/yoke" football season --demo --runs 1000
  if [[ $(<examined) =~ glsl\ +ok ]]; then
    seq 16 >x.txt
    "$1/bin/yoke" flow run "$1/share/doc/yoke/apps/examples/shader.xml" --input x.txt x.txt --output y.txt
    [[ $(tail -n 1 y.txt) == 24 ]] || fail "the shader gives another number"
  fi
  build_and_run_in_c "$1"
}

build_and_run_in_c() {
  local flags
  cp "$source/apps/examples/c/squares.c" .
  read -ra flags < <(PKG_CONFIG_PATH=$1/share/pkgconfig pkg-config --cflags yoke-c)
  cc squares.c "${flags[@]}" -o sequential
  [[ $(./sequential) == 55 ]] || fail "the macros of <skeleton.h> give another number"
  grep '^cc  *absent' examined && return
  "$1/bin/yoke" cc squares.c -o fused
  [[ $(./fused) == 55 ]] || fail "yoke cc gives another number"
  ldd fused | grep -F "$work/$1/" || fail "yoke cc links another library than the package's"
  ! ldd fused "$1/bin/yoke" | grep libclang || fail "libclang is linked"
}

case $way in
  installed)
    cmake --install "$build" --prefix "$work/first"
    mv first moved
    ! grep -rF -e "$source" -e "$build" --include '*.cmake' moved || fail "the package names the checkout"
    run_the_command moved
    build_and_run_a_project -DCMAKE_PREFIX_PATH="$work/moved"
    ;;
  tarball)
    cpack --config "$build/CPackConfig.cmake" -G TGZ -B .
    tar -xf yoke-*.tar.gz --one-top-level=unpacked --strip-components=1
    run_the_command unpacked
    ;;
  deb)
    cpack --config "$build/CPackConfig.cmake" -G DEB -B .
    dpkg-deb --field yoke_*.deb Depends | grep libtbb-dev | grep libc6 || fail "dependencies are missing"
    dpkg-deb --extract yoke_*.deb unpacked
    run_the_command unpacked/usr
    build_and_run_a_project -DCMAKE_PREFIX_PATH="$work/unpacked/usr"
    ;;
  fetched)
    # A repository of the files as they are now, committed or not.
    git init --quiet --initial-branch=main repository
    cp -r "$source"/{CMakeLists.txt,cmake,core,profiler,scheduler,skeletons,apps,tests,bench} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet --message Yoke
    build_and_run_a_project -DYOKE_URL="file://$work/repository" -DYOKE_CUB_ARCHITECTURES= # the only build without CUB
    [[ ! -e built/_deps/yoke-build/bin ]] || fail "a subproject builds programs or tests"
    cmake --install built --prefix theirs
    [[ ! -e theirs ]] || fail "a subproject installs itself"
    ;;
  *) fail "no such way: $way" ;;
esac
