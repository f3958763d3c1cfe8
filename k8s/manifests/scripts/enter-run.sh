# shellcheck shell=sh
# Runs a command as a run's own program is run: in its folder, and with the packages that were installed for it.
# usage: FOLDER COMMAND...
waited=0
while [ ! -e "$1/.gpuperch/ready" ] && [ $((waited += 1)) -le 60 ]; do sleep 1; done
cd "$1" || exit
shift
for file in .gpuperch/environment*; do
  # shellcheck disable=SC1090 # run-setup.sh has written it.
  [ ! -r "$file" ] || . "./$file"
  break
done
exec "$@"
