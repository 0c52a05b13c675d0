import querystring from "node:querystring";

export interface Address {
  /** The only part that messages may show. */
  host: string;
  /** With no login, which fetch refuses, and no slash at the end. */
  base: string;
  /** The header's value: the URL's `user:password@` if it has one, and otherwise the token. */
  authorization: string | undefined;
}

export function addressOf(text: string, token?: string): Address {
  const url = new URL(text);
  const login = Buffer.from(querystring.unescape(`${url.username}:${url.password}`)).toString("base64");
  return {
    host: url.host,
    base: url.origin + url.pathname.replace(/\/+$/, ""),
    authorization: url.username ? `Basic ${login}` : token && `Bearer ${token}`,
  };
}
