# Sourced by the scripts. It moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

die() {
  echo "$1" >&2
  exit 1
}

# use_environment FILE NAME: installs the packages of FILE in .deps/NAME unless they are there, and puts them on PATH.
use_environment() {
  local file=$1 prefix=$PWD/.deps/$2 tool
  # An environment holds its own path, so one that was moved is made again.
  local wanted
  wanted=$(echo "$prefix" && cat "$file")
  if [[ ! -f $prefix/.installed || $(<"$prefix/.installed") != "$wanted" ]]; then
    tool=$(type -P micromamba || type -P "${MAMBA_EXE:-mamba}" || type -P "${CONDA_EXE:-conda}") ||
      die "Sheen's set-up needs micromamba, mamba or conda: install Miniforge (github.com/conda-forge/miniforge) and run this again."
    echo "Installing the packages of $file in .deps/$2"
    rm -rf "$prefix"
    MAMBA_ALWAYS_YES=true CONDA_ALWAYS_YES=true "$tool" env create --quiet --prefix "$prefix" --file "$file"
    echo "$wanted" >"$prefix/.installed"
  fi
  PATH=$prefix/bin:$PATH
}

# configure PRESET FOLDER [CMAKE_ARGUMENT...]
configure() {
  type -P "${CXX:-c++}" >/dev/null || die "Sheen needs a C++20 compiler: install g++ 12 or later, or set CXX."
  use_environment environment.yml build
  # Packages keep their files' dates, so Ninja would not see that they have changed.
  cmp -s .deps/build/.installed "$2/.dependencies" || rm -f "$2"/{CMakeCache.txt,.ninja_log}
  cmake --preset "$1" -B "$2" -DCMAKE_PREFIX_PATH="$PWD/.deps/build" "${@:3}" >/dev/null
  cp .deps/build/.installed "$2/.dependencies"
}
