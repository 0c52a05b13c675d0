// Makes seeded edits and refactorings of real programs, runs both sides, and keeps what happened in OUT for score.mjs.
// A second run goes on where the first stopped. RSCRIPT and PYTHON name the interpreters.
// Usage: node bench/judge/run.mjs --out DIR --language r|python [--edits 9] [--part dev|test] FILE...
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { programOf, run } from "./programs.mjs";
import { openWorker } from "./worker.mjs";

const text = { type: "string" };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: text, language: text, part: text, edits: { ...text, default: "9" } },
});
const { language } = flags;
const out = resolve(flags.out);
const worker = openWorker(language, join(out, `scratch-${language}`));

for (const source of positionals.map((path) => resolve(path))) {
  // The name decides the part, so that a notebook and its export fall into the same one.
  const seed = createHash("sha256")
    .update(basename(source).replace(/\.\w+$/, ""))
    .digest()
    .readUInt16BE();
  const id = `${language}-${createHash("sha256").update(fs.readFileSync(source)).digest("hex").slice(0, 8)}`;
  const kept = join(out, `${id}.json`);
  const part = seed % 3 === 0 ? "dev" : "test";
  if (fs.existsSync(kept) || (flags.part ?? part) !== part) continue;
  const program = await programOf(worker, source, language);
  const edits = [];
  if (program) {
    const { code, limit, files, module, form } = program;
    const job = { code, limit, module, seed, count: Number(flags.edits), isPackage: form === "package", seconds: 60 };
    for (const edit of (await worker.ask("edits", files, job)).edits ?? []) {
      const head = await run(worker, program, edit.code);
      if (head.unfinished === undefined) edits.push({ ...edit, head });
    }
  }
  fs.writeFileSync(kept, JSON.stringify({ id, language, part, source: basename(source), ...program, edits }));
  console.log(`${basename(source)}: ${edits.length} edits`);
}
worker.close();
