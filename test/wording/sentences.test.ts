import { expect, test } from "@jest/globals";
import { renderMarkdown } from "../../src/render/markdown.js";
import { reviewOf, reviewOfMarked } from "../changes/support.js";

const inR = (body, signature = "d") => ({ "a.R": `f <- function(${signature}) {\n  ${body}\n}` });
const inPython = (...lines) => ({ "a.py": ["def f(d):", ...lines].join("\n    ") });
const sentenceOf = async (files) => (await reviewOfMarked(files)).changes[0].sentence;

// biome-ignore format: one case to a line
test.each([
  [inR("filter(d, age >= «18¦21»)"), "Keeps fewer rows: `age` must now be at least `21` (was `18`)."],
  [inR("filter(d, age < «65¦70»)"), "Keeps more rows: `age` must now be below `70` (was `65`)."],
  [inR("filter(d, «18¦21» <= age)"), "Keeps fewer rows: `age` must now be at least `21` (was `18`)."],
  [inR('filter(d, day >= as.Date("2020-0«3¦2»-01"))'), 'Keeps more rows: `day` must now be on or after `"2020-02-01"` (was `"2020-03-01"`).'],
  [inR("filter(d, age > 3«¦, !is.na(bmi)»)"), "Now also drops the rows where `bmi` is missing."],
  [inR("filter(d, age > 3«¦ | sick»)"), "Keeps more rows: `sick` is now also enough to pass."],
  [inR("filter(d, age «>¦<» 3)"), "Reverses a filter: it now keeps the rows where `age` is below `3` (was above)."],
  [inPython("return d[d.age «>¦>=» 18]"), "Keeps more rows: `d.age` must now be at least `18` (was above `18`)."],
])("a filter's direction is worked out (%#)", async (files, sentence) => {
  expect(await sentenceOf(files)).toBe(sentence);
});

test.each([
  inR("d[!(d$age >= «18¦21»), ]"),
  inR("anti_join(d, filter(d, age > «18¦21»))"),
  inR("old <- filter(d, age > «18¦21»)\n  filter(d, !(id %in% old$id))"),
  inPython("return d[~(d.age > «18¦21»)]"),
  inPython("return d.drop(d[d.age > «18¦21»].index)"),
  inPython("old = d[d.age > «18¦21»]", "return d.drop(old.index)"),
  inR("old <- d |> filter(age > «18) |> filter(¦21, »b > 1)\n  anti_join(d, old)"),
])("rows that are picked to be left out are not said to be kept (%#)", async (files) => {
  const sentence = await sentenceOf(files);
  expect(sentence).toContain("21");
  expect(sentence).not.toMatch(/fewer|more|must now/);
});

// biome-ignore format: one case to a line
test.each([
  [inPython("«d / sum(d)¦d /= sum(d)»", "return d"), "Now stores the result of `d / sum(d)` in `d`; before, it was computed and not kept."],
  [inR("«d <- ¦»sort(d)\n  d"), "No longer stores the result of `sort(d)` in `d`, and only computes it."],
  [inR("«¦d <- d[!is.na(d)]\n  »mean(d)"), "Now drops the missing values from `d`."],
  [inPython('«d.dropna(how="all", axis=1, inplace=True)¦»', "return d"), 'No longer drops the columns that are all missing with `dropna(how="all", axis=1, inplace=True)`.'],
  [inPython("ids = [1, 2«¦, 3»]", "return d[ids]"), "`ids` gains `3`."],
  [inR("mutate(d, a = 1«¦, b = a / 2»)"), "Now sets the column `b = a / 2`."],
  [inPython("return «d¦dict(d)»"), "Its result, `d`, now passes through `dict(…)`."],
  [inR('cli::cli_abort(c("«`d`¦{.arg d}» is wrong", i = "Try again"))'), "Only the text of an error changes."],
  [{ "a.py": "«@dataclass\n¦»class A:\n    x: int = 1" }, "Removes `@dataclass`."],
  [{ "a.py": "def f(d«¦, *», k=1):\n    return d * k" }, "Now takes `k` only by name."],
  [inR("d«¦ * k»", "d«¦, k»"), "Now needs `k`, and now returns `d * k` instead of `d`."],
  [inR("«¦if (!missing(k)) print(k)»\n d", "d«¦, k»"), "Now takes `k`, and now calls `print(k)` when `!missing(k)`."],
])("an edit is told by what it means (%#)", async (files, sentence) => {
  expect(await sentenceOf(files)).toBe(sentence);
});

