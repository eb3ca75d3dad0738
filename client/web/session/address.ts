// The page's address, /PATH/SESSION#CODE, and what people type in its place. Any part may be missing.

export interface Address {
  /** http(s)://HOST/PATH/, with its last slash. */
  server: string;
  session: string;
  /** A short code, or any other token. */
  code: string;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `serverUrls` are the server's own that have a path, without which /flock would look like a session. */
export function addressOf(href: string, serverUrls: string[]): Address {
  const { origin, pathname, hash } = new URL(href);
  const here = origin + pathname;
  const known = serverUrls
    .map((url) => `${new URL(url.replace(/^ws/, "http")).href}/`)
    .filter((server) => `${here}/`.startsWith(server))
    .sort((a, b) => b.length - a.length);
  const server = known[0] ?? here.slice(0, here.lastIndexOf("/") + 1);
  // Some programs escape a link's #, or take the end of a sentence into it.
  const [session, inPath = ""] = decoded(here.slice(server.length).replace(/\/$/, "")).toLowerCase().split("#");
  return { server, session, code: (decoded(hash.slice(1)).trim() || inPath).replace(/[.,;:!?)。]+$/, "") };
}

export function hrefOf({ server, session, code }: Address, query = ""): string {
  return server + encodeURIComponent(session) + query + (code && `#${encodeURIComponent(code)}`);
}

/** The server reads a code without regard to case and its dash, for which people type all sorts of things. */
export function normalised(code: string): string {
  return code.toLowerCase().replace(/[\s\p{P}]/gu, "");
}

/** Whether a session's name is rather a short code, which has a digit in its first half, and none of 0, 1, i, l, o or u. */
export function looksLikeACode(name: string): boolean {
  return /^(?=.{0,3}\d)[2-9a-hjkmnp-tv-z]{4}-[2-9a-hjkmnp-tv-z]{4}$/.test(name);
}

/** A code, or else a link for a browser or the viewer, whose scheme may be missing if it has a code. Null if it is neither. */
export function readTyped(typed: string, scheme: string): { code: string } | { href: string } | null {
  const text = typed.trim();
  if (!/:\/\/|[/:.].*#/.test(text)) {
    const code = normalised(text.slice(text.indexOf("#") + 1));
    return code ? { code } : null;
  }
  const href = text.includes("://") ? text.replace(/^ws/i, "http") : `${scheme}//${text}`;
  try {
    return /^https?:\/\//i.test(href) ? { href: new URL(href).href } : null;
  } catch {
    return null;
  }
}
