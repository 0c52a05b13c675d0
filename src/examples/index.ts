import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Cache } from "../cache/store.js";
import { projectOf } from "../changes/downstream/project.js";
import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { ParsedFile } from "../languages/language.js";
import type { Model } from "../models/model.js";
import type { Progress } from "../progress.js";
import { distinct, groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { code, count, list } from "../text.js";
import { wranglingOf } from "./blocks.js";
import { type Candidate, candidateSchema, keyOf } from "./candidates/candidate.js";
import { type Miner, minerOf } from "./candidates/mine.js";
import { blockInputs } from "./candidates/synthesise.js";
import { type Evidence, evidenceOf, shortlistOf } from "./choose.js";
import { confirm } from "./confirm.js";
import { changedDependencies } from "./dependencies.js";
import type { OfferedTests } from "./example.js";
import { type Lab, withBenches } from "./lab.js";
import { CannotRun, SANDBOX_LIMITS } from "./limits.js";
import { type LazyModel, lazyModel } from "./model.js";
import { offerTests } from "./offer.js";
import { bubblewrap } from "./sandbox/bubblewrap.js";
import { interpreterFor } from "./sandbox/interpreter.js";
import { unconfined } from "./sandbox/launcher.js";
import { copyTree } from "./sandbox/tree.js";
import { type Judged, search } from "./search.js";
import type { ExampleSettings } from "./settings.js";
import { type Side, type Sides, type Subject, subjectOf, type Target } from "./subject.js";

export interface ExampleOptions {
  /** The most important first. */
  targets: Target[];
  /** Absent for code as it stands, which gets no tests either. */
  base?: Snapshot;
  head: Snapshot;
  classifier: Classifier;
  config: Config["examples"];
  settings: ExampleSettings;
  cache: Cache;
  openModel: (() => Promise<Model>) | null;
  progress?: Progress;
  /** Is given every run of each unit. For benchmarks. */
  observe?: (subject: Subject, runs: Judged[]) => void;
}

export interface Examples {
  /** By the target's id. */
  evidence: Map<string, Evidence>;
  tests: OfferedTests[];
  warnings: string[];
}

const keptSchema = z.object({ version: z.literal(1), candidates: z.array(candidateSchema).max(20) });

function sideOf(snapshot: Snapshot, classifier: Classifier, parsed: ParsedFile[]): Side {
  return {
    snapshot,
    project: projectOf(snapshot, classifier, [...new Set(parsed)]),
    paths: new Set(snapshot.entries.keys()),
  };
}

function isRunnable(subject: Subject): boolean {
  const wrangling = subject.home.packaged ? undefined : wranglingOf(subject);
  return subject.unit.form === "function"
    ? subject.unit.chunk.runs
    : wrangling !== undefined && blockInputs(subject, wrangling).length > 0;
}

/** Runs calls of each target on both sides. What cannot run costs only its own examples, and gives a warning. */
export async function findExamples(options: ExampleOptions): Promise<Examples> {
  const { targets, base, head, classifier, config, settings } = options;
  const result: Examples = { evidence: new Map(), tests: [], warnings: [] };
  const sides: Sides = {
    base:
      base &&
      sideOf(
        base,
        classifier,
        targets.flatMap(({ before }) => before?.file ?? []),
      ),
    head: sideOf(
      head,
      classifier,
      targets.map(({ unit }) => unit.file),
    ),
  };
  const subjects: Subject[] = [];
  for (const target of targets) {
    const subject = await subjectOf(target, subjects.length, sides.head);
    if (!isRunnable(subject)) continue;
    if (subjects.length === config.maxUnits) {
      result.warnings.push(`Examples were run for the first ${count(config.maxUnits, "unit")} (examples.maxUnits).`);
      break;
    }
    subjects.push(subject);
  }
  if (subjects.length === 0) return result;

  const folder = await mkdtemp(join(tmpdir(), "codegloss-examples-"));
  const model = lazyModel(options, result.warnings);
  const skipping = async (what: string, work: () => Promise<void>): Promise<void> =>
    work().catch((error: unknown) => {
      if (!(error instanceof CannotRun)) throw error;
      result.warnings.push(`${what}: ${error.message}`);
    });
  try {
    await skipping("No examples", async () => {
      const launcher = settings.unsandboxed ? unconfined : await bubblewrap(settings.env);
      const used = [...new Set(subjects.map(({ unit }) => unit.file.language))];
      const copied = async (side: Side, name: string): Promise<Lab["after"]> => ({
        ...side,
        tree: await copyTree(side.snapshot, join(folder, name), used, config.data),
      });
      const after = await copied(sides.head, "head");
      const before =
        sides.base && subjects.some((subject) => subject.before) ? await copied(sides.base, "base") : undefined;
      const work: Work = {
        options,
        result,
        model,
        mine: minerOf(sides),
        deadline: Date.now() + SANDBOX_LIMITS.reviewSeconds * 1000,
        total: subjects.length,
        done: 0,
      };
      for (const language of used) {
        await skipping(`No ${language.title} examples`, async () => {
          const interpreter = await interpreterFor(language, settings, base ? [base, head] : [head]);
          const own = subjects.filter(({ unit }) => unit.file.language === language);
          for (const group of groupBy(own, ({ home }) => home.key).values()) {
            const lab: Lab = { language, subjects: group, launcher, interpreter, before, after, sources: [] };
            await skipping(
              `No examples for ${list([...new Set(group.map(({ unit }) => code(unit.file.path)))], 3)}`,
              () => examine(lab, work),
            );
          }
          const manifests = base ? await changedDependencies(base, head, language) : [];
          if (manifests.length === 0) return;
          result.warnings.push(
            `Dependencies changed in ${list(manifests.map(code), 3)}. Both sides ran in one environment, so the examples do not show that change.`,
          );
        });
      }
      if (Date.now() > work.deadline + model.spentMs()) {
        result.warnings.push(
          `The search for examples stopped at its limit of ${SANDBOX_LIMITS.reviewSeconds / 60} minutes.`,
        );
      }
    });
    return result;
  } finally {
    options.progress?.({ task: "Running examples", done: subjects.length, total: subjects.length });
    await model.close();
    await rm(folder, { recursive: true, force: true });
  }
}

interface Work {
  options: ExampleOptions;
  result: Examples;
  model: LazyModel;
  mine: Miner;
  deadline: number;
  total: number;
  done: number;
}

async function examine(lab: Lab, work: Work): Promise<void> {
  const { options, result, model } = work;
  const { cache, progress } = options;
  const mined = new Map<Subject, Candidate[]>();
  for (const subject of lab.subjects) mined.set(subject, await work.mine(subject));
  const sources = new Set([...mined.values()].flat().flatMap(({ source }) => source ?? []));
  lab.sources = [...sources].filter(lab.after.project.isTest);

  const searched = new Map<Subject, Judged[]>();
  await withBenches(lab, "marks", async (benches) => {
    for (const subject of lab.subjects) {
      progress?.({ task: "Running examples", done: work.done++, total: work.total });
      const kept = (await cache.get("examples", subject.id, keptSchema))?.candidates ?? [];
      const hasTime = (): boolean => Date.now() < work.deadline + model.spentMs();
      const runs = await search({
        subject,
        benches,
        head: lab.after,
        mined: mined.get(subject) ?? [],
        kept,
        model: model.open,
        hasTime,
      });
      searched.set(subject, runs);
      options.observe?.(subject, runs);
    }
  });

  const found = new Map<Subject, { steady: Judged[]; all: Judged[] }>();
  const shortlists = new Map([...searched].map(([subject, runs]) => [subject, shortlistOf(runs, subject, lab)]));
  for (const [subject, confirmed] of await confirm(shortlists, lab)) {
    const all = searched.get(subject) ?? [];
    result.evidence.set(subject.id, evidenceOf(subject, all, confirmed, lab));
    found.set(subject, { steady: confirmed.steady, all });
    const generated = all.filter(({ candidate, verdict }) => candidate.origin === "generated" && verdict).slice(0, 6);
    const candidates = distinct(
      [...confirmed.steady, ...generated].map(({ candidate }) => candidate),
      keyOf,
    );
    if (candidates.length > 0)
      await cache.set("examples", subject.id, { version: 1, candidates: candidates.slice(0, 20) });
  }
  if (!options.base || !options.config.tests) return;
  const { tests, warning } = await offerTests(found, lab, new Set(result.tests.map(({ path }) => path)));
  result.tests.push(...tests);
  if (warning) result.warnings.push(warning);
}