test.each([
  [inR('system(paste0("run«¦ »", d))'), "gains a space at its end"],
  [
    inPython("try:", "    g()", "except KeyError:", "    «pass¦log(d)»", "«log(d)¦»", "return d"),
    "into `except KeyError:`",
  ],
  [inPython("«if d:", "    return g(d)", "return None¦return g(d)»"), "No longer returns `g(d)` early when `d`"],
])("what the two quotes would hide is spelt out (%#)", async (files, words) => {
  expect(await sentenceOf(files)).toContain(words);
});

// biome-ignore format: one case to a line
test.each([
  [inR("if (d > 0) «log(d) else d¦d else log(d)»"), "Swaps what it does when `d > 0` with what it does otherwise."],
  [inPython("return «1 if d else 0¦0 if d else 1»"), "Swaps what it does when `d` with what it does otherwise."],
  [inPython("if d «>¦<=» 0:", "    return «1¦d»", "return «d¦1»"), "Now tests `d <= 0` instead of `d > 0`, and swaps the two branches."],
  [inPython("return «1¦3» if d else 2"), "Now returns `3 if d else 2` instead of `1 if d else 2`."],
  [inPython("if d > 1:", "    a()", "«el¦»if d > 0:", "    b()"), "Moves `if d > 0: b()` out of the `else` of `if d > 1:`."],
  [inPython("if d:", "    a()", "«¦else:", "    »b()"), "Moves `b()` into the `else` of `if d:`."],
  [inR("«if (d > 0) {¦if (d <= 0) return(d)»\n d <- log(d)«\n}¦»\n d"), "Now returns `d` when `d <= 0`. Moves `d <- log(d)` out of `if (d > 0)`."],
  [inR("if (d) {\n y <- «2¦3»\n} else {\n y <- 5\n}\n g(y)"), "`y` is now `3` (was `2`), provided that `d`."],
  [inR("if (d == 1) 1 else if (d == 2) 4 else if (d > «3¦4») 9 else 0"), "Now returns `9` when `d > 4` (was `d > 3`), unless `d == 1` or `d == 2`."],
  [inPython("if a:", " if b:", "  if c:", "   return «1¦2»"), "Now returns `2` instead of `1`, in the branch on `c`."],
  [inR("if (d) return(list(a = 1«, b = 2¦»))\n list(a = 1, b = 2)"), "The result loses the field `b`, provided that `d`."],
  [inPython("try:", "    g(d)", "except «KeyError¦Exception»:", "    pass"), "Now catches `Exception` instead of `KeyError`."],
  [inPython("for x in d:", "    «¦if x is None:", "        continue", "    »g(x)"), "Now skips to the loop's next round when `x is None`."],
  [inPython("«try:", "    return d[0]", "except KeyError:", "    return None¦return d.get(0)»"), "Now returns `d.get(0)` (was `try: …`)."],
  [inR("d |> «filter(a > 1) |> ¦»mutate(z = scale(x))«¦ |> filter(a > 1)»"), "Moves the step `filter(a > 1)` to after `mutate(z = scale(x))`."],
  [{ "a.py": "«@a\n@b¦@b\n@a»\ndef f(d):\n    return d" }, "Moves `@a`."],
  [inR('left_join(«d, s¦s, d», by = "id")'), "Swaps the tables of the join: it now starts from `s`, and joins `d` to it."],
  [inR('left_join(d, s«, by = "id"¦»)'), 'No longer names the keys of the join (was `"id"`).'],
  [inR("mutate(d, «z¦w» = x * 2)"), "Now sets the column `w` instead of `z`, by the same code."],
  [inR('t.test(d, alternative = "«less¦greater»")'), 'The test\'s alternative is now `"greater"` (was `"less"`).'],
  [inR('filter(d, grade >«¦=» "B")'), 'Keeps more rows: `grade` must now be at least `"B"` (was above `"B"`).'],
  [inPython("if d > «1¦5»:", "    «a¦b»()", "elif d > «5¦1»:", "    «b¦a»()"), "Now tests `d > 5` before `d > 1`."],
  [inPython("if d:", "    y = 1", "«else:", "    y = 0", "¦»return y"), "Removes the `else` of the branch on `d`, which sets `y` to `0`."],
  [inPython("«if d:", "    a(d)", "    b(d)¦a(d)»"), "Now runs `a(d)` whether or not `d`. Removes `b(d)`."],
  [inPython("«if d:", "    y = a(d)", "else:", "    ¦»y = b(d)", "return y"), "Now runs `y = b(d)` whether or not `d`. Removes a branch with `y = a(d)`."],
  [inPython("try:", "    g(d)", "except« KeyError¦»:", "    pass"), "`except KeyError:` becomes `except:`."],
  [inPython("try:", "    g(d)", "except «KeyError¦OSError» as e:", "    log(e)"), "Now catches `OSError` instead of `KeyError`."],
  [inPython("y = [«1, 2, 3¦3, 1, 2»]", "return g(y, y)"), "Reorders the entries of `y`."],
  [inR("t.test(«d$a, d$b¦d$b, d$a», alternative = 'less', conf.level = 0.95, paired = FALSE, mu = 0)\n d"), "Swaps `d$a` and `d$b` in `t.test()`."],
  [inR("tidyr::drop_na(d, a«¦, b»)"), "`drop_na()` now gets `a, b` instead of `a`."],
  [inR("d |> «filter(b > 1) |> ¦»mutate(z = scale(x))«¦ |> filter(b > 2)»"), "Now keeps the rows where `b` is above `2` (was `1`). Moves a row filter; `b > 2` now comes after `mutate(z = scale(x))`."],
])("a branch, a move or a swap is told with its place (%#)", async (files, sentence) => {
  expect(await sentenceOf(files)).toBe(sentence);
});

