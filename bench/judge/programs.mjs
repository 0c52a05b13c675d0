// Turns a script, a notebook or a file of a package into a program that runs here, quickly and the same way each time.
import * as fs from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";

const CELL = "# %%";
const LEAST_STATEMENTS = 10;
const MOST = { seconds: 1.2, failures: 3, saves: 6, dataBytes: 400_000 };

const ascii = (text) =>
  text
    .replace(/\r\n?/g, "\n")
    .replaceAll("\t", "    ")
    .replace(/[^\n -~]/g, "?");
const read = (path) => fs.readFileSync(path, "utf8");

function cellsOf(path) {
  if (path.endsWith(".ipynb")) {
    const cells = JSON.parse(read(path)).cells.filter((cell) => cell.cell_type === "code");
    return cells
      .map(({ source }) => [source].flat().join(""))
      .flatMap((code) => (/^%%|^\?|\?$/m.test(code) ? [] : code.replace(/^[%!].*/gm, "")));
  }
  const chunks = [...ascii(read(path)).matchAll(/^```\{r(.*)\}\s*\n([\s\S]*?)^```/gm)];
  return chunks.flatMap(([, options, code]) =>
    /eval\W+f|error\W+t/i.test(options + code) ? [] : code.replace(/^#\|.*\n/gm, ""),
  );
}

/** The file as the repository holds it. A notebook keeps its code, on the lines that it has in `code`. */
export function fileOf({ path }, code) {
  if (path.endsWith(".Rmd")) return `${code.replace(CELL, "```{r}").replaceAll(`\n${CELL}`, "```\n```{r}")}\n\`\`\`\n`;
  if (!path.endsWith(".ipynb")) return code;
  const cells = code
    .split(`${CELL}\n`)
    .slice(1)
    .map((source) => ({ cell_type: "code", source }));
  return JSON.stringify({ nbformat: 4, metadata: { kernelspec: { language: "python" } }, cells });
}

/** A package is run through its examples, and any other program by itself. */
export function run(worker, { path, files, examples }, code) {
  const job = { code: examples ?? code, isPackage: examples !== undefined };
  return worker.ask("run", examples ? { ...files, [path]: code } : files, job);
}

/** Without addresses, and without the echo of a model's call, which holds code and no result. */
export function printedBy({ printed = "" }) {
  return printed.replace(/0x[\da-f]+|\b\d\d:\d\d:\d\d\b/g, "").replace(/^ *Call: *\n?(.+\n)+|^ *Data:.*/gm, "");
}

export const resultsOf = (outcome) => JSON.stringify([printedBy(outcome), outcome.models, outcome.written]);

/** Keeps the statements that run, and the lines between them. */
async function runnable(worker, files, code, job) {
  const { kept = [], saves = [] } = await worker.ask("survey", files, { code, budget: MOST.seconds, ...job });
  const isKept = (text, at) => kept.some(([first, last]) => first <= at + 1 && at < last) || /^(#|$)/.test(text);
  const lines = code
    .split("\n")
    .slice(0, kept.at(-1)?.[1] ?? 0)
    .filter(isKept);
  const step = Math.ceil(saves.length / MOST.saves);
  return { code: `${lines.join("\n")}\n`, statements: kept.length, saves: saves.filter((_, at) => at % step === 0) };
}

async function settled(worker, program) {
  const [base, again] = [await run(worker, program, program.code), await run(worker, program, program.code)];
  const works = base.printed !== undefined && !base.failure?.message;
  return works && resultsOf(base) === resultsOf(again) ? { ...program, base } : undefined;
}

function dataOf(source, code) {
  const named = [...code.matchAll(/["']([\w./-]+\.(?:[ct]sv|txt|dat))["']/g)].map(([, path]) => path);
  const isSmall = (path) => fs.statSync(join(dirname(source), path), { throwIfNoEntry: false })?.size < MOST.dataBytes;
  const paths = named.filter((path) => !/^\/|\.\./.test(path) && isSmall(path));
  return Object.fromEntries(paths.map((path) => [join(path), read(join(dirname(source), path))]));
}

async function scriptOf(worker, source, language) {
  const isNotebook = /\.(ipynb|[Rq]md)$/.test(source);
  const whole = ascii(
    isNotebook
      ? cellsOf(source)
          .map((cell) => `${CELL}\n${cell.trimEnd()}\n\n`)
          .join("")
      : read(source),
  );
  const files = dataOf(source, whole);
  const { code, statements, saves } = await runnable(worker, files, whole, { failures: MOST.failures });
  if (statements < LEAST_STATEMENTS || (code.match(/^[\w.]+ *(<-|=)/gm) ?? []).length < LEAST_STATEMENTS / 2)
    return undefined;
  const path = `analysis${extname(source).replace("qmd", "Rmd").replace(/^\.r$/, ".R")}`;
  const seed = language === "r" ? "set.seed(1)\n" : "import numpy\nnumpy.random.seed(1)\n";
  for (const start of ["", isNotebook ? `${CELL}\n${seed}\n` : seed]) {
    const end = `\n${isNotebook ? `${CELL}\n` : ""}${saves.join("\n")}\n`;
    const form = isNotebook ? "notebook" : "script";
    const program = await settled(worker, {
      form,
      path,
      files,
      code: start + code + end,
      limit: (start + code).length,
    });
    if (program) return program;
  }
}

async function packageOf(worker, source, root, language) {
  const path = relative(root, source);
  const isShipped = (one) =>
    language === "r"
      ? /^(DESCRIPTION|NAMESPACE|R\/.*\.R)$/.test(one)
      : one.startsWith(`${dirname(path)}/`) && one.endsWith(".py");
  const paths = fs.readdirSync(root, { recursive: true }).filter(isShipped);
  const code = ascii(read(source));
  const files = { ...Object.fromEntries(paths.map((one) => [one, read(join(root, one))])), [path]: code };
  const module = language === "r" ? undefined : path.replace(/^src\/|\.py$/g, "").replaceAll("/", ".");
  const pages = module ? [] : fs.readdirSync(join(root, "man")).map((page) => join(root, "man", page));
  const own = pages.filter((page) => page.endsWith(".Rd") && read(page).includes(`R/${basename(source)}`));
  const found = await worker.ask("examples", files, { module, pages: own });
  const seeded = `${module ? "import random\nrandom.seed(1)" : "set.seed(1)"}\n${found.code ?? ""}`;
  const { code: examples, statements } = await runnable(worker, files, seeded, { failures: 1000, isPackage: true });
  if (statements < LEAST_STATEMENTS) return undefined;
  return settled(worker, { form: "package", path, files, code, limit: code.length, examples, module });
}

/** Undefined if too little of it runs. */
export function programOf(worker, source, language) {
  const roots = [dirname(dirname(source)), dirname(dirname(dirname(source)))];
  const isInside = fs.existsSync(join(dirname(source), "__init__.py")) || basename(dirname(source)) === "R";
  const root =
    isInside && roots.find((one) => ["DESCRIPTION", "pyproject.toml"].some((name) => fs.existsSync(join(one, name))));
  return root ? packageOf(worker, source, root, language) : scriptOf(worker, source, language);
}
