import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { UsageError } from "../../src/errors.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { ModelUnavailable } from "../../src/models/model.js";
import { scriptedModel } from "../support/changes.js";
import { settings, testIn } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";
import { guided, segmenter } from "./support.js";

const CODE = "half <- function(x) x / 2\n\ntwice <- function(x) x * 2\n";
const [FIRST, SECOND] = ["Works out a result.", "Gives another number."];

async function explained(files = { "a.R": CODE }) {
  const guide = guided(files);
  await guide.update({ model: scriptedModel([FIRST]), openSegmenter: segmenter("wrangling") });
  return guide;
}

test("unchanged code gives the same bytes, with no cache and with another model and encoder, or none", async () => {
  const { update, commit } = await explained();
  const model = scriptedModel([SECOND]);
  expect((await update({ model, openSegmenter: segmenter("analysis") })).rewrites).toEqual([]);
  commit({ "data.csv": "a\n" });
  expect(await update()).toMatchObject({ rewrites: [], warnings: [] });
  expect(model.prompts).toEqual([]);
});

test("only a changed unit reaches the model, and a new layout or file name is no change", async () => {
  const { update, write, page } = await explained();
  write({ "a.R": null, "b.R": "\nhalf = function(x)   x/2\n\ntwice <- function(x) x + x\n" });
  const model = scriptedModel([SECOND]);
  const { rewrites } = await update({ model });
  expect(model.prompts).toHaveLength(1);
  expect(page("b.R")).toMatch(new RegExp(`half.*${FIRST}.*twice.*${SECOND}`, "s"));
  expect(rewrites.find(({ path }) => path === "guide/a.R.md")).toMatchObject({ after: null });
});

test("a model that is down removes nothing, and the old words are marked until it is back", async () => {
  const { update, write, page } = await explained();
  write({ "a.R": CODE.replace("x * 2", "x * 3") });
  const { warnings } = await update({ model: scriptedModel([new ModelUnavailable("It is off.")]) });
  expect(warnings).toEqual(["No explanations: It is off."]);
  expect(page("a.R").match(/Works out a result\. †.*/g)).toEqual([
    `${FIRST} †`,
    `${FIRST} † *(The code has changed since this was written.)*`,
  ]);
  expect((await update()).rewrites).toEqual([]);
  await update({ model: scriptedModel([SECOND]) });
  expect(page("a.R")).toContain(`${SECOND} †\n`);
});

test("a new block does not take the words of a namesake that it displaced", async () => {
  const { update, write, page } = await explained({ "a.R": "# One\nplot(a)\n" });
  write({ "a.R": "# Two\nplot(b)\n# One\nplot(a)\n" });
  await update();
  expect(page("a.R")).toMatch(/\| Two \|\n.*\| One<br>Works out a result\. † \|/);
});

test("asks at most maxExplanations a run, goes on in the next, and does not ask again after a refusal", async () => {
  const { update, page } = guided({ "a.R": CODE, "copy.R": CODE });
  const config = { maxExplanations: 1 };
  const [good, bad] = [scriptedModel([FIRST]), scriptedModel(["Calls `unheard_of()`."])];
  expect((await update({ model: good, config })).warnings).toEqual([expect.stringContaining("1 unit left")]);
  expect([good.prompts.length, page("copy.R")]).toEqual([1, expect.stringContaining(FIRST)]);
  expect((await update({ model: bad, config })).warnings).toEqual([]);
  expect(page("a.R")).not.toContain("unheard_of");
  expect((await update({ model: good, config })).rewrites).toEqual([]);
  expect(good.prompts).toHaveLength(1);
});

test("takes what an open branch already has, and rewrites against its own tree", async () => {
  const { dir, git, commit, update, text } = await explained();
  const wanted = text("guide/a.R.md");
  const earlier = await commitSnapshot(dir, commit({}));
  git("reset", "--hard", "HEAD~");
  const model = scriptedModel([SECOND]);
  const { rewrites } = await update({ model, earlier });
  expect([text("guide/a.R.md"), model.prompts, rewrites.map(({ before }) => before)]).toEqual([
    wanted,
    [],
    [null, null],
  ]);
});

test("keeps the page of a file that no longer parses, and drops that of one that became a test", async () => {
  const { update, write, page } = await explained({ "a.R": CODE, "b.R": "x <- 1\n" } as any);
  write({ "a.R": "half <- (" });
  const { rewrites } = await update({ config: { tests: ["b.R"] } });
  expect(rewrites.map(({ path, after }) => [path, after !== null])).toEqual([
    ["guide/README.md", true],
    ["guide/b.R.md", false],
  ]);
  expect(page()).toContain("[`a.R`](a.R.md) keeps an older page");
});

test("leaves alone what people wrote or copied, and what a newer version wrote", async () => {
  const { update, write, text } = await explained();
  write({
    "guide/README.md": "# Ours\n",
    "guide/gone.R.md": "Ours\n",
    "guide/copy.md": text("guide/a.R.md"),
    "guide/b.R.md": "Ours\n",
    "guide/c.R.md": '<!-- codegloss:guide v2 {"file":"c.R"} -->\n',
    "b.R": CODE,
    "c.R": CODE,
  });
  const { rewrites, warnings } = await update();
  expect(rewrites).toEqual([]);
  expect(warnings).toEqual([
    expect.stringContaining("did not write `guide/README.md`"),
    expect.stringContaining("did not write `guide/b.R.md`"),
    expect.stringContaining("a newer codegloss wrote `guide/c.R.md`"),
  ]);
});

