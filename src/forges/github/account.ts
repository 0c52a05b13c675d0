import { ForgeDenied } from "../forge.js";
import type { Client } from "./client.js";
import { userSchema, viewerSchema } from "./schema.js";

/** The login that the token writes as. A workflow's or an app's token may not call `/user`, but GraphQL names its bot. */
export async function loginOf(client: Client): Promise<string | undefined> {
  const user =
    (await client.ask(userSchema, "GET /user").catch(nullIfDenied)) ??
    (await client.query(viewerSchema, "query { viewer { login } }").catch(nullIfDenied))?.viewer;
  return user?.login;
}

/** A token that may not ask for its login is taken for a workflow's. */
export async function accountOf(client: Client): Promise<string> {
  return (await loginOf(client)) ?? "github-actions[bot]";
}

export function nullIfDenied(error: unknown): null {
  if (error instanceof ForgeDenied) return null;
  throw error;
}
