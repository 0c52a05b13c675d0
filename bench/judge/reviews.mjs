// Reviews an edit with one build of codegloss, and keeps what the review claims.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fileOf } from "./programs.mjs";

const bytes = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

function commit(mark, files) {
  const header = `commit refs/heads/case\nmark :${mark}\ncommitter Judge <judge@example.org> 0 +0000\ndata 0\n`;
  const edits = Object.entries(files).map(([path, text]) => `M 644 inline ${path}\n${bytes(text)}`);
  return `${header}${edits.join("")}\nget-mark :${mark}\n`;
}

/** `checkout` is a built checkout of codegloss. */
export async function openReviewer(checkout) {
  const load = (path) => import(pathToFileURL(join(checkout, "dist/src", path)).href);
  const { completeReview } = await load("review/pipeline.js");
  const config = (await load("config/schema.js")).configSchema.parse({ shots: { k: 0 }, docs: { suggest: false } });
  const cache = { get: async () => undefined, set: async () => {} };
  const repo = fs.mkdtempSync(join(tmpdir(), "judge-"));
  execFileSync("git", ["init", "--quiet"], { cwd: repo });
  process.on("exit", () => fs.rmSync(repo, { recursive: true }));

  return async (program, edit) => {
    // A Jupyter notebook never gets an inline comment, so its refactorings are put to the test as a script's.
    const path = edit.isRefactoring ? program.path.replace(/\.ipynb$/, ".py") : program.path;
    const [before, after] = [program.code, edit.code].map((code) => fileOf({ path }, code));
    const input = commit(1, { ...program.files, [path]: before }) + commit(2, { [path]: after });
    const marks = execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd: repo, input, stdio: "pipe" });
    const [base, head] = String(marks).split("\n");
    const { changes } = await completeReview({ repo, base, head, config, cache, openModel: null });
    const told = changes.filter(({ placement }) => /^(inline|summary|grouped)$/.test(placement));
    const facts = changes.flatMap((change) => change.facts);
    const textsOf = (kinds) => facts.filter(({ kind }) => kinds.test(kind)).map(({ text }) => text);
    return {
      path,
      isTold: told.length > 0,
      isInline: told.some(({ placement }) => placement === "inline"),
      breaks: textsOf(/^(broken|caller)$/),
      risks: textsOf(/^(risk|interface)$/),
      places: facts.flatMap(({ kind, places = [] }) => (kind === "risk" ? [] : places)),
      affects: changes.flatMap(({ affects }) => affects),
      changed: told.map(({ name }) => name),
      facts: changes.map(({ placement, chore, facts: own }) => [placement, chore, ...own.map(({ text }) => text)]),
    };
  };
}
