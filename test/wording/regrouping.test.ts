import { expect, test } from "@jest/globals";
import { reviewOfMarked } from "../changes/support.js";

const script = (path, head) => (code) => ({ [path]: `${head}\n\n${code}\n\nprint(d)` });
const r = script("a.R", 'library(dplyr)\nd <- read.csv("a.csv")');
const dt = script("a.R", 'library(data.table)\nd <- fread("a.csv")');
const pandas = script("a.py", 'import pandas as pd\nd = pd.read_csv("a.csv")');
const polars = script("a.py", 'import polars as pl\nd = pl.read_csv("a.csv")');
const inR = (body) => ({ "a.R": `f <- function(d, k) {\n${body}\n}` });
const inPython = (body) => ({ "a.py": `def f(d, k):\n${body.replace(/^/gm, "    ")}` });

const undone = (files) =>
  Object.fromEntries(
    Object.entries<string>(files).map(([path, text]) => [path, text.replace(/«(.*?)¦(.*?)»/gs, "«$2¦$1»")]),
  );

/** Each sentence once, with the facts that none of them tells. */
async function toldOf(files) {
  const { changes } = await reviewOfMarked(files);
  const texts = changes.flatMap(({ sentence, facts }) => [
    sentence ?? [],
    ...facts.flatMap(({ said, minor, text }) => (said || minor ? [] : `${text}.`)),
  ]);
  return [...new Set(texts.flat())].join(" ");
}

const NA = "; with `[`, rows where a condition is `NA` can come out differently";

// biome-ignore format: one case to a line
test.each([
  [r("«d <- d[d$a > 1 & d$b > 2, ]¦d <- d[d$a > 1, ]\nd <- d[d$b > 2, ]»"), `\`d$a > 1\`, then \`d$b > 2\`${NA}`, `\`d$a > 1 & d$b > 2\`${NA}`],
  [r("«d <- subset(d, a > 1 & b > 2)¦d <- subset(d, b > 2)\nd <- subset(d, a > 1)»"), "`b > 2`, then `a > 1`", "`a > 1 & b > 2`"],
  [r("d <- d |> filter(a > 1«, ¦) |> filter(»b > 2)"), "`a > 1`, then `b > 2`", "`a > 1, b > 2`"],
  [r("d <- filter(d, a > 1«, ¦)\n\n# Another block\nd <- filter(d, »b > 2)"), "`a > 1`, then `b > 2`", "`a > 1, b > 2`"],
  [inR("«filter(d, a > 1, b > k)¦e <- filter(d, a > 1)\nfilter(e, b > k)»"), "`a > 1`, then `b > k`", "`a > 1, b > k`"],
  [dt("d <- d[a > 1« & ¦][»b > 2]"), "`a > 1`, then `b > 2`", "`a > 1 & b > 2`"],
  [pandas("«d = d[(d.a > 1) & (d.b > 2)]¦d = d[d.a > 1]\nd = d.loc[d['b'] > 2]»"), "`d.a > 1`, then `d['b'] > 2`", "`(d.a > 1) & (d.b > 2)`"],
  [pandas('d = d.query("a > 1« and ¦").query("»b > 2")'), '`"a > 1"`, then `"b > 2"`', '`"a > 1 and b > 2"`'],
  [polars('d = d.filter(pl.col("a") > 1«, ¦).filter(»pl.col("b") > 2)'), '`pl.col("a") > 1`, then `pl.col("b") > 2`', '`pl.col("a") > 1, pl.col("b") > 2`'],
])("a row filter that is split or merged loses and gains no condition (%#)", async (files, parts, whole) => {
  expect(await toldOf(files)).toBe(`Splits a row filter in two: ${parts}.`);
  expect(await toldOf(undone(files))).toBe(`Merges two row filters into one: ${whole}.`);
});

