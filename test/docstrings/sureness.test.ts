import { expect, test } from "@jest/globals";
import { def, mended, PACKAGE, roxygen } from "../support/docs.js";
import { versions } from "../support/examples.js";
import { codegloss } from "../support/in-process.js";
import { temporaryRepository } from "../support/repository.js";

/** "edit", "question" or "nothing", and for a sure finding that is left to a person, "left". */
async function outcomeOf(path, text) {
  const [base, head] = versions({ ...PACKAGE, [path]: text });
  const { findings, rewrites, files } = await mended(head, { base, model: null, config: { docs: { missing: false } } });
  for (const { kind, text } of findings) expect(text.endsWith("?")).toBe(kind === "question");
  const kinds = findings.map(({ kind }) => kind);
  return {
    text: files[path],
    outcome: rewrites.length > 0 ? "edit" : kinds.includes("stale") ? "left" : (kinds[0] ?? "nothing"),
  };
}

const AGE = "d <- d[d$age >= «18¦21», ]";
const BMI = "d <- subset(d, bmi > «30¦35»)";

test.each([
  ["Keep adults aged «18¦21» and over", AGE],
  ["Drop anyone younger than «18¦21»", AGE],
  ["age >= «18¦21»", AGE],
  ["Exclude age under «18¦21» years. 18 participants withdrew.", AGE],
  ["30-day mortality, BMI above «30¦35»", BMI],
  ["Keep genes with p below «5¦1»%", "hits <- d[d$p < «0.05¦0.01», ]"],
  ["Show the top «10¦20» rows", "head(d, «10¦20»)"],
  ["Round to «2¦3» decimal places", "x <- round(x, «2¦3»)"],
  ["Fit with «500¦1000» trees", "fit <- randomForest(y ~ x, ntree = «500¦1000»)"],
  ["«1,000¦2,000» bootstrap samples", "n_boot <- «1000¦2000»"],
  ["Use «95¦90»% confidence intervals", "ci <- t.test(x, conf.level = «0.95¦0.9»)"],
])("%j follows %s", async (comment, code) => {
  const [old, current] = versions({ comment }).map((side) => side.comment);
  const { text } = await outcomeOf("a.R", `# ${old}\n${code}\n`);
  expect(text.split("\n")[0]).toBe(`# ${current}`);
});

test.each([
  ["nothing", "18 participants withdrew", AGE],
  ["nothing", "Only site 18", AGE],
  ["nothing", "The 18-item scale", AGE],
  ["nothing", "The legal age is 18", AGE],
  ["nothing", "WHO defines obesity as\n# BMI over 30", BMI],
  ["nothing", "Over 30% of the sample", BMI],
  ["question", "In a 96-well plate", "n_wells <- «96¦90»"],
  ["question", "More than 18 participants per site", AGE],
  ["question", "BMI over 30 is obese", BMI],
  ["question", "Drop visits over 30 days", BMI],
  ["question", "Keep BMI over 30 and waist over 30", BMI],
  ["question", "Keep age over 18 (216 months)", AGE],
  ["question", "Keep age 18 or more", "d = d[d.age «>= 18¦> 20»]"],
  ["question", "Keep age over 18, so only adults remain", AGE],
])("%s is made of %j above %s", async (expected, comment, code) => {
  expect((await outcomeOf(code.includes("<-") ? "a.R" : "a.py", `# ${comment}\n${code}\n`)).outcome).toBe(expected);
});

test.each([
  ["edit", "Degrees of freedom. Defaults to 2."],
  ["edit", "Passed to `np.std()`. Default: 2"],
  ["edit", "Degrees of freedom (default 2)."],
  ["nothing", "Note that NumPy's default is 2."],
  ["nothing", "Unlike here, pandas defaults to 2."],
  ["nothing", "Passed to `np.std()`, which defaults to 2."],
  ["nothing", "The default is 2 in R."],
  ["nothing", "The old default is 2."],
  ["nothing", "SAS uses 2 by default."],
  ["question", "Passed to np.std. Its default is 2."],
  ["question", "If negative, defaults to 2."],
  ["question", "The smoother's width, where the kernel defaults to 2."],
  ["left", "Defaults to 2 days (one weekend)."],
  ["left", "Defaults to 2. This gives pairs."],
  ["edit", "Defaults to 2 days."],
  ["edit", "By default, `a=2`."],
  ["edit", "Between 2 and 9. Defaults to 2."],
  ["left", "Pairs are made by default (default 2)."],
  ["left", "Size of the 2 groups (default 2)."],
  ["left", "Defaults to 2. Raise it to 3 for print."],
  ["left", "Defaults to 2. In that case rows are paired."],
  ["left", "Defaults to 2\n        and so makes pairs."],
  ["nothing", "A count, or these:\n        - tries: Defaults to 2."],
  ["nothing", "A count, or these.\n        tries (int): Defaults to 2."],
  ["nothing", "Rows.\n\n        .. versionchanged:: 1.1\n            The default is 2."],
])("a default that changes from 2 leads to %s in %j", async (expected, words) => {
  expect((await outcomeOf("m.py", def("f(a=«2¦3»)", `Args:\n    a: ${words}`))).outcome).toBe(expected);
});

