import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { PGlite, types } from "@electric-sql/pglite";
import type { PgPool, PgQueryResult } from "bullmq";
import type { Logger } from "pino";
import { lock } from "proper-lockfile";
import { UsageError } from "../../errors.js";
import type { Database } from "./database.js";

const VACUUM_EVERY_MS = 5 * 60_000;
/** `pg` leaves these as text, and BullMQ counts on that. */
const AS_PG = { parsers: { [types.INT8]: String } };

/** PostgreSQL inside this process, with no port. */
export async function openEmbedded(folder: string, log: Logger): Promise<Database> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Long enough to outwait the lock of a server that was killed.
  const retries = { retries: 28, factor: 1, minTimeout: 250 };
  const release = await lock(folder, { lockfilePath: join(folder, "lock"), stale: 5_000, retries }).catch((error) => {
    if (error.code !== "ELOCKED") throw error;
    throw new UsageError(`Another server uses the queue in ${folder}. To share a queue, set DATABASE_URL.`);
  });

  const db = await PGlite.create(await dataIn(folder), AS_PG);
  await db.exec("SET search_path TO bullmq");
  // With one process, there is no autovacuum or checkpointer.
  const upkeep = setInterval(() => {
    db.exec("VACUUM")
      .then(() => db.exec("CHECKPOINT"))
      .catch((error: Error) => log.warn(`The queue was not vacuumed: ${error.message}`));
  }, VACUUM_EVERY_MS);
  return {
    pool: poolOf(db),
    async close() {
      clearInterval(upkeep);
      await db.close();
      await release();
    },
  };
}

/** Made aside and then renamed, since a half-made database never opens. */
async function dataIn(folder: string): Promise<string> {
  const data = join(folder, "v1");
  if (existsSync(data)) return data;
  const fresh = join(folder, "new");
  await rm(fresh, { recursive: true, force: true });
  await (await PGlite.create(fresh)).close();
  await rename(fresh, data);
  return data;
}

/**
 * PGlite has one session. That serves as a pool because, once the tables are made, each query is its own transaction.
 * Its socket server would not do: it interleaves the messages of several connections, and passes no notifications on.
 */
function poolOf(db: PGlite): PgPool {
  async function query<R>(text: string, values?: readonly unknown[]): Promise<PgQueryResult<R>> {
    const result = values?.length ? await db.query(text, [...values]) : (await db.exec(text)).at(-1);
    return { rows: (result?.rows ?? []) as R[], rowCount: result?.affectedRows };
  }
  async function connect(): ReturnType<PgPool["connect"]> {
    const client = new EventEmitter();
    const release = db.onNotification((channel, payload) => client.emit("notification", { channel, payload }));
    return Object.assign(client, { query, release });
  }
  return Object.assign(new EventEmitter().setMaxListeners(0), { query, connect, end: async () => {} });
}
