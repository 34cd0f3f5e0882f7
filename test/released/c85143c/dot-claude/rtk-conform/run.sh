# Written by `rtk-conform hook install`. Runs a hook of Claude Code: sh run.sh HOOK [FLAGS].
here=${0%/*}

# Where Node and rtk-conform are on this machine. A clone has no such file, and either may be gone.
node= package=
[ -r "$here/local" ] && { read -r node; read -r package; } < "$here/local"
[ -x "$node" ] || node=$(command -v node) || exit 0

# Only the audit needs the package. Without it, the copy beside this file logs that.
if [ "$1" = subagent-stop ]; then
  for main in "$package" "$CLAUDE_PROJECT_DIR/node_modules/rtk-conform/dist/cli/main.js"; do
    [ -f "$main" ] && exec "$node" "$main" hook "$@"
  done
  command -v rtk-conform > /dev/null && exec rtk-conform hook "$@"
fi
exec "$node" "$here/hook.mjs" "$@"