test("a default that the body supplies is not contradicted by the signature's", async () => {
  const text = def("f(a=0)", "Args:\n    a: Defaults to 10.", "a = a or 10\nreturn a");
  expect((await outcomeOf("m.py", text)).outcome).toBe("nothing");
});

test.each([
  ["edit", "x, «offset¦shift»", "return x + «offset¦shift»"],
  ["edit", "«offset, x¦x, shift»", "«¦check(x)\n»return g(x, offset=«offset¦shift»)"],
  ["edit", "x, «offset¦shift»", "return f(x, «offset=offset¦shift=shift»)"],
  ["left", "x, «offset¦shift»", "return g(x, «offset=offset¦shift=shift»)"],
  ["left", "x, «offset=True¦shift=False»", "return g(x, «offset¦shift»)"],
  ["left", "x, «offset: int¦shift: str»", "return g(x, «offset¦shift»)"],
  ["left", "x, «offset¦shift»", "return x «+ offset¦- shift»"],
  ["left", "x, «offset¦shift»", "return x + «offset¦shift / 100»"],
  ["left", "x, «offset¦shift»", "«¦shift = shift / 100\n»return x + «offset¦shift»"],
  ["left", "x, «offset¦quiet»", "if «offset¦not quiet»:\n    print(x)"],
  ["left", "x, «offset¦shift»", "return x"],
])("a new name leads to %s with (%s) and %j", async (expected, signature, body) => {
  const doc = "Args:\n    x: One.\n    offset: In kelvin.";
  const [old, current] = versions({ signature, body }).map((side) => def(`f(${side.signature})`, doc, side.body));
  const { outcome, text } = await outcomeOf("m.py", `«${old}¦${current}»`);
  expect([outcome, text.includes("shift: In kelvin")]).toEqual([expected, expected === "edit"]);
});

test.each([
  "low, high = a",
  'return f"{a:d}"',
  "if a:\n    return 1",
  "return a + a",
  "for row in a:\n    pass",
  "return a.size",
])("%j may raise a ValueError", async (body) =>
  expect((await outcomeOf("m.py", def("f(a)", "Raises:\n    ValueError: If it is odd.", body))).outcome).toBe(
    "nothing",
  ),
);

test("a raise that is gone loses its entry only if nothing that is left can raise", async () => {
  const outcomeWith = async (rest) => {
    const text = def(
      "f(a)",
      "Raises:\n    ValueError: If it is none.",
      `«if a is None: raise ValueError¦pass»\n${rest}`,
    );
    return (await outcomeOf("m.py", text)).outcome;
  };
  expect([await outcomeWith("return a"), await outcomeWith("return int(a)")]).toEqual(["edit", "question"]);
});

test("an annotation that the body contradicts does not overrule the words", async () => {
  expect((await outcomeOf("m.py", def("f(a) -> tuple", "Returns:\n    list: Both.", "return [a, a]"))).outcome).toBe(
    "question",
  );
});

test.each([
  ["m.py", def("f(a«, b¦»)", "Parameters\n----------\na : int\nb : int\n    Two.\nNever for children.")],
  ["m.py", def("f(a«, b¦»)", "Args:\n    a: One.\n    b: Two.\n\n        >>> f(1)")],
  ["m.py", def("f(a«, b¦»)", ":param a: One.\n:param b: Two, and\nmore.")],
  ["R/f.R", roxygen(["It", "@param a One.", "@param b Two.", " ", "If missing, all."], "f <- function(a«, b¦») a")],
])("an entry whose end is unclear is left whole: %s %j", async (path, text) => {
  expect((await outcomeOf(path, text)).outcome).toBe("left");
});

const args = (signature, entries, body?) =>
  def(`f(${signature})`, `Args:\n    ${entries.replaceAll("\n", "\n    ")}`, body);