test.each([
  r("d <- d |> mutate(a = x / 2«, ¦) |> mutate(»b = y * 2)"),
  r("d <- mutate(d, a = x / 2«, b = y * 2)¦)\nd$b <- d$y * 2»"),
  r("d <- d |> select(-a«, ¦) |> select(»-b)"),
  r("d <- rename(d, a = x«, ¦)\nd <- rename(d, »b = y)"),
  r("d <- filter(d, a > 1«, !is.na(b)¦) |> tidyr::drop_na(b»)"),
  r("d <- d |> «arrange(a, b)¦arrange(b) |> arrange(a)»"),
  dt("«d[, `:=`(a = x / 2, b = y * 2)]¦d[, a := x / 2]\nd[, b := y * 2]»"),
  pandas("d = d.assign(a=d.x / 2«, ¦).assign(»b=d.y * 2)"),
  pandas('d = d.drop(columns=["a"«, ¦])\nd = d.drop(columns=[»"b"])'),
  pandas('d = d.dropna(subset=["a"«, ¦])\nd = d.dropna(subset=[»"b"])'),
  pandas('d = d.rename(columns={"a": "x"«, ¦})\nd = d.rename(columns={»"b": "y"})'),
  pandas('d = d.fillna({"a": 0«, ¦})\nd = d.fillna({»"b": 1})'),
  inR('if (is.null(d)« || ¦) stop("bad")\nif (»k < 0) stop("bad")\nd'),
  inR('if (is.null(d)« || ¦) warning("odd")\nif (»k < 0) warning("odd")\nd'),
  inPython("assert k > 0« and ¦\nassert »len(d)\nreturn d"),
])("other steps are split and merged too (%#)", async (files) => {
  expect(await toldOf(files)).toMatch(/^Splits a (step|check) in two: `[^`]+`, then `[^`]+`\.$/);
  expect(await toldOf(undone(files))).toMatch(/^Merges two (step|check)s into one: `[^;]+`\.$/);
});

// biome-ignore format: one case to a line
test.each([
  [r("d <- d |> filter(a > 1«, ¦) |> filter(»x > mean(x))"), "`x > mean(x)` is now worked out on just the rows that meet `a > 1`."],
  [pandas("«d = d[d.a > 1]\nd = d[d.x > d.x.mean()]¦d = d[(d.a > 1) & (d.x > d.x.mean())]»"), "`d.x > d.x.mean()` is no longer worked out on just the rows that meet `d.a > 1`."],
  [r("d <- d |> filter(a > 1«, b > 2¦») |> mutate(z = scale(x))«¦ |> filter(b > 2)»"), "`b > 2` now comes after `mutate(z = scale(x))`."],
  [r("d <- d |> arrange(a«, ¦) |> arrange(»b)"), "the rows are now sorted first by `b` (was `a`)."],
  [r("«d <- mutate(d, a = x, b = a + 1)¦d <- mutate(d, b = a + 1)\nd <- mutate(d, a = x)»"), "`b = a + 1` now comes before `a = x`."],
  [pandas("d = d.assign(x=d.x * 2«, ¦)\nd = d.assign(»b=d.x + 1)"), "`b=d.x + 1` now comes in a later step than `x=d.x * 2`, whose column it reads."],
  [pandas("d = d.rename(columns={'a': 'b'«, ¦})\nd = d.rename(columns={»'b': 'a'})"), "`'b': 'a'` now comes in a later step than `'a': 'b'`, with which it shares a name."],
  [inR('if (is.null(d)« || ¦) stop("empty")\nif (»k < 0) stop("bad")\nd'), "the text of the error changes."],
])("a split that can change the result says how (%#)", async (files, caveat) => {
  expect((await toldOf(files)).split("; ")[1]).toBe(caveat);
});

test("a condition that moves to another block is one edit, and what it moves past is named", async () => {
  const files = r("d <- filter(d, a > 1«, b > 2¦»)\n\nm <- lm(y ~ x, d)\n\nd <- filter(d, c > 3«¦, b > 2»)");
  expect((await reviewOfMarked(files)).gist).toBe(
    "`d` moves `b > 2` to another row filter, which is now `c > 3, b > 2`; `b > 2` now comes after `lm(y ~ x, d)`.",
  );
});

