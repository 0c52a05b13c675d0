import { join } from "node:path";
import type { Language } from "../languages/language.js";
import { launcherFor } from "../sandbox/index.js";
import { interpreterFor } from "../sandbox/interpreter.js";
import { CannotRun } from "../sandbox/limits.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { copyTree, withRoomForTrees } from "../sandbox/tree.js";
import { groupBy } from "../sets.js";
import { code, list } from "../text.js";
import { advising } from "./needed-data.js";
import type { Batch } from "./runner.js";
import type { Side, Sides, Subject } from "./subject.js";

export interface BatchOptions {
  sides: Sides;
  settings: SandboxSettings;
  /** Globs of the data files that are copied with the code. */
  data: string[];
  /** Paths that are left out of the copies. */
  hidden?: (path: string) => boolean;
  /** Is told of each language or project that cannot run. */
  warnings: string[];
}

/** Copies the code, and lends a batch to each group of subjects that share a process. */
export async function inBatches(
  subjects: Subject[],
  options: BatchOptions,
  use: (batch: Batch) => Promise<void>,
): Promise<void> {
  const { sides, settings, data, hidden, warnings } = options;
  const byLanguage = groupBy(subjects, ({ unit }) => unit.file.language);

  async function orWarning(what: string, attempt: () => Promise<void>): Promise<void> {
    await attempt().catch((error: unknown) => {
      if (!(error instanceof CannotRun)) throw error;
      warnings.push(`${what}: ${error.message}`);
    });
  }

  async function copied(side: Side, folder: string): Promise<Batch["after"]> {
    const entries = new Map([...side.snapshot.entries].filter(([path]) => !hidden?.(path)));
    const tree = await copyTree({ ...side.snapshot, entries }, folder, [...byLanguage.keys()], data);
    return { ...side, tree };
  }

  async function lendIn(
    language: Language,
    own: Subject[],
    shared: Pick<Batch, "launcher" | "before" | "after">,
  ): Promise<void> {
    const commits = [sides.base, sides.head].flatMap((side) => side?.snapshot ?? []);
    const interpreter = await interpreterFor(language, settings, commits);
    for (const group of groupBy(own, ({ home }) => home.key).values()) {
      const paths = list([...new Set(group.map(({ unit }) => code(unit.file.path)))], 3);
      await orWarning(`No examples for ${paths}`, () =>
        use({ ...shared, language, subjects: group, interpreter, sources: [] }).catch(advising(shared.after.tree)),
      );
    }
  }

  await orWarning("No examples", () =>
    withRoomForTrees(async (folder) => {
      const launcher = await launcherFor(settings);
      const after = await copied(sides.head, join(folder, "head"));
      const base = subjects.some((subject) => subject.before) ? sides.base : undefined;
      const before = base && (await copied(base, join(folder, "base")));
      for (const [language, own] of byLanguage) {
        await orWarning(`No ${language.title} examples`, () => lendIn(language, own, { launcher, before, after }));
      }
    }),
  );
}