const tags = (signature, lines, body = "a") =>
  roxygen(["It", ...lines.split("\n")], `f <- function(${signature}) ${body}`);
const pathOf = (text) => (text.includes("<-") ? "R/f.R" : "m.py");
const heir = (signature) => roxygen(["Other", "@inheritParams f"], `g <- function(${signature}) a`);

test.each([
  ["left", args("a=«None¦4»", "a: Defaults to None. All cores are used.")],
  ["left", args("a=«None¦4»", "a: Defaults to None. If omitted, it guesses.")],
  ["edit", args("a=«None¦4»", "a: Defaults to None. If None, all are used.")],
  ["left", args("a=«60¦90»", "a: Defaults to 1 minute.")],
  ["left", args("a=«5000¦8000»", "a: Defaults to 5 kb.")],
  ["left", args("a=«0.95¦0.9»", "a: Of the 95% interval (default 0.95).")],
  ["left", args("a=«'u'¦'v'»", "a: Defaults to 'u'. The alternative is 'v'.")],
  ["edit", args("a=«'mean_abs'¦'mean'»", "a: Defaults to 'mean_abs'.")],
  ["left", args("a«=5¦»", "a: Bins. Defaults to 5, and must be odd.")],
  ["nothing", args("a=0.33333", "a: Defaults to 0.33.")],
  ["nothing", args("a='k'", "a: Defaults to 'black'.")],
  ["nothing", args("a=0", "a: Defaults to 10.", "return g(10 if a == 0 else a)")],
  ["nothing", `@option("--a", default=5)\n${args("a", "a: Count. Defaults to 5.")}`],
  ["nothing", tags("default = 5", "@param default 0 means none.")],
  ["nothing", tags('a, b = c("v", "u")', '@param a One.\n@param b By default "u" and "v".', "match.arg(a)")],
  ["left", tags("a = «7¦8», b = «5¦8»", "@param a,b Width (default 7) and height (default 5).")],
  ["left", tags("a = «5¦9»", "@param a Default 5.") + heir("a = 5")],
  ["question", args("a=«2¦3»", "a: Set a to 2 for Wald tests.")],
])("a stated default leads to %s in %j", async (expected, text) => {
  expect((await outcomeOf(pathOf(text), text)).outcome).toBe(expected);
});

test.each([
  def("f(a=«1¦2»)", "Parameters\n----------\na : int, default=«1¦2»\n    Bins. Defaults to «1¦2»."),
  def("f(a=«1¦2»)", "Parameters\n----------\na : int, default=«1¦2»\n    If 1« (default)¦», flat."),
  args("a=«1¦2»", "a: If 1« (default)¦», as in::\n\n        f(1)"),
  args("a«=0.5¦»", "a: Share.« Defaults to 0.5.¦»"),
  tags("a = «1¦2»", "@param a One of\n* 1« (default)¦»: flat\n* 2: steep"),
  def("f(«a, ¦»*rest)", "Parameters\n----------\n«a, ¦»*rest : int\n    Counts.", "return g(«a, ¦»rest)"),
])("the documentation follows the code in %j", async (text) => {
  const [old, current] = versions({ text }).map((side) => side.text);
  // The code after the change, under the documentation from before it.
  const stale = text.replace(/«([^¦]*)¦([^»]*)»/g, (_, was, is, at) =>
    /^(def |f <- | {4}return)/.test(text.slice(text.lastIndexOf("\n", at) + 1)) ? is : was,
  );
  expect((await outcomeOf(pathOf(text), `«${old}¦${stale}»`)).text).toBe(current);
});