// biome-ignore format: one case to a line
test.each([
  ["it is dropped in the split", r("d <- filter(d, a > 1«, b > 2, ¦)\nd <- filter(d, »c > 3)")],
  ["it goes to another table", r('d <- filter(d, a > 1«, b > 2¦»)\n\ne <- filter(read.csv("e.csv"), c > 3«¦, b > 2»)')],
  ["it goes to a copy", r("d <- filter(d, a > 1«, ¦)\nbig <- filter(d, »b > 2)")],
  ["its result is not kept", r("d <- filter(d, a > 1«, ¦)\nfilter(d, »b > 2)")],
  ["its result is overwritten", r("e <- filter(d, b > 2«, ¦)\ne <- filter(d, »a > 1)\nprint(e)")],
])("a condition is lost where %s", async (_name, files) => {
  expect(await toldOf(files)).toContain("no longer have to meet `b > 2`.");
});

// biome-ignore format: one case to a line
test.each([
  [r("d <- filter(d, b > 2)\n\nd <- filter(d, a > 1«, b > 2¦»)"), "Removes the condition `b > 2` in one place, but still filters by it."],
  [r("d <- filter(d, b > 3)\n\nd <- filter(d, a > 1«, b > 2¦»)"), "Removes the condition `b > 2` in one place, but still filters by `b > 3`."],
  [r("d <- filter(d, b > 3«¦, b > 2»)"), "Adds the condition `b > 2` in one place, but the old code already filtered by `b > 3`."],
  [r("d <- filter(d, a > 1«, ¦)\nif (strict) d <- filter(d, »b > 2)"), "but still filters by it in some cases."],
  [r("«¦big <- function(x) filter(x, b > 2)\n»d <- filter(«d, b > 2¦big(d)», a > 1)"), "but still filters by it."],
  [pandas("«d = d[(d.a > 1) & (d.b > 2)]¦m = d.b > 2\nd = d[d.a > 1]\nd = d[m]»"), "and now filters by `m` in another."],
  [r("d <- filter(d, b > «2¦1»)\n\nd <- filter(d, b > 5)"), "Now keeps the rows where `b` is above `1` (was `2`)."],
])("a condition is held against the table's other filters (%#)", async (files, words) => {
  const told = await toldOf(files);
  expect(told).toContain(words);
  expect(told).not.toMatch(/have to meet|must now|more rows|fewer rows/);
});

// biome-ignore format: one case to a line
test.each([
  ["grouping that moved into `.by`", r("d <- d |> «group_by(g) |> ¦»summarise(m = mean(x)«¦, .by = g»)"), /(now|no longer) groups/i],
  ["a key that is added in a second call", r("d <- d |> group_by(g«, h¦) |> group_by(h, .add = TRUE») |> tally()"), /groups by/],
  ["columns that `across()` sets", r("d <- mutate(d, «a = log(a), b = log(b)¦across(c(a, b), log)»)"), /(now|no longer) sets the/i],
  ["columns that a loop sets", r('«d$a <- log(d$a)¦for (v in c("a", "b")) d[[v]] <- log(d[[v]])»'), /(now|no longer) sets `d\$a`/i],
  ["a column that is set in another way", pandas('«d = d.assign(z=d.x * 2)¦d["z"] = d.x * 2»'), /now|no longer/i],
  ["arguments that are spread", inPython("«return g(d, n=k, seed=1)¦opts = dict(n=k, seed=1)\nreturn g(d, **opts)»"), /given|passes `(n|seed)/],
  ["an argument that moved to a second call", r('p <- ggplot(d) + labs(x = "a"«, ¦) + labs(»y = "b")'), /passes/],
  ["an item that is appended", pandas('cols = ["a"«, "b"]¦]\ncols.append("b")»'), /loses|gains/],
  ["a condition that is nested", inR("if (k > 0« && ¦) {\nif (»nrow(d) > 1) {\nprint(d)\n}«¦\n}»\nd"), /only when|whether or not/],
  ["a comprehension that is split", inPython("«¦d = [x for x in d if x > 1]\n»return [x for x in d if «x > 1 and ¦»x < 9]"), /tests/],
  ["a loop that is split", inPython("for x in d:\n    a(x)«¦\nfor x in d:»\n    b(x)"), /(now|no longer) runs/i],
  ["a `try` that is split", inPython("try:\n    a(d)«¦\nexcept OSError:\n    pass\ntry:»\n    b(d)\nexcept OSError:\n    pass"), /catches|out of/],
  ["a join that moved to another block", r('d <- d |> head()« |> left_join(s)¦»\n\nm <- mean(d$x)\n\nd <- d |> arrange(z)«¦ |> left_join(s)»'), /Adds|Removes/],
  ["a step that moved to another block", r("d <- d |> head()« |> filter(x > 1)¦»\n\nm <- mean(d$x)\n\nd <- d |> arrange(z)«¦ |> filter(x > 1)»"), /Adds|Removes/],
  ["a filter that picks the rows to drop", pandas("d = «d[d.x > 6]¦d.drop(d[d.x <= 6].index)»"), /reverses/i],
  ["a statement that moved to another block", r("«d <- head(d)\n\n¦»m <- lm(y ~ x, d)«¦\n\nd <- head(d)»"), /(Adds|Removes) `[dm] <-/],
  ["a filter whose text starts another's", r("«d <- filter(d, x > 6)\n\n¦»e <- filter(e, x > 60)"), /place/],
  ["a seed whose number stands elsewhere", r("«set.seed(1)\n¦»x <- sample(1:10, 1)"), /place/],
  ["brackets that became a function", r("d <- «d[d$x > 6, ]¦subset(d, x > 7)»"), /` +`/],
  ["an import that is split", { "a.py": "from a import b«, ¦\nfrom a import »c\n\nb(c)" }, /(now|no longer) imports/i],
])("%s is not told falsely, in either direction", async (_name, files, falsehood) => {
  for (const edit of [files, undone(files)]) {
    const told = await toldOf(edit);
    expect(told).not.toBe("");
    expect(told).not.toMatch(falsehood);
  }
});