test.each([
  ["if k is None:\n        k = 1", true],
  ["k = 1 if k is None else k", true],
  ["k = k or 1", true],
  ["if k is not None:\n        k = 1", false],
  ["if d:\n        k = 1", false],
  ["g(k)\n    k = k or 1", false],
  ["k = max(k, 1)", false],
])("`%s` falls back to the old default: %s", async (code, fallsBack) => {
  const sentence = await sentenceOf({ "a.py": `def f(d, k=«1¦None»):\n    «¦${code}\n    »return d * k` });
  expect(sentence.includes("falls back")).toBe(fallsBack);
});

test("a comment that comes with an edit is quoted, and an old one, a note or dead code is not", async () => {
  const withComment = (comment) => sentenceOf(inPython(comment, "d.n = «1¦0»", "return d"));
  expect(await withComment("«¦# The lab sent this day twice»")).toMatch(
    /Its new comment says “The lab sent this day twice”\.$/,
  );
  for (const comment of [
    "# Count each day once",
    "«¦# TODO: ask the lab about this»",
    "«¦# d.n = count(d, by = site)»",
  ])
    expect(await withComment(comment)).not.toContain("“");
});

test("a sentence that comes to the documentation is quoted, and a mended typo is not", async () => {
  const withLine = (line) => sentenceOf(inPython(`"""Average.\n\n    ${line}\n    """`, "return «mean¦nanmean»(d)"));
  expect(await withLine("«¦Missing values are left out of it.»")).toContain(
    "documentation now says “Missing values are left",
  );
  expect(await withLine("It is the sum «devided¦divided» by the number of values.")).not.toContain("“");
});

test("a new file is told by what it says of itself, and a section's ruler describes no function", async () => {
  const script = '"""Send the tables to the archive."""\n\nupload(read("a.csv"))\n\nlog("done")\n';
  const { gist } = await reviewOf({ "a.py": "x = 1" }, { "send.py": script });
  expect(gist).toContain("New file `send.py` (“Send the tables to the archive”)");
  expect(await sentenceOf({ "a.R": "x <- 1\n«¦\n# Useful helper functions ------\nf <- function(d) d + 1»" })).toBe(
    "Returns `d + 1`.",
  );
});

