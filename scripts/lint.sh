#!/usr/bin/env bash
# Runs every formatter check and linter: on the files named, or else on the whole repository.
files=()
for file in "$@"; do files+=("$(realpath -e "$file")") || exit; done
source "$(dirname "$0")/common.sh"

install_packages build python test lint
install_python_packages
if ((${#files[@]} == 0)) || [[ ! -f build/compile_commands.json ]]; then
  configure_for_development
fi
((${#files[@]})) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)

failed=()

# check PATTERN COMMAND...: runs the command on the files whose paths match, if there are any.
check() {
  local matching
  mapfile -t matching < <(printf '%s\n' "${files[@]}" | grep -E "$1")
  shift
  ((${#matching[@]})) || return 0
  say "$*"
  "$@" "${matching[@]}" || failed+=("$1")
}

# Headers are checked through the sources that include them. The largest files start first.
clang_tidy() {
  # shellcheck disable=SC2011  # No path in the repository has a line break.
  ls -S "$@" | xargs -d '\n' -n 1 -P "$cores" clang-tidy -p build --quiet 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# The package is checked whole, in the build tree, where the extension's stubs are.
mypy_package() { build python_package && mypy build/python/polya; }

check '\.(cpp|hpp|cu|cuh)$' clang-format --dry-run --Werror
check '(include|src)/.*\.(cpp|hpp|cu|cuh)$' scripts/check_includes.py
check '\.pyi?$' ruff format --check
check '\.pyi?$' ruff check
check 'scripts/.*\.py$' mypy
check 'src/python/.*\.py$' mypy_package
check '\.js$' env NODE_PATH=/usr/share/nodejs eslint --format unix
check '\.sh$|\.ci/run$' shellcheck --severity=warning --external-sources --source-path=SCRIPTDIR
check '\.cpp$' clang_tidy

if ((${#failed[@]})); then
  say "Failed: ${failed[*]}"
  exit 1
fi