test.each([
  ["guide", []],
  ["guide/R", ["guide/README.md"]],
  ["guide/R/a.R.md", ["guide/README.md"]],
])("writes nothing through a link at %s", async (link, written) => {
  const { dir, write, update } = guided({ "R/a.R": CODE });
  if (link !== "guide") write({ [join(link, "../note.txt")]: "" });
  symlinkSync(temporaryFolder(), join(dir, link));
  expect(await update()).toMatchObject({
    paths: written,
    warnings: [expect.stringContaining(`\`${link}\` is a symbolic link`)],
  });
});

test.each(["../guide", "/guide", ".git/guide", "a\\b", ""])("refuses the folder %j", async (folder) => {
  await expect(guided({ "a.R": CODE }).update({ folder })).rejects.toThrow(UsageError);
});

test("a checkout with CRLF line ends is no change, and a damaged note costs only itself", async () => {
  const { update, write, text } = await explained();
  const crlf = (path) => [path, text(path).replaceAll("\n", "\r\n")];
  write(Object.fromEntries(["a.R", "guide/a.R.md", "guide/README.md"].map(crlf)));
  expect((await update()).rewrites).toEqual([]);
  write({ "guide/a.R.md": text("guide/a.R.md").replace('{"id":"a.R::half"', '<<<<<<< {"id":7') });
  const model = scriptedModel([SECOND]);
  await update({ model });
  expect([model.prompts.length, text("guide/a.R.md")]).toEqual([1, expect.stringContaining(`${FIRST} †\r\n`)]);
});

testIn("Python")("keeps an example without running it again, until code that it rests on changes", async () => {
  const code =
    "from lab.rates import RATE\n\ndef dose(weight: int):\n    return weight * RATE\n\ndef more(n: int):\n    return n + 1\n";
  const { update, write, page } = guided({ "lab/__init__.py": "", "lab/rates.py": "RATE = 2\n", "lab/units.py": code });
  await update({ examples: settings() });
  expect(page("lab/units.py")).toContain("```pycon\n>>> dose(3)\n6\n```");
  expect(await update({ examples: settings({ python: "/no/such/python" }) })).toMatchObject({
    rewrites: [],
    warnings: [],
  });
  write({ "lab/rates.py": "RATE = 5\n" });
  await update();
  expect(page("lab/units.py").match(/>>> .*/g)).toEqual([">>> more(3)"]);
  await update({ examples: settings() });
  expect(page("lab/units.py")).toContain(">>> dose(3)\n15\n");
});

testIn("R")("shows what an R example printed", async () => {
  const { update, page } = guided({ "R/a.R": "root <- function(n) round(n / 2, 1)\n" });
  await update({ examples: settings() });
  expect(page("R/a.R")).toContain("```r\nroot(3)\n#> [1] 1.5\n```");
});

test("a page that someone has edited is neither rewritten nor deleted, though a formatter may pass over it", async () => {
  const { update, write, text } = await explained({ "a.R": CODE, "b.R": CODE, "c.R": CODE });
  const edited = ["a", "b"].map((name) => `${text(`guide/${name}.R.md`)}\nAsk the steward first.\n`);
  const formatted = text("guide/c.R.md").replaceAll("|", " | ").replaceAll("\n", "\r\n");
  write({ "guide/a.R.md": edited[0], "guide/b.R.md": edited[1], "guide/c.R.md": formatted });
  write({ "a.R": `${CODE}x <- 1\n`, "b.R": null, "c.R": `${CODE}x <- 1\n` });
  const { paths, warnings } = await update();
  expect([text("guide/a.R.md"), text("guide/b.R.md")]).toEqual(edited);
  expect([paths.includes("guide/c.R.md"), warnings]).toEqual([
    true,
    [expect.stringContaining("someone has edited `guide/a.R.md`")],
  ]);
});

test("a page from before pages had a digest of their words is still kept up to date", async () => {
  const { update, write, text, page } = await explained();
  write({ "guide/a.R.md": text("guide/a.R.md").replace(/\{"words".*\n/, ""), "a.R": `${CODE}x <- 1\n` });
  expect((await update()).paths).toContain("guide/a.R.md");
  expect(page("a.R")).toContain(FIRST);
});

test("a unit whose answer was cut off is asked about again, once all the others have been", async () => {
  const { update, page } = guided({ "a.R": CODE });
  const config = { maxExplanations: 1 };
  await update({ model: scriptedModel([{ text: "", cutOff: true }]), config });
  await update({ model: scriptedModel([FIRST]), config });
  await update({ model: scriptedModel([SECOND]), config });
  expect(page("a.R")).toMatch(new RegExp(`half.*${SECOND}.*twice.*${FIRST}`, "s"));
});
