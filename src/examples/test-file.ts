import { isUtf8 } from "node:buffer";
import { createTwoFilesPatch, diffArrays, FILE_HEADERS_ONLY } from "diff";
import { readText } from "../git/snapshot.js";
import type { Framework, RecordedTest } from "../languages/example-writing.js";
import type { Language } from "../languages/language.js";
import { type Credential, lineAt } from "../languages/source.js";
import { parseSnippet, type Snippet } from "./candidates/snippet.js";
import type { OfferedTests } from "./example.js";
import type { Batch } from "./runner.js";
import type { Subject } from "./subject.js";

export interface TestFile {
  path: string;
  framework: Framework;
  /** Empty for a new file. */
  text: string;
  /** The line that the tests go after. */
  line: number;
  /** Those that it already has. */
  secrets: Credential[];
}

export interface Written {
  offered: OfferedTests;
  content: string;
}

/** Where a function's tests go. Undefined if that file cannot be added to safely. */
export async function testFileFor(
  { unit }: Subject,
  { language, after, before }: Batch,
): Promise<TestFile | undefined> {
  const { filesFor, frameworkOf } = language.examples.testing;
  const choices = filesFor(unit.file.path, after.paths);
  const path = choices.find((choice) => after.paths.has(choice)) ?? choices.at(-1);
  if (!path) return undefined;
  const entry = after.snapshot.entries.get(path);
  if (!entry) {
    const isSample = (other: string): boolean =>
      /(?<!conf)test[^/]*$/.test(other) && after.project.isTest(other) && language.extension.test(other);
    const sample = [...after.paths].find(isSample);
    return {
      path,
      framework: frameworkOf(sample && after.project.textOf(sample)),
      text: "",
      line: 0,
      secrets: [],
    };
  }
  const [content] = entry.type === "file" ? await after.snapshot.read([entry]) : [];
  if (!(content instanceof Buffer) || !isUtf8(content)) return undefined;
  const text = content.toString();
  const parsed = await parseSnippet(language, text.replace(/^\uFEFF/, ""));
  if (!parsed || /\r(?!\n)/.test(text)) return undefined;
  const line = lineToFollow(parsed, (before && (await readText(before.snapshot, path))) ?? "");
  return line ? { path, framework: frameworkOf(text), text, line, secrets: parsed.file.source.credentials } : undefined;
}

/** The end of the last test that the change itself added, where a forge can take a suggestion, or else of the file. */
function lineToFollow({ file, statements }: Snippet, oldText: string): number | undefined {
  const { language, source } = file;
  let line = 0;
  const runs = diffArrays(oldText.split(/\r?\n/), [...source.lines], { maxEditLength: 2000 }) ?? [];
  const added = new Set(
    runs.flatMap((run) => (run.removed ? [] : run.value.map(() => ++line).filter(() => run.added))),
  );
  const live = statements.filter((statement) => !language.examples.isDormant(statement));
  const tests = live.filter((node) => /^(definition|call)$/.test(node.type) && !language.isDeclaration(node));
  const last = tests.findLast(({ end }) => added.has(lineAt(source, end - 1))) ?? live.at(-1);
  return last && lineAt(source, last.end - 1);
}

export function withTests(file: TestFile, tests: RecordedTest[], { examples }: Language): Written {
  const { path, framework, text, line } = file;
  const code = examples.testing.write(tests, file);
  const inserted = "\n".repeat(examples.testing.gap) + code;
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = text.split(/(?<=\n)/);
  const above = lines
    .slice(0, line)
    .join("")
    .replace(/(?<!\n)$/, ending);
  const content = text ? above + `${inserted}\n`.replaceAll("\n", ending) + lines.slice(line).join("") : `${code}\n`;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    text ? `a/${path}` : "/dev/null",
    `b/${path}`,
    text,
    content,
    undefined,
    undefined,
    options,
  );
  const insertion = text ? { line, lineText: lines[line - 1]?.replace(/\r?\n$/, "") ?? "", text: inserted } : null;
  return { offered: { path, framework, names: tests.map(({ name }) => name), patch, insertion }, content };
}
