import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { applyRewrite } from "../../src/docstrings/rewrites.js";
import { startOllama } from "../support/counting-ollama.js";
import { def, roxygen } from "../support/docs.js";
import { PYTHON, testIn } from "../support/examples.js";
import { codegloss } from "../support/in-process.js";
import { testIf } from "../support/needs.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const withEntries = (...names) => roxygen(["It", ...names.map((name) => `@param ${name} One.`)], "f <- function(a) a");
const [STALE, TRUE] = [withEntries("a", "b"), withEntries("a")];

function repositoryOf(files) {
  const repository = temporaryRepository();
  repository.commit(files);
  return { ...repository, read: (path) => readFileSync(join(repository.dir, path), "utf8") };
}

test("--check names each function and line, exits with 1, and writes nothing", async () => {
  const { dir, git } = repositoryOf({ "R/f.R": STALE, "m.py": def("g(a)"), "good.R": TRUE });
  const { code, stdout } = await codegloss(["docs", "--check"], dir);
  expect([code, ...stdout.split("\n").slice(0, 2)]).toEqual([
    1,
    "R/f.R:3: stale f(): Documents `b`, which it does not take",
    "m.py:1: missing g(): Has no documentation",
  ]);
  const json = JSON.parse((await codegloss(["docs", "m.py", "--format", "json"], dir)).stdout);
  expect(json).toMatchObject({ version: 1, findings: [{ path: "m.py", name: "g", kind: "missing", line: 1 }] });
  expect((await codegloss(["docs", "--check", "--no-missing", "good.R", "m.py"], dir)).code).toBe(0);
  expect(git("status", "--short")).toBe("");
});

test("uncommitted edits are held against the last commit, and a branch against --base", async () => {
  const script = (age) => ({ "a.R": `# From 18 up\nkept <- age >= ${age}\n` });
  const { dir, write, commit } = repositoryOf(script(18));
  const codes = async (...flags) => (await codegloss(["docs", ...flags], dir)).code;
  write(script(21));
  expect(await codes()).toBe(1);
  commit({});
  expect([await codes(), await codes("--base", "HEAD~1"), await codes("--base", "nowhere")]).toEqual([0, 1, 2]);
});

test("--write keeps the mode, and the mark and line ends that git does not hold", async () => {
  const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const { dir, git, read } = repositoryOf({ ".gitattributes": "* text=auto\n", "f.R": saved(STALE) });
  git("config", "core.fileMode", "false");
  chmodSync(join(dir, "f.R"), 0o750);
  expect(await codegloss(["docs", "--write"], dir)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Wrote 1 file"),
  });
  expect([read("f.R"), statSync(join(dir, "f.R")).mode & 0o777]).toEqual([saved(TRUE), 0o750]);
  expect(readdirSync(dir).sort()).toEqual([".git", ".gitattributes", "f.R"]);
});

test("outside a repository, what does not parse, is not UTF-8 or is a link is named and left", async () => {
  const [dir, outside] = [temporaryFolder(), join(temporaryFolder(), "f.R")];
  const files = {
    "broken.R": Buffer.from(`${STALE}x <- (`),
    "latin.R": Buffer.from(`# caf\u00e9\n${STALE}`, "latin1"),
  };
  for (const [path, content] of Object.entries(files)) writeFileSync(join(dir, path), content);
  writeFileSync(outside, STALE);
  symlinkSync(outside, join(dir, "link.R"));
  const { code, stdout } = await codegloss(["docs", "--write"], dir);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/latin.R.*not valid UTF-8.*broken.R.*syntax error.*link.R/s),
  ]);
  for (const [path, content] of Object.entries(files)) expect(readFileSync(join(dir, path))).toEqual(content);
  expect(readFileSync(outside, "utf8")).toBe(STALE);
  expect((await codegloss(["docs", "broken.R"], dir)).code).toBe(1);
});

test("a file that changed meanwhile, or lies behind a link, is not written", async () => {
  const [dir, outside] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(dir, "a.R"), "newer");
  symlinkSync(outside, join(dir, "guide"));
  const rewrite = (path, before) =>
    applyRewrite(dir, { path, before: before && Buffer.from(before), after: Buffer.from("ours") });
  await expect(rewrite("a.R", "older")).rejects.toThrow(/changed while/);
  await expect(rewrite("a.R", null)).rejects.toThrow(/changed while/);
  await expect(rewrite("guide/R/a.md", null)).rejects.toThrow(/not a regular file/);
  expect([readFileSync(join(dir, "a.R"), "utf8"), readdirSync(outside)]).toEqual(["newer", []]);
});

test("the guide is written from the mended code, so a second run changes nothing", async () => {
  const { dir, git, commit } = repositoryOf({ "f.R": STALE });
  await codegloss(["docs", "--write", "--guide", "guide"], dir);
  expect(existsSync(join(dir, "guide/f.R.md"))).toBe(true);
  commit({});
  await codegloss(["docs", "--write", "--guide", "guide"], dir);
  expect(git("status", "--short")).toBe("");
});

testIn("Python")("with examples on, a new docstring holds a doctest that passes", async () => {
  const ollama = await startOllama();
  ollama.answer = "A number that is doubled.";
  const test = "from m import double\n\n\ndef test_it():\n    assert double(21) == 42\n";
  const { dir, read } = repositoryOf({ "m.py": def("double(a)", null, "return a * 2"), "test_m.py": test });
  const flags = ["--write", "--examples", "--python", PYTHON, "--model", "ollama:test"];
  await codegloss(["docs", ...flags], dir, { OLLAMA_HOST: ollama.host });
  expect(read("m.py")).toContain("    >>> double(21)\n    42\n");
  expect((await runProgram(PYTHON, ["-B", "-m", "doctest", "m.py"], { cwd: dir })).code).toBe(0);
});

const OLLAMA_HOST = process.env.CODEGLOSS_TEST_OLLAMA_HOST;
testIf(OLLAMA_HOST, "CODEGLOSS_TEST_OLLAMA_HOST")(
  "a real model describes a new parameter in its own words",
  async () => {
    const { dir, read } = repositoryOf({
      "f.R": roxygen(["Average", "@param x Numbers."], "f <- function(x, trim) mean(x, trim)"),
    });
    const flags = ["--write", "--prose", "free", "--model", "ollama:smollm2-135m"];
    const { stdout } = await codegloss(["docs", ...flags], dir, { OLLAMA_HOST });
    expect([read("f.R"), stdout]).toEqual([
      expect.stringMatching(/Numbers\.\n#' @param trim \S/),
      expect.stringContaining("smollm2"),
    ]);
  },
);
