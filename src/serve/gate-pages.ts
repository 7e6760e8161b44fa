// What a browser that is turned away sees. The dashboard's own files are behind the token, so these stand alone.
import { html, raw } from 'hono/html';

type Html = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 Inter, ui-sans-serif, system-ui, sans-serif }
* { box-sizing: border-box }
body { margin: 0; min-height: 100dvh; display: grid; place-items: center; padding: 1rem;
  background: light-dark(#f4f4f6, #0b0c0e); color: light-dark(#191a20, #ededf0) }
main { width: 100%; max-width: 27rem; padding: 1.75rem; border-radius: 0.75rem; overflow-wrap: anywhere;
  border: 1px solid light-dark(#e8e8ec, #26282e); background: light-dark(#ffffff, #17181c) }
h1 { margin: 0; font-size: 1.125rem }
p { margin: 0.5rem 0 0; color: light-dark(#464853, #bdbfc8) }
code { font: 0.875em ui-monospace, Menlo, Consolas, monospace }
form { display: grid; gap: 0.5rem; margin-top: 1.25rem; font-weight: 500 }
input, button { min-width: 0; height: 2.5rem; padding: 0 0.75rem; border-radius: 0.5rem; font: inherit; font-size: 16px }
input { border: 1px solid light-dark(#8b8d98, #6b6e79); background: none }
button { border: 0; cursor: pointer; background: light-dark(#4f52d6, #9a9dff); color: light-dark(#ffffff, #121316) }
[role=alert] { margin: 0; color: light-dark(#c0262d, #ff8585) }`;

function page(title: string, content: Html): Html {
  return html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · aweek</title>
    <link rel="icon" href="data:,">
    <style>${raw(STYLE)}</style>
  </head>
  <body><main><h1>${title}</h1>${content}</main></body>
</html>`;
}

/** The form sends the token to the address that was asked for, with the rest of its query. */
export function tokenPage(query: URLSearchParams, variable: string): Html {
  const kept = [...query].filter(([name]) => name !== 'token');
  return page(
    'This dashboard needs its token',
    html`<p>Enter the value of <code>${variable}</code> if you set it. Otherwise <code>aweek serve</code> makes a token
  at each start, and prints it after <code>?token=</code> in its address.</p>
<form>
  ${kept.map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}
  <label for="token">Token</label>
  <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
  ${query.has('token') ? html`<p role="alert">That is not this server's token.</p>` : ''}
  <button>Open the dashboard</button>
</form>`,
  );
}

/** It shows no command with the name in it, since whoever sent the link chose the name. */
export function foreignHostPage(name: string): Html {
  return page(
    'The dashboard does not answer to this name',
    html`<p>If “${name}” is your own name for this machine, add it with <code>aweek config allowedHosts --edit</code>.</p>`,
  );
}