// biome-ignore format: one case to a line
test.each([
  [r("d <- d |> filter(«between(a, 1, 5)¦a >= 1) |> filter(a <= 5»)"), "`between(a, 1, 5)`", "`a >= 1`, then `a <= 5`"],
  [pandas("d = d[«d.a.between(1, 5)¦d.a >= 1]\nd = d[d.a <= 5»]"), "`d.a.between(1, 5)`", "`d.a >= 1`, then `d.a <= 5`"],
])("a filter that is edited as it is split or merged is told with all its parts (%#)", async (files, whole, parts) => {
  expect(await toldOf(files)).toBe(`Now filters its rows by ${parts}, instead of ${whole}.`);
  expect(await toldOf(undone(files))).toBe(`Now filters its rows by ${whole}, instead of ${parts}.`);
});

// biome-ignore format: one case to a line
test.each([
  [r("d <- d |> «filter(age > 18) |> filter(¦filter(age > 21, »!is.na(x))"), "age"],
  [r("d <- d |> filter(!is.na(x)«) |> filter(age > 18¦, age > 21»)"), "age"],
  [r("d <- filter(d, age > «18)\n\n# Another block\nd <- filter(d, ¦21 & »b == 2)"), "age"],
  [dt("d <- d[age > «18][¦21 & »!is.na(x)]"), "age"],
  [inR("«e <- subset(d, age > 18)\nsubset(e, b > k)¦subset(d, age > 21 & b > k)»"), "age"],
  [pandas("«d = d[d.age > 18]\nd = d[d.x.notna()]¦d = d[(d.age > 21) & d.x.notna()]»"), "d.age"],
  [pandas('d = d.query("age > «18").query("¦21 and »x < 3")'), "age"],
  [polars('d = d.filter(pl.col("age") > «18).filter(¦21, »pl.col("x").is_not_null())'), 'pl.col("age")'],
])("a bound that moves as filters are merged or split is told as that bound (%#)", async (files, subject) => {
  const sentencesOf = async (edit) => (await toldOf(edit)).split(/(?<=\.) /);
  expect(await sentencesOf(files)).toEqual([
    `Keeps fewer rows: \`${subject}\` must now be above \`21\` (was \`18\`).`,
    expect.stringMatching(/^Merges two row filters into one/),
  ]);
  const split = await sentencesOf(undone(files));
  expect(split[0]).toBe(`Keeps more rows: \`${subject}\` must now be above \`18\` (was \`21\`).`);
  expect(split[1]).toMatch(/^Splits a row filter in two/);
});

