// Where a room is, and the link that leads to it.

/** A server, as a user or a link names it, and the code of a room there. Without a code, the server makes one. */
export interface Address {
  readonly server: string;
  readonly code: string;
}

/** The room's WebSocket. A server without a scheme is as secure as the page. It throws a sentence for the user. */
export function socketUrl({ server, code }: Address): URL {
  const text = server.includes('://') ? server : `${location.protocol}//${server}`;
  if (!/^(http|ws)s?:/i.test(text) || !URL.canParse(text)) {
    throw new Error(`"${server}" is not a server's address, such as wss://play.example.`);
  }
  if (!/^[\w-]{0,32}$/.test(code))
    throw new Error(`"${code}" is not a room's code, which has up to 32 letters, digits, - and _.`);
  const url = new URL(text.replace(/^http/i, 'ws'));
  url.pathname = `${url.pathname.replace(/\/$/, '')}/rooms${code && `/${code}`}`;
  url.hash = '';
  return url;
}

/** The link to a room. It names the server only if that is not the site's usual one. */
export function linkTo({ server, code }: Address, usualServer: string, toWatch: boolean): string {
  const parts = new URLSearchParams({ [toWatch ? 'watch' : 'room']: code, ...(server !== usualServer && { server }) });
  return new URL(`#${parts}`, location.href).href;
}

/** The room that the page's own address leads to, if any. */
export function invitation(usualServer: string): (Address & { toWatch: boolean }) | undefined {
  const parts = new URLSearchParams(location.hash.slice(1));
  const code = parts.get('room') ?? parts.get('watch');
  return code ? { server: parts.get('server') ?? usualServer, code, toWatch: !parts.has('room') } : undefined;
}
