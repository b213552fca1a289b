#!/usr/bin/env bash
# Builds a self-contained wheel in dist/: the Python package, the polya command, the libraries they
# use, and those libraries' licences.
#
#   scripts/build_wheel.sh [PYTHON_VERSION]   for any Linux with glibc 2.28; needs micromamba
#   scripts/build_wheel.sh --system           from this system's libraries, for systems as new
source "$(dirname "$0")/common.sh"

# conda-forge's compiler and libraries are built for an old glibc.
use_conda_forge() {
  local python_version=$1 machine platform header library
  if ! has micromamba; then
    say "A portable wheel needs micromamba on the PATH. Install it, or pass --system."
    exit 1
  fi
  machine=$(uname -m)
  platform=linux-${machine/x86_64/64}
  build_dir=build-wheel-$python_version
  prefix=$PWD/$build_dir/conda
  say "Installing a compiler, libraries and Python $python_version from conda-forge in $prefix"
  [[ -d $prefix ]] || micromamba create --quiet --yes --prefix "$prefix" \
    --override-channels --channel conda-forge \
    "gxx_$platform" "sysroot_$platform=2.28" "python=$python_version" pip eigen fmt icu \
    libboost-devel libhwy nlohmann_json rapidjson 'spdlog>=1.15' tbb-devel tsl_robin_map xxhash zstd
  "$prefix/bin/python" -m pip install --quiet auditwheel nanobind patchelf scikit-build-core wheel

  # Two small C libraries come from the system; auditwheel checks that they need no newer glibc.
  for header in csv.h libstemmer.h; do ln -sf "/usr/include/$header" "$prefix/include"; done
  for library in libcsv.so libstemmer.so; do
    ln -sf "$(c++ -print-file-name=$library)" "$prefix/lib"
  done
  export CXX=$prefix/bin/$machine-conda-linux-gnu-g++ CMAKE_PREFIX_PATH=$prefix
  PATH=$prefix/bin:$PATH
  repair_options=(--conda "$prefix" --platform "manylinux_2_28_$machine")
}

install_packages build python
build_dir=build-wheel
repair_options=()
if [[ ${1:-} == --system ]]; then
  install_python_packages
else
  use_conda_forge "${1:-$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')}"
fi

say "Building the wheel"
rm -rf "$build_dir/unrepaired"
CMAKE_BUILD_PARALLEL_LEVEL=$cores SKBUILD_BUILD_DIR=$build_dir python -m pip wheel . --quiet \
  --disable-pip-version-check --no-deps --no-build-isolation --wheel-dir "$build_dir/unrepaired"
python scripts/repair_wheel.py "$build_dir"/unrepaired/*.whl --output dist "${repair_options[@]}"
