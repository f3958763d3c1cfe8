# shellcheck shell=sh
# Prints a line for each address of a name in the cluster's DNS, with whichever tool the image has.
addresses() {
  if command -v getent >/dev/null; then
    getent hosts "$1"
  elif python=$(command -v python3 || command -v python); then
    "$python" -Sc 'import socket, sys; [print(a) for a in socket.getaddrinfo(sys.argv[1], None, 0, 1)]' "$1"
  else
    nslookup "$1" | grep '^Name:'
  fi 2>/dev/null
}
