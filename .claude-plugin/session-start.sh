# Puts this plugin's own `aweek` first on the session's PATH. Whatever it prints is sent to the model.

# A run that aweek started must neither wait for a build nor pay for a message.
[ -n "$AWEEK_PROCESS_MARK" ] && exit 0

# An update gives the plugin a new folder, and so a new build.
build="$CLAUDE_PLUGIN_DATA/builds/$(printf '%s' "$CLAUDE_PLUGIN_ROOT" | cat - "$CLAUDE_PLUGIN_ROOT/package.json" | cksum | tr ' ' -)"

if [ ! -x "$build/path/aweek" ]; then
  if ! command -v node >/dev/null; then
    echo 'The aweek plugin needs Node 20.19 or later on PATH. Its commands will not work until that is installed.'
    exit 0
  fi
  node "$CLAUDE_PLUGIN_ROOT/.claude-plugin/provide.mjs" "$build" "$(command -v aweek)"
fi

if [ -x "$build/path/aweek" ] && [ -n "$CLAUDE_ENV_FILE" ]; then
  printf "export PATH='%s':\"\$PATH\"\n" "$(printf '%s' "$build/path" | sed "s/'/'\\\\''/g")" >>"$CLAUDE_ENV_FILE"
fi