test("the gist leads with what matters, and the rest is folded away", async () => {
  const files = {
    "a.R": 'say <- function() message("«Start¦Begin»")\n\nshow <- function(d) {\n  «¦print(d)»\n  d\n}',
    "z.R": "adults <- function(d) filter(d, age >= «18¦21»)",
  };
  const [summary, ...comments] = renderMarkdown(await reviewOfMarked(files)).split("\n---\n");
  expect(summary.split("<details>")[0].trim()).toBe(
    "**codegloss** · `adults()` keeps fewer rows: `age` must now be at least `21` (was `18`). It also changes `show()` and `say()`.",
  );
  expect(comments).toEqual([expect.stringContaining("`adults()`")]);
});

test("what edits may affect is said once for the request", async () => {
  const script =
    'd <- read.csv("a.csv")\n\nd <- subset(d, age > «1¦2»)\n\nd <- subset(d, bmi > «3¦5» * k)\n\nwrite.csv(d, "out.csv")';
  const page = renderMarkdown(await reviewOfMarked({ "a.R": script })).replace(/<details>.*?<\/details>/gs, "");
  expect(page.match(/May affect.*/g)).toEqual(["May affect `out.csv`."]);
});

test("a file that parses again is told so", async () => {
  expect((await reviewOfMarked({ "a.R": "x <- c(1«¦)»" })).gist).toBe("`a.R` did not parse before, and now does.");
});

