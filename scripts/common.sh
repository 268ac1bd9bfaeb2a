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

# configure_cross FOLDER [CMAKE_ARGUMENT...]: the arguments name the toolchain. The header libraries are copied out of
# .deps/build, whose other headers are for this machine.
configure_cross() {
  local headers=$PWD/$1/headers library arguments=()
  use_environment environment.yml build
  mkdir -p "$headers"
  for library in CLI11:CLI FAST_FLOAT:fast_float FMT:fmt JSON:nlohmann SPIRV_HEADERS:spirv UNORDERED_DENSE:ankerl; do
    cmp -s .deps/build/.installed "$1/.dependencies" || cp -rL ".deps/build/include/${library#*:}" "$headers"
    arguments+=("-DSHEEN_${library%:*}_INCLUDE_DIR=$headers")
  done
  cmake -G Ninja -B "$1" -DCMAKE_BUILD_TYPE=Release "${arguments[@]}" "${@:2}" >/dev/null
  cp .deps/build/.installed "$1/.dependencies"
}

# use_debian_packages PACKAGE...: installs those that are missing.
use_debian_packages() {
  local package missing=() as_root=()
  type -P dpkg-query >/dev/null || die "This needs Debian or Ubuntu, for the packages $*."
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends \
    "${missing[@]}" >/dev/null
}
