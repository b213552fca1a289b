# What the other scripts share. Sourcing it moves to the root of the repository.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

venv=${POLYA_VENV:-$PWD/build/venv}
build_dir=build
cores=$(getconf _NPROCESSORS_ONLN)
# pip would call the same compiler g++, and ccache tells compilers apart by name.
export CXX=${CXX:-c++}

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

# packages_for JOB...: the names that packages.txt lists for those jobs.
packages_for() {
  awk -v jobs=" $* " 'index(jobs, " " $1 " ") { print $2 }' scripts/packages.txt
}

# install_packages JOB...: installs those of the jobs' packages that are missing.
install_packages() {
  if ! has apt-get; then
    # Names differ between systems, so the search is left to CMake, which lists what it lacks.
    has cmake && has c++ && return
    say "Install your system's equivalents of these Debian packages, then run this again:"
    packages_for "$@" >&2
    exit 1
  fi

  local package missing=() as_root=()
  for package in $(packages_for "$@"); do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! has sudo; then
      say "Ask an administrator to run: apt-get install ${missing[*]}"
      exit 1
    fi
    as_root=(sudo)
  fi
  say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Puts the Python packages of requirements.txt in a virtual environment, and that on the PATH.
install_python_packages() {
  if ! cmp -s scripts/requirements.txt "$venv/requirements.txt"; then
    say "Installing in $venv: $(grep -v '^#' scripts/requirements.txt | xargs)"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r scripts/requirements.txt
    cp scripts/requirements.txt "$venv"
  fi
  PATH=$venv/bin:$PATH
}

# configure [CMAKE_OPTION...]: prepares $build_dir. Options given earlier are remembered.
configure() {
  if [[ ! -f $build_dir/CMakeCache.txt ]]; then
    if has ninja; then set -- -G Ninja "$@"; fi
    if has ccache; then set -- -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@"; fi
  fi
  cmake -S . -B "$build_dir" --log-level=WARNING "$@" >&2
}

# Prepares build/ for everything that is tested and linted.
configure_for_development() {
  install_python_packages
  configure -DPOLYA_TESTS=ON -DPOLYA_PYTHON=ON -DPython_EXECUTABLE="$venv/bin/python" "$@"
}

# configure_with_sanitizers address|thread: from now on, builds go to build-address or build-thread.
configure_with_sanitizers() {
  install_packages build test sanitize
  build_dir=build-$1
  # Without this, ccache passes over every file that uses a precompiled header.
  export CCACHE_SLOPPINESS=pch_defines,time_macros UBSAN_OPTIONS=print_stacktrace=1
  # MPI's libraries are not built for the sanitizers. In the sampler's tests, threads play the ranks.
  CXX=clang++ configure -DPOLYA_TESTS=ON -DPOLYA_SANITIZE="${1/address/address,undefined}" \
    -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
}

# build [TARGET...]
build() {
  say "Building with $cores jobs"
  cmake --build "$build_dir" --parallel "$cores" ${1:+--target "$@"} >&2
}
