import { ForgeDenied, ForgeUnavailable } from "../forge.js";
import type { Access } from "./settings.js";

export interface Reply {
  status: number;
  headers: { get(name: string): string | null };
  text: string;
}

/** A 404: the thing is gone, or hidden from the token. */
export class Missing extends ForgeDenied {}

/** A 405: this version of the forge does not have the route. */
export class Unsupported extends Error {}

/** A 400, 413 or 422: the forge understood the write and made no part of it. */
export class Rejected extends Error {}

export function refusalOf({ name, url, token }: Access, route: string, { status, text }: Reply): Error {
  const prefix = name.toUpperCase();
  if (status === 401)
    return new Error(`${name} at ${url} does not accept ${prefix}_TOKEN. Check that it has not expired.`);
  if (status < 400) {
    return new Error(
      `${name} at ${url} redirects ${route}, and the token is sent nowhere else. ` +
        `Check ${prefix}_URL, and that the repository has not moved.`,
    );
  }
  // A proxy's error page may repeat the request's headers.
  const cause = text.replaceAll(token, "…").replace(/\s+/g, " ").slice(0, 300);
  const message = `${name} answered ${status} to ${route}: ${cause}`;
  if (status >= 500 || status === 429 || status === 408) return new ForgeUnavailable(message);
  if (status === 404) return new Missing(message);
  if (status === 405) return new Unsupported(message);
  if (status === 403 || status === 423) return new ForgeDenied(message);
  return [400, 413, 422].includes(status) ? new Rejected(message) : new Error(message);
}

export function nullIfMissing(error: unknown): null {
  if (error instanceof Missing) return null;
  throw error;
}

/** Someone may delete a comment at any time. The caller lists again, and posts it anew. */
export async function editing(edit: Promise<unknown>): Promise<void> {
  if ((await edit.catch(nullIfMissing)) === null) {
    throw new ForgeUnavailable("A comment was deleted while codegloss was editing it.");
  }
}

export async function deleting(deletion: Promise<unknown>): Promise<void> {
  await deletion.catch(nullIfMissing);
}
