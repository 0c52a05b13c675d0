// What BullMQ does not keep: whose turn it is among repositories, and who holds a request.
import type { PgQueryable } from "bullmq";

const TABLES = `
  SELECT pg_advisory_xact_lock(hashtext('codegloss_v1'));
  CREATE SCHEMA IF NOT EXISTS codegloss_v1;
  CREATE SEQUENCE IF NOT EXISTS codegloss_v1.deliveries;
  CREATE TABLE IF NOT EXISTS codegloss_v1.turns (repository text PRIMARY KEY, turn bigint NOT NULL);
  CREATE TABLE IF NOT EXISTS codegloss_v1.subjects (
    subject text PRIMARY KEY,
    newest bigint NOT NULL DEFAULT 0,
    head text,
    holder text,
    held_until timestamptz NOT NULL DEFAULT '-infinity'
  )`;

/** The row of `turns` that holds the turn now being served. */
const SERVED = "";

export async function createLedger(db: PgQueryable): Promise<void> {
  await db.query(TABLES);
}

/** A repository's job comes after its own earlier ones, but waits for at most one of each other repository's. */
export async function takeTurn(db: PgQueryable, repository: string): Promise<{ turn: number; sequence: number }> {
  const { rows } = await db.query(
    `INSERT INTO codegloss_v1.turns AS mine
     VALUES ($1, 1 + coalesce((SELECT turn FROM codegloss_v1.turns WHERE repository = $2), 0))
     ON CONFLICT (repository) DO UPDATE SET turn = greatest(mine.turn + 1, excluded.turn)
     RETURNING turn, nextval('codegloss_v1.deliveries') AS sequence`,
    [repository, SERVED],
  );
  return { turn: Number(rows[0].turn), sequence: Number(rows[0].sequence) };
}

export async function serveTurn(db: PgQueryable, turn: number): Promise<void> {
  await db.query(
    `INSERT INTO codegloss_v1.turns AS served VALUES ($1, $2)
     ON CONFLICT (repository) DO UPDATE SET turn = greatest(served.turn, excluded.turn)`,
    [SERVED, turn],
  );
}

/** The last review that was queued for a request. */
export interface Newest {
  sequence: number;
  head: string | null;
}

export async function recordNewest(db: PgQueryable, subject: string, { sequence, head }: Newest): Promise<void> {
  await db.query(
    `INSERT INTO codegloss_v1.subjects AS known (subject, newest, head) VALUES ($1, $2, $3)
     ON CONFLICT (subject) DO UPDATE SET newest = $2, head = $3 WHERE known.newest < $2`,
    [subject, sequence, head],
  );
}

export interface Claim {
  subject: string;
  holder: string;
}

/** Takes a subject that is free. Null if another holds it. The database's clock is the only one that counts. */
export async function acquire(db: PgQueryable, { subject, holder }: Claim, seconds: number): Promise<Newest | null> {
  const { rows } = await db.query(
    `INSERT INTO codegloss_v1.subjects AS known (subject, holder, held_until)
     VALUES ($1, $2, now() + make_interval(secs => $3))
     ON CONFLICT (subject) DO UPDATE SET holder = $2, held_until = excluded.held_until WHERE known.held_until <= now()
     RETURNING newest, head`,
    [subject, holder, seconds],
  );
  return newestIn(rows);
}

/** Holds the subject for so many seconds from now, which may be none. Null if another has taken it since. */
export async function renew(db: PgQueryable, { subject, holder }: Claim, seconds: number): Promise<Newest | null> {
  const { rows } = await db.query(
    `UPDATE codegloss_v1.subjects SET held_until = now() + make_interval(secs => $3)
     WHERE subject = $1 AND holder = $2 RETURNING newest, head`,
    [subject, holder, seconds],
  );
  return newestIn(rows);
}

function newestIn([row]: { newest: string; head: string | null }[]): Newest | null {
  return row ? { sequence: Number(row.newest), head: row.head } : null;
}
