# Sourced by the other scripts. Each need_* function returns at once if its tool is there. Otherwise it says
# what is missing and installs it, after asking if there is a terminal to ask on.
# shellcheck shell=bash

golangci_version=2.15.0

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
  echo "$*" >&2
  exit 1
}

step() { printf '\n== %s\n' "$*"; }

# offer WHAT COMMAND...
offer() {
  local what=$1 answer
  shift
  echo "$what is missing. This installs it: $*" >&2
  if [ -t 0 ] && [ -z "${CI:-}" ]; then
    read -r -p "Go ahead? [Y/n] " answer || answer=n
    case $answer in
      "" | [Yy]*) ;;
      *) fail "Nothing was installed. Install $what yourself, then run this again." ;;
    esac
  fi
  "$@" >&2 || fail "Could not install $what. Install it yourself, then run this again."
}

# system_package WHAT APT DNF PACMAN BREW: the arguments name the packages for each package manager.
system_package() {
  local what=$1 command
  if have apt-get; then
    command="apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2"
  elif have dnf; then
    command="dnf install -y $3"
  elif have pacman; then
    command="pacman -S --needed --noconfirm $4"
  elif have brew && [ -n "$5" ]; then
    offer "$what" sh -c "brew install $5"
    return
  else
    fail "$what is missing, and no apt, dnf, pacman or brew can install it here. Install it, then run this again."
  fi
  if [ "$(id -u)" = 0 ]; then
    offer "$what" sh -c "$command"
  elif have sudo; then
    offer "$what" sudo sh -c "$command"
  else
    fail "$what is missing. Run this as root, then try again: $command"
  fi
}

need_go() {
  if ! have go && [ -x /usr/local/go/bin/go ]; then PATH=$PATH:/usr/local/go/bin; fi
  have go || fail "Go is missing. Install it from https://go.dev/dl/, then run this again."
}

# find_browser NAME...: sets TABWIRE_BROWSER_PATH to the first that exists. Snaps cannot start a host.
find_browser() {
  local name path
  if [ -n "${TABWIRE_BROWSER_PATH:-}" ]; then return 0; fi
  for name in "$@"; do
    path=$(command -v "$name") || continue
    if [[ $path == */snap/bin/* ]] || grep -qsI /snap/bin/ "$path"; then continue; fi
    export TABWIRE_BROWSER_PATH=$path
    return 0
  done
  return 1
}

# The tests need Chromium itself, since branded Chrome ignores --load-extension.
need_chromium() {
  local names=(chromium chromium-browser /Applications/Chromium.app/Contents/MacOS/Chromium)
  local advice="Install a build that is not a snap, and name it in TABWIRE_BROWSER_PATH if it is not on the PATH."
  if find_browser "${names[@]}"; then return; fi
  if grep -qsx ID=ubuntu /etc/os-release; then
    fail "Chromium is missing, and Ubuntu offers it only as a snap, which cannot start Tabwire's host. $advice"
  fi
  system_package Chromium "chromium fonts-liberation" chromium chromium "--cask chromium"
  find_browser "${names[@]}" || fail "Chromium is still missing. $advice"
}

need_browser() {
  find_browser chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser vivaldi \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge" \
    "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser" || need_chromium
}

need_firefox() {
  if [ -n "${TABWIRE_FIREFOX_PATH:-}" ] || have firefox-esr || have firefox || [ -d /Applications/Firefox.app ]; then return; fi
  system_package Firefox firefox-esr firefox firefox "--cask firefox"
}

need_xvfb() {
  if [ "$(uname)" != Linux ] || { have Xvfb && have xauth; }; then return; fi
  system_package Xvfb "xvfb xauth" "xorg-x11-server-Xvfb xorg-x11-xauth" "xorg-server-xvfb xorg-xauth" ""
}

# For the browser's own bars, which its debugger cannot click.
need_xdotool() { have xdotool || system_package xdotool xdotool xdotool xdotool ""; }

need_iproute2() {
  if [ "$(uname)" != Linux ] || PATH=$PATH:/usr/sbin:/sbin have ip; then return; fi
  system_package iproute2 iproute2 iproute iproute2 ""
}

need_c_compiler() {
  have "$(go env CC)" || system_package "A C compiler (for Go's race detector)" "gcc libc6-dev" gcc gcc gcc
}

need_node() {
  if ! have node || ! have npm; then system_package Node.js "nodejs npm" "nodejs npm" "nodejs npm" node; fi
  node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' ||
    fail "Node.js $(node --version) is too old. Install 20 or later from https://nodejs.org/, then run this again."
}

need_node_modules() {
  need_node
  npm ls --depth=0 >/dev/null 2>&1 || offer "A package that package.json lists" npm ci --ignore-scripts --no-audit --no-fund
}

# need_packages FOLDER: what the package.json there lists.
need_packages() {
  need_node
  npm ls --prefix "$1" --depth=0 >/dev/null 2>&1 ||
    offer "A package that $1/package.json lists" npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund
}

need_apps() { need_packages e2e/apps; }

need_clients() { need_packages e2e/clients; }

# With one set of flags, the linter, the tests and the demo share what Go has compiled.
export GOFLAGS="${GOFLAGS:+$GOFLAGS }-trimpath"

# Sets golangci_lint to the program.
need_golangci_lint() {
  local bin
  bin=$(go env GOBIN)
  bin=${bin:-$(go env GOPATH | cut -d: -f1)/bin}
  for golangci_lint in golangci-lint "$bin/golangci-lint"; do
    if [[ $("$golangci_lint" version 2>/dev/null) == *"version $golangci_version "* ]]; then return; fi
  done
  offer "golangci-lint $golangci_version" \
    go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
}
