import type { PgQueryable } from "bullmq";
import { acquire, type Claim, type Newest, renew } from "./ledger.js";

/** The sole right to write to one request. */
export interface Hold {
  newest: Newest;
  /** Aborts when the right may have gone to another. */
  lost: AbortSignal;
  /** Renews the right ahead of a write. False if it is lost. */
  confirm(): Promise<boolean>;
  /** After a kill, the right is kept until a write that may still be on its way has had time to land. */
  release(killed: boolean): Promise<void>;
}

export interface HoldOptions {
  seconds: number;
  onNewest(newest: Newest): void;
}

/** Null if another job holds the subject. */
export async function takeHold(db: PgQueryable, claim: Claim, options: HoldOptions): Promise<Hold | null> {
  const { seconds, onNewest } = options;
  const newest = await acquire(db, claim, seconds);
  if (!newest) return null;

  const lost = new AbortController();
  // A database that does not answer cannot say that the time is up, so this says it a little early.
  const deadline = setTimeout(() => lost.abort(), seconds * 900);
  const extend = async (): Promise<boolean> => {
    const found = await renew(db, claim, seconds).catch(() => undefined);
    if (found === null) lost.abort();
    if (!found || lost.signal.aborted) return false;
    deadline.refresh();
    onNewest(found);
    return true;
  };
  let renewing: Promise<unknown> = Promise.resolve();
  const renewal = setInterval(
    () => {
      renewing = extend();
    },
    Math.min(2_000, seconds * 200),
  );
  let lastWrite = Number.NEGATIVE_INFINITY;

  return {
    newest,
    lost: lost.signal,
    confirm() {
      lastWrite = performance.now();
      return extend();
    },
    async release(killed) {
      clearInterval(renewal);
      await renewing;
      clearTimeout(deadline);
      const rest = killed ? Math.max(0, seconds - (performance.now() - lastWrite) / 1000) : 0;
      // If this fails, the hold runs out by itself.
      await renew(db, claim, rest).catch(() => {});
    },
  };
}