// biome-ignore format: one case to a line
test.each([
  ["a call that moved into a `try`", { "a.py": '«use("Agg")\n\n¦»x = 1\n«¦\ntry:\n    import a\n    use("Agg")\nexcept ImportError:\n    pass»' }, /no longer calls/i],
  ["a file that a helper now reads", { "a.py": 'import pandas as pd\n«¦\ndef load():\n    return pd.read_csv(FILE).dropna()\n»\ndef main():\n    d = «pd.read_csv(FILE)¦load()»\n    return d' }, /no longer reads/i],
  ["arguments that gained their names", inR("g(«d, a, b¦d = d, a = a, b = b, c = 1»)", "d, a, b"), /no longer passes/i],
  ["a filter in a new branch", inR('«¦if (nrow(filter(d, k == 1)) == 0) {\n    log(d)\n    log(1)\n  }\n  »d'), /keeps only/i],
  ["a filter on one of two tables", inR("d <- «a¦rbind(a, filter(b, k == 1))»\n  d"), /keeps only/i],
  ["a branch that came before the others", inPython("«¦if d.new:", "    k = 3", "el»if d.low:", "    k = 1", "else:", "    k = 2", "return k"), /d\.low/],
  ["two branches that came before the others", inPython("«¦if d.a:", "    k = 3", "elif d.b:", "    k = 4", "el»if d.low:", "    k = 1", "return k"), /d\.low/],
  ["arguments that changed places", inR('switch(d, «one(d), two(d), "a long text that no quote of the whole call has room for, in either version"¦"a long text that no quote of the whole call has room for, in either version", two(d), one(d)»)'), /by name/],
  ["a name that gained its import", { "a.py": '«¦import sys\n\n»def f(d):\n    print(d, file=sys.stderr)\n    return «1¦2»' }, /stderr/],
  ["an edit deep in a block", { "a.py": "if ready:\n    first = 1\n    last = «map(int, xs)¦list(map(int, xs))»" }, /first/],
  ["rows that a negative index leaves out", inR("d[-which(d$age > «18¦21»), ]"), /keeps/i],
  ["a copy without missing values that nothing keeps", inPython("«¦d.dropna()»", "return d"), /drops|handles/i],
  ["a filtered copy that nothing keeps", inR("«¦filter(d, age > 18)»\n  d"), /keeps/i],
  ["a joined copy that nothing keeps", inR("«¦left_join(d, sites)»\n  d"), /the left join/i],
  ["an error in a branch that others come before", inPython("if d == 1:", "    k = 1", "else:", "    k = 0«¦", "    if d == 2:", "        k = 2", "    else:", "        raise ValueError()»", "return k"), /unless `d` is/],
  ["a column that `everything()` still selects", inR("select(d, a, «b, ¦»everything())"), /no longer selects/i],
  ["a column that is set to `NULL`", inR("mutate(d, a = 1«¦, b = NULL»)"), /sets the column/],
  ["a field that a spread may give", inPython('return {"a": 1«, "b": 2¦», **d}'), /loses/],
  ["`keyby` for `by`", { "a.R": "library(data.table)\nd <- fread(p)\nd[, sum(x), «¦key»by = g]" }, /reorders|place/i],
  ["what an inner function returns", inR("sapply(d, function(i) {\n if (i > «1¦2») return(0)\n i\n})"), /returns/],
  ["an error that is caught at once", inPython("try:", "    «¦if d:", "        raise KeyError()", "    »g(d)", "except KeyError:", "    pass"), /raises/],
  ["a check that a wider one covers", inR('«if (d < 0) stop("a")\n¦»if (d <= 0) stop("b")\n d'), /no longer/i],
  ["a branch that a check replaces", inR("«if (d > 0) {¦stopifnot(d > 0)»\n d <- log(d)«\n}¦»\n d"), /whether or not/],
  ["a statement that is repeated in a loop", inPython("s = []", "for x in d:", "    «¦s = []", "    »g(s, x)"), /moves/i],
  ["a function from another module", inPython("«import math¦import cmath as math»", "return math.sqrt(d)"), /by name|another way/],
  ["a branch that holds only methods", { "a.py": "class A:\n    «a = 1\n    if x¦if y»:\n        def f(self):\n            return 1" }, /does nothing/],
  ["a filter that only serves a new column", inR("mutate(d, z = x - mean(subset(d, a > «1¦2»)$x))"), /keeps/i],
  ["a new filter inside a sum", inPython('d["z"] = d.x - d«¦[d.a > 1]».x.mean()'), /keeps/i],
  ["a filter inside a test", inR('if (nrow(filter(d, a > «1¦2»)) > 0) stop("bad")'), /keeps/i],
  ["the last row of a group", { "a.R": "library(data.table)\nd <- fread(p)\nd <- d[, .SD[«1¦.N»], by = g]" }, /rows where/],
  ["an empty slot that is filled", inR('d[d$a > «1¦2», «¦c("a", "b")»]'), /` +`/],
  ["an option of a test that is replaced", inR("«t.test¦wilcox.test»(d$a, d$b«, paired = TRUE¦»)"), /in `t\.test/],
  ["an error in a function that is only returned", inPython("def g(i):", "    «¦if i:", "        raise KeyError()", "    »return i", "return g"), /when `i`\./],
])("%s is not told falsely", async (_name, files, falsehood) => {
  const { gist, changes } = await reviewOfMarked(files);
  expect(changes.some(({ sentence }) => sentence)).toBe(true);
  expect([gist, ...changes.map(({ sentence }) => sentence)].join(" ")).not.toMatch(falsehood);
});

test.each(["method(speak, «Dog¦Cat»)", "method(speak«, Dog¦»)"])(
  "%s: the class of a method is code",
  async (target) => {
    expect(await sentenceOf({ "a.R": `${target} <- function(x) 1` })).toContain("`Dog`");
  },
);

test("the authors' words are the same in a file with CRLF and a byte-order mark", async () => {
  const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const versions = ["def f(d):\n    return d + 1\n", "def f(d):\n    # Count the day itself too\n    return d + 2\n"];
  const added = '"""Send the tables to the archive."""\n\nupload(1)\n';
  const wordsOf = async (save) => {
    const [before, after] = versions.map(save);
    const { changes, wholes } = await reviewOf({ "a.py": before }, { "a.py": after, "b.py": save(added) });
    return [...changes, ...wholes].map(({ sentence }) => sentence).join();
  };
  expect(await wordsOf(String)).toMatch(/“Count the day itself too”.*“Send the tables to the archive”/);
  expect(await wordsOf(saved)).toBe(await wordsOf(String));
});