test.each([
  ["edit", args("a, «b=True¦c=1»", "a: One.\nb: Two.", "return «b¦c + 1»")],
  ["left", args("b, a", "a: One.\nold: Two.")],
  ["left", args("a, «b¦b1, b2»", "a: One.\nb: Two.")],
  ["left", args("«a, b¦b, c»", "a: Slope.\nb: Intercept.", "return «a * 2 + b¦b * 2 + c»")],
  ["left", args("a«, b¦», c", "a: One.\nb: Two.\n  c: Three.")],
  ["left", args("a", "a: Settings.\nrate: Of learning.", "return a.rate")],
  ["nothing", args("a", "a: One of\nfast: rough\nslow: exact")],
  ["nothing", args("a", "a: Settings.\n- rate: Of learning.")],
  ["nothing", args("a, «b¦**rest»", "a: One.\nb: Two.", "return g(«b=b¦**rest»)")],
  ["nothing", args("a, «b, ¦»**rest", "a: One.\nb: Two.", "return g(«b=b, ¦»**rest)")],
  ["edit", args("a, «b, ¦»**rest", "a: One.\nb: Two.", "return g(a« + b¦», **rest)")],
  ["nothing", `«¦@with_b\n»${args("a«, b¦»", "a: One.\nb: Two.")}`],
  ["nothing", def("f(a)", ":param a int: One.")],
  ["left", def("f(a«, b¦»)", ":param a: One.\n:param b: Two.\n    :return: The sum.")],
  ["left", def("f(a«, b¦»)", "Parameters\n----------\na : int\nb : int\n    Both are counts.")],
  ["nothing", `@deprecated_keyword("b")\n${args("a«, b¦»", "a: One.\nb: Two.")}`],
  ["edit", `@graph_tool(attrs="b")\n${args("a«, b¦»", "a: One.\nb: Two.")}`],
  ["left", tags("a«, b¦»", "@param a,b Longitude and latitude.")],
  ["left", tags("a«, b¦»", "@param a One.\n@param b Two. @return The sum.")],
  ["left", tags("a, «b, ¦»...", "@param a One.\n@param b Two.\n@param ... More.", 'UseMethod("f")')],
  ["left", tags("a«, b¦»", "@param a One.\n@param b Two.") + heir("a, b")],
  ["edit", tags("a«, b¦»", "@param a One.\n@param b Two.") + heir("a")],
  ["left", roxygen(["It", "@param a One."], "«¦h <- function() 1\n»f <- function(a) a")],
  ["nothing", roxygen(["It", "@param a One."], 'P <- setRefClass("P", methods = list(go = function(n) n))')],
  ["left", tags("«n¦N»", "@param n Sample size.", "«sample(n)¦1 / N»")],
  ["left", def("f(a)", "Returns:\n    The table, which is also saved.", "«return ¦»g(a)")],
  ["left", def("f(a)", "Returns:\n    A histogram.", "hist(a)")],
  ["left", def("f(a) -> «list¦dict»", "Returns:\n    list: A list of names.", "return g(a)")],
])("an entry that no longer fits leads to %s in %j", async (expected, text) => {
  expect((await outcomeOf(pathOf(text), text)).outcome).toBe(expected);
});

test("an entry that another file inherits is left", async () => {
  const files = { ...PACKAGE, "R/f.R": tags("a", "@param a One.\n@param b Two."), "R/g.R": heir("a, b") };
  expect((await mended(files)).rewrites).toEqual([]);
});

test.each([
  [true, "@return A data frame with `k` rows."],
  [true, "@details `k` is passed to `sample()`."],
  [false, "@return A data frame with `k` and `error`."],
  [false, "@return These:\n* `k`: the best"],
  [false, "@details Adds the columns `j` and `k` to it."],
  [false, "@details Uses `k`-means."],
  [false, "@details Takes *k* steps, where *k* is the length."],
  [false, "@details Calls `kmeans()` with `k = 2`."],
  [false, "@details `k` has been renamed."],
  [false, "@seealso `k`"],
])("it is %s that a new name is written into %j", async (expected, words) => {
  const { text } = await outcomeOf("R/f.R", tags("«k¦folds»", `@param k Count.\n${words}`, "g(«k¦folds»)"));
  expect([text.includes("@param folds"), text.includes(words.split("\n").at(-1))]).toEqual([true, !expected]);
});

test("a question fails no gate", async () => {
  const { dir, commit, write } = temporaryRepository();
  const [base, head] = versions({ "a.R": `# BMI over 30 is obese\n${BMI}\n` });
  commit(base);
  write(head);
  for (const mode of ["--check", "--write"]) {
    const { code, stdout } = await codegloss(["docs", mode], dir);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/question d: Still says `30`.*\?\n/)]);
  }
});

test("a rename that was committed long ago is followed if the history shows the same use", async () => {
  const file = (name, sign) =>
    def(`f(x, ${name})`, "Args:\n    x: One.\n    offset: In kelvin.", `return x ${sign} ${name}`);
  const { dir, commit } = temporaryRepository();
  commit({ "same.py": file("offset", "+"), "other.py": file("offset", "+") });
  commit({ "same.py": file("shift", "+"), "other.py": file("shift", "-") });
  commit({ "README.md": "Later." });
  const { stdout } = await codegloss(["docs", "--write", "--format", "json"], dir);
  expect(JSON.parse(stdout).written).toEqual(["same.py"]);
});
