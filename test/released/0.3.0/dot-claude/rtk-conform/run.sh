# Written by `rtk-conform hook install`. Runs a hook of Claude Code: sh run.sh HOOK [FLAGS].
here=${0%/*}
scope=project

# A user's hooks fire in every project, so they take no program from one: PATH loses its relative and project folders.
if [ "$scope" = user ]; then
  project=${CLAUDE_PROJECT_DIR:-$PWD} kept=
  case $HOME/ in "${project%/}"/*) project=/dev/null ;; esac
  set -f; IFS=:
  for entry in $PATH; do
    case $entry/ in "${project%/}"/* | */node_modules/*) ;; /?*) kept=${kept:+$kept:}$entry ;; esac
  done
  unset IFS
  export PATH="${kept:-/usr/bin:/bin}"
  own=
else
  own=$CLAUDE_PROJECT_DIR/node_modules/rtk-conform/dist/cli/main.js
fi

# Where Node, rtk-conform, RTK and its config are on this machine. A clone has no such file, and any may be gone.
node= package= rtk= config=
[ -r "$here/local" ] && { read -r node; read -r package; read -r rtk; read -r config; } < "$here/local"
[ -x "$node" ] || node=$(command -v node) || exit 0

# Only the audit needs the package. Without it, the copy beside this file logs that.
if [ "$1" = subagent-stop ]; then
  set -- "$@" ${rtk:+--rtk "$rtk"} ${config:+--rtk-config "$config"}
  for main in "$package" "$own"; do
    case $main in *\\*) ;; *) [ -f "$main" ] && exec "$node" "$main" hook "$@" ;; esac
  done
  command -v rtk-conform > /dev/null && exec rtk-conform hook "$@"
fi

# Node loads no module whose real path holds a backslash. From such a folder it gets the handler as text.
case $(CDPATH= cd -P "$here" && pwd) in
  *\\*) exec "$node" --input-type=module -e "$(command -p cat "$here/hook.mjs")" - "$@" ;;
esac
exec "$node" "$here/hook.mjs" "$@"