// biome-ignore format: one case to a line
test.each([
  ["another bound moves the other way", r("d <- d |> filter(a > «1) |> filter(b < 3¦2, b < 4»)")],
  ["its column is set on the way", r("d <- d |> «filter(a > 1) |> ¦»mutate(a = a * 12) |> filter(«¦a > 12, »b > 2)")],
  ["a stricter bound stays", r("d <- d |> filter(a > «1) |> filter(¦2, »a > 5)")],
  ["another test takes its value out", r("d <- filter(d, a >«¦=» 5, a != 5)")],
  ["the first rows are taken", r("d <- filter(d, a > «1¦2») |> head(10)")],
  ["a later filter looks at the other rows", r("d <- d |> filter(a > «1¦2») |> filter(x > mean(x))")],
  ["a variable holds the new values", r('d <- filter(d, site %in% c("a"«¦, others»))')],
])("a filter's direction is not claimed where %s", async (_name, files) => {
  for (const edit of [files, undone(files)]) expect(await toldOf(edit)).toMatch(/^Now keeps the rows where/);
});

test("a bound on a column's old values does not cover one on its new values", async () => {
  const files = r("d <- d |> filter(b > 5) |> mutate(b = b - 10) |> filter(a > 1«, b > 2¦»)");
  expect(await toldOf(files)).toBe("Keeps more rows: they no longer have to meet `b > 2`.");
});

const ANALYSIS = 'd = pd.read_csv("a.csv")\n\nd = d.merge(s, on="id")\n\nd.to_csv("o.csv")';

test.each([
  { "a.R": '«¦main <- function() {\n»d <- read.csv("a.csv")\n\nd <- merge(d, s)\n\nlm(y ~ x, d)«¦\n}\n\nmain()»' },
  { "a.py": `import pandas as pd\n«${ANALYSIS}¦def main():\n${ANALYSIS.replace(/^(?=.)/gm, "    ")}\n\nmain()»` },
])("a script that is wrapped in a function loses none of its code (%#)", async (files) => {
  const { gist, wholes } = await reviewOfMarked(files);
  expect(gist).toMatch(/^New `main\(\)` holds 3 statements that stood at the top level of the script\./);
  expect(wholes).toEqual([]);
  expect(await toldOf(files)).toMatch(
    /^(Moves `[^`]+`[^.]* into the new `main\(\)`\. )+Holds [^.]+\. Calls `main\(\)`\.$/,
  );
  expect(await toldOf(undone(files))).toContain("out of `main()`");
});

const wrapped = (code, call = "\nmain()") => ({
  "a.R": `«¦main <- function() {\n»d <- read.csv("a.csv")\n${code}\nprint(fit)«¦\n}${call}»`,
});
const [FILTER, FIT] = ["d <- subset(d, a > 1)\n", "fit <- lm(y ~ x, d)\n"];

// biome-ignore format: one case to a line
test.each([
  [wrapped(`d <- subset(d, a > «1¦2»)\n${FIT}`), "keeps the rows where `a` is above `2` (was `1`)"],
  [wrapped(`«${FILTER}¦»${FIT}`), "no longer filters its rows by `a > 1`"],
  [wrapped(`d <- subset(d, a > 1« & ¦)\nd <- subset(d, »b > 2)\n${FIT}`), "splits a row filter in two"],
  [wrapped(`«${FILTER}${FIT}¦${FIT}${FILTER}»`), "moves `d <- subset(d, a > 1)`"],
  [wrapped(FIT, ""), "holds 3 statements that stood at the top level of the script, but nothing in the file calls it"],
])("what else changes as a script is wrapped leads the gist (%#)", async (files, words) => {
  expect((await reviewOfMarked(files)).gist).toContain(`New \`main()\` ${words}`);
});

test("a statement that is edited as it is wrapped is not lost", async () => {
  const told = await toldOf(wrapped(`${FILTER}\nfit <- lm(y ~ x«¦ + z», d)\n`));
  expect(told).toContain("The model gains the term `z`.");
  expect(told).not.toMatch(/(now|no longer) fits/i);
});
