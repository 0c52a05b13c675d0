import { MASK } from "../credentials/names.js";
import { quotesCredential } from "../credentials/text.js";
import type { RecordedTest } from "../languages/example-writing.js";
import { namesIn } from "../languages/examples.js";
import { SANDBOX_LIMITS } from "../sandbox/limits.js";
import { groupBy } from "../sets.js";
import { code, shorten } from "../text.js";
import { parseSnippet, snippetOf } from "./candidates/snippet.js";
import { type Judged, showsChange } from "./compare.js";
import type { OfferedTests } from "./example.js";
import { reachOf } from "./places.js";
import { type Batch, importsOf, openRunner, secretsOf } from "./runner.js";
import { scriptOf, scriptsBehind } from "./scripts.js";
import type { Subject } from "./subject.js";
import { type TestFile, testFileFor, type Written, withTests } from "./test-file.js";

interface Draft {
  subject: Subject;
  test: RecordedTest;
}

const MOST_PER_FUNCTION = 2;

/** What the change did, or else one call of code that no test runs. A failure is recorded only if the code means it. */
function worthRecording(subject: Subject, steady: Judged[], all: Judged[]): Judged[] {
  const recordable = steady.filter(
    ({ candidate, after }) =>
      !candidate.tested &&
      !candidate.standIn &&
      !candidate.steps &&
      (after.error ? reachOf(subject, after.marks).raised : after.checks.length > 0 && after.kind !== "none"),
  );
  const telling = recordable.filter((run) => showsChange(run) || run.verdict === "accepts");
  if (telling.length > 0) return telling.slice(0, MOST_PER_FUNCTION);
  return all.some(({ candidate, verdict }) => candidate.tested && verdict) ? [] : recordable.slice(0, 1);
}

async function draftsOf(subject: Subject, runs: Judged[], batch: Batch): Promise<Draft[]> {
  const { unit, home } = subject;
  const scripts = home.packaged ? { run: [], imported: [], lent: [] } : await scriptsBehind(unit.file, batch.after);
  // A test that loaded such a script would run its analysis.
  const isLoadable = home.packaged
    ? !scriptOf(unit.file).analyses
    : scripts.run.every((file) => scriptOf(file).isLibrary);
  if (unit.form !== "function" || !isLoadable || scripts.imported.some((file) => scriptOf(file).analyses)) return [];
  const defined = unit.file.units.map(({ name }) => name);
  const drafts: Draft[] = [];
  for (const { candidate, after } of runs) {
    const imports = [...new Set([...scripts.lent, ...importsOf(candidate, unit, batch.after.paths)])];
    const used = (await snippetOf(batch.language, candidate))?.statements.flatMap(namesIn) ?? [];
    const checks = await Promise.all(
      after.checks.map(({ actual, expected }) => parseSnippet(batch.language, `f(${actual}, ${expected})`)),
    );
    if (checks.some((snippet) => snippet?.statements.length !== 1) || !/^[\w.]*$/.test(after.errorClass)) continue;
    const test: RecordedTest = {
      name: batch.language.examples.testing.nameOf(unit, drafts.length),
      imports,
      load: scripts.run.map(({ path }) => path),
      takes: defined.filter((name) => used.includes(name) && !imports.some((line) => line.endsWith(` ${name}`))),
      setup: candidate.setup,
      call: candidate.call,
      checks: after.checks,
      error: after.error ? { class: after.errorClass, message: after.error } : undefined,
      warnings: after.warnings,
    };
    if (!JSON.stringify(test).includes(MASK)) drafts.push({ subject, test });
  }
  return drafts;
}

/** Writes tests, and keeps those that pass under the project's runner and fail when their function does nothing. */
export async function offerTests(
  found: Map<Subject, { steady: Judged[]; all: Judged[] }>,
  batch: Batch,
  taken: ReadonlySet<string>,
): Promise<{ tests: OfferedTests[]; warning?: string }> {
  const files = new Map<string, TestFile>();
  const drafts: (Draft & { path: string })[] = [];
  for (const [subject, { steady, all }] of found) {
    const own = await draftsOf(subject, worthRecording(subject, steady, all), batch);
    const file = own.length > 0 ? await testFileFor(subject, batch) : undefined;
    const name = own[0]?.test.name ?? "";
    if (!file || taken.has(file.path) || file.text.includes(name) || drafts.some(({ test }) => test.name === name))
      continue;
    files.set(file.path, file);
    const isNew = ({ test }: Draft): boolean => !drafts.some((other) => other.test.call === test.call);
    drafts.push(...own.filter(isNew).map((draft) => ({ ...draft, path: file.path })));
  }
  const written = (some: typeof drafts): Written[] =>
    [...groupBy(some, ({ path }) => files.get(path))].flatMap(([file, own]) =>
      file
        ? [
            withTests(
              file,
              own.map(({ test }) => test),
              batch.language,
            ),
          ]
        : [],
    );
  if (drafts.length === 0) return { tests: [] };

  const secrets = secretsOf(batch);
  const tests = new Map(written(drafts).map(({ offered, content }) => [offered.path, content]));
  const runner = await openRunner(batch, "after", { tests }, secrets.length > 0);
  try {
    const proven: typeof drafts = [];
    let warning: string | undefined;
    for (const [subject, own] of groupBy(drafts, (draft) => draft.subject)) {
      const { path = "", framework = "pytest" } = files.get(own[0]?.path ?? "") ?? {};
      const [names, imports] = [own.map(({ test }) => test.name), own.flatMap(({ test }) => test.imports)];
      const request = { test: path, framework, names, load: [], imports, seconds: SANDBOX_LIMITS.testSeconds };
      const whole = await runner.test({ ...request, broken: -1 });
      const cause = secrets.length > 0 ? "they did not run" : code(shorten(whole.error ?? "", 200));
      if (whole.error) warning = `No ${framework} tests are offered: ${cause}`;
      const passing = whole.foreign ? [] : own.filter(({ test }) => whole.tests[test.name]);
      const broken = passing.length > 0 ? await runner.test({ ...request, broken: subject.index }) : undefined;
      proven.push(...passing.filter(({ test }) => broken?.tests[test.name] === false));
    }
    // A patch quotes the lines around what it adds.
    const offers = written(proven).map(({ offered }) => offered);
    return {
      tests: offers.filter(({ path, patch }) => !quotesCredential(patch, files.get(path)?.secrets ?? [])),
      warning,
    };
  } finally {
    await runner.close();
  }
}
