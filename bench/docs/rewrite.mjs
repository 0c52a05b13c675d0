// Strips the documentation from every other file of a checkout, has a model write it back, and checks the result.
// The rest stays, as the style and the shots to follow. With the same cache folder, a run that was stopped resumes.
// node bench/docs/rewrite.mjs CHECKOUT MODEL CACHE_DIR OUT.diff [STYLE]
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { checkDocFiles, commitAll, docs, git, here, isR, pydoclint, run, withCopy } from "./tools.mjs";

const [source, model, cache, out, style = "google"] = process.argv.slice(2);
const MOST_FILES = Number(process.env.FILES ?? 1000);
const R_DUMP = `for (path in commandArgs(TRUE)) {
  dput(parse(path, keep.source = FALSE))
  writeLines(grep("^#+'", with(getParseData(parse(path, keep.source = TRUE)), text[token == "COMMENT"]), value = TRUE, invert = TRUE))
}`;

function output(program, args, dir) {
  const { status, stdout, stderr } = run(program, args, dir);
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** Keeps the tags that shape the namespace. */
function stripR(path) {
  const lines = readFileSync(path, "utf8").split("\n");
  writeFileSync(
    path,
    lines.filter((line) => !/^#'(?! @(export|import\w*|method|include|rawNamespace)\b)/.test(line)).join("\n"),
  );
}

withCopy(source, (dir) => {
  const r = isR(dir);
  const all = git(dir, "ls-files", r ? "R/*" : "*.py")
    .split("\n")
    .filter((path) => path && !/test/.test(path));
  const paths = all.filter((_, index) => index % 2 === 1).slice(0, MOST_FILES);
  const python = (...flags) => paths.map((path) => output("python3", [here("strip.py"), path, ...flags], dir)).join("");
  const dump = () => (r ? output("Rscript", ["-e", R_DUMP, ...paths], dir) : python("--dump"));
  const hints = [
    "--arg-type-hints-in-docstring",
    process.env.TYPED ?? "False",
    "--arg-type-hints-in-signature",
    "False",
  ];
  const complaints = () => {
    if (!r)
      return pydoclint(dir, style, ...hints)
        .filter(({ code }) => code !== "DOC108")
        .map(({ path, text }) => `${path}: ${text}`);
    const { pages, complaints: said } = checkDocFiles(dir);
    git(dir, "checkout", "--quiet", "--", ".");
    git(dir, "clean", "--quiet", "--force");
    return [...pages, ...said.map((line) => line.replace(/:\d+:/, ":"))];
  };

  if (r) for (const path of paths) stripR(join(dir, path));
  else python();
  commitAll(dir);
  const [before, known] = [dump(), new Set(complaints())];
  const write = () => docs(dir, "--write", "--no-examples", "--model", model, "--cache-dir", resolve(cache), ...paths);
  const start = performance.now();
  const { findings } = write();
  const seconds = Math.round((performance.now() - start) / 1000);
  writeFileSync(out, git(dir, "diff"));
  commitAll(dir);
  const missing = findings.filter(({ kind }) => kind === "missing");
  console.log({
    missing: missing.length,
    written: missing.filter(({ mended }) => mended).length,
    seconds,
    left: missing.flatMap(({ name, obstacle }) => (obstacle ? [`${name}: ${obstacle}`] : [])),
    sameCode: dump() === before,
    uncovered: r ? "see complaints" : python("--uncovered"),
    secondRun: write().written,
    newComplaints: complaints().filter((line) => !known.has(line)),
  });
});
