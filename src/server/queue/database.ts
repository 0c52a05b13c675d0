import { type PgPool, runMigrations } from "bullmq";
import pg from "pg";
import type { Logger } from "pino";
import { messageOf } from "../../errors.js";
import { createLedger } from "./ledger.js";

export interface Database {
  /** BullMQ's tables are on its search path. */
  pool: PgPool;
  close(): Promise<void>;
}

/** A database that does not answer must not hold a webhook until the forge gives up. */
const PATIENCE_MS = 5_000;

/** `pg` lets the `options` in a URL replace those beside it, and BullMQ's queries name no schema. */
function withSearchPath(url: string): string {
  const [, address, query] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  const options = `${parameters.get("options") ?? ""} -c search_path=bullmq`.trim();
  const others = query?.split("&").filter((pair) => pair && !pair.startsWith("options=")) ?? [];
  return `${address}?${[...others, new URLSearchParams({ options })].join("&")}`;
}

function postgres(url: string, log: Logger): Database {
  const pool = new pg.Pool({
    connectionString: withSearchPath(url),
    connectionTimeoutMillis: PATIENCE_MS,
    query_timeout: 4 * PATIENCE_MS,
    // BullMQ takes this as leave to wait long on one connection. By default the first probe would come after two hours.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  pool.on("error", (error) => log.warn(`The database dropped a connection: ${error.message}`));
  // The pool hears only of idle connections. One that is in use fails its query, and must not end the process too.
  pool.on("connect", (client) => client.on("error", () => {}));
  return { pool, close: () => pool.end() };
}

/** Opens PostgreSQL, or else the embedded database in `folder`, and makes the tables that are missing. */
export async function openDatabase(url: string | undefined, folder: string, log: Logger): Promise<Database> {
  const database = url ? postgres(url, log) : await (await import("./embedded.js")).openEmbedded(folder, log);
  try {
    const client = await database.pool.connect();
    await runMigrations(client).finally(() => client.release());
    await createLedger(database.pool);
    return database;
  } catch (error) {
    await database.close();
    // Node reports a refusal on every address of a host as an error with no message.
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new Error(`The queue in ${url ? "DATABASE_URL" : folder} cannot be opened: ${cause}`);
  }
}
