import { MASK } from "../credentials/names.js";
import type { Reply } from "../sandbox/protocol.js";
import { type Judged, judge, shownKey } from "./compare.js";
import type { Confirmed } from "./confirm.js";
import { type Batch, secretsOf, withRunners } from "./runner.js";
import type { Subject } from "./subject.js";

/** As JSON. Masks go in on both sides, so that a secret which is also a common word does no harm. */
function masked(json: string, secrets: string[]): string {
  return secrets.reduce((text, secret) => text.replaceAll(JSON.stringify(secret).slice(1, -1), MASK), json);
}

/**
 * Examples run on masked code, so a result that was computed from a credential would be false. This runs each once
 * more on the true code, and keeps those whose result differs by nothing but the credentials themselves.
 */
export async function checkUnmasked(found: Map<Subject, Confirmed>, batch: Batch): Promise<void> {
  const secrets = secretsOf(batch).sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return;
  const agree = (a: unknown, b: unknown): boolean => masked(String(a), secrets) === masked(String(b), secrets);
  const isSame = (a: Reply | undefined, b: Reply | undefined): boolean => agree(a && shownKey(a), b && shownKey(b));

  await withRunners(
    batch,
    "probes",
    async (runners) => {
      for (const [subject, confirmed] of found) {
        const kept: Judged[] = [];
        for (const run of confirmed.steady) {
          const { candidate } = run;
          const [before, after] = await Promise.all([
            run.before && runners.before?.run(subject, candidate, true),
            runners.after.run(subject, candidate, true),
          ]);
          const { verdict } = judge({ candidate, before, after }, subject);
          const probes = Object.entries(run.after.probes).filter(([id, values]) => agree(values, after.probes[id]));
          if (verdict === run.verdict && isSame(run.before, before) && isSame(run.after, after)) {
            kept.push({ ...run, after: { ...run.after, probes: Object.fromEntries(probes) } });
          } else confirmed.secret.push(run);
        }
        confirmed.steady = kept;
      }
    },
    true,
  );
}
