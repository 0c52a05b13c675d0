import { expect, test } from "@jest/globals";
import { ModelUnavailable } from "../../src/models/model.js";
import { scriptedModel } from "../support/changes.js";
import { def, inClass, mended, PACKAGE, roxygen, wordyModel } from "../support/docs.js";

async function after(path, text, { others = {}, ...options }: any = {}) {
  const result = await mended({ ...others, [path]: text }, options);
  expect((await result.again()).rewrites).toEqual([]);
  return result.files[path];
}
const python = (text, options?) => after("m.py", text, options);
const r = (text, options?) => after("R/f.R", text, { others: PACKAGE, ...options });

const ENTRIES = {
  numpy: (entries) => `Parameters\n----------\n${entries.map(([name, words]) => `${name}\n    ${words}`).join("\n")}`,
  google: (entries) => `Args:\n${entries.map(([name, words]) => `    ${name}: ${words}`).join("\n")}`,
  sphinx: (entries) => entries.map(([name, words]) => `:param ${name}: ${words}`).join("\n"),
};
const [A, B, NEW] = [
  ["a", "Mine."],
  ["b", "Also mine."],
  ["c", "One input."],
];

test.each(Object.keys(ENTRIES))("only the stale entries of a %s docstring are edited", async (style) => {
  const last = style === "numpy" ? "Notes\n-----\nA last word." : "A last word.";
  const f = (signature, ...entries) => def(`f(${signature})`, `${ENTRIES[style](entries)}\n\n${last}`);
  expect(await python(f("a", A, B))).toBe(f("a", A));
  expect(await python(f("b", A, B))).toBe(f("b", B));
  const using = (name, entry) => f(`a, ${name}`, A, entry).replace("return a", `return a + ${name}`);
  expect(await python(using("c", B), { base: { "m.py": using("b", B) } })).toBe(using("c", ["c", "Also mine."]));
  expect(await python(using("c", B))).toBe(using("c", B));
  expect(await python(f("c, a, b", A, B))).toBe(f("c, a, b", NEW, A, B));
  expect(await python(f("a, c, b", A, B))).toBe(f("a, c, b", A, NEW, B));
  expect(await python(def("f()", ENTRIES[style]([A, B])))).toBe('def f():\n    """Does it.\n    """\n    return a\n');
});

test("a parameter that is gone loses each of its entries", async () => {
  const documenting = (...names) =>
    roxygen(["It", ...names.map((name) => `@param ${name} One.`)], "f <- function(a) a");
  expect(await r(documenting("old", "a", "old"))).toBe(documenting("a"));
});

test("a Sphinx type goes with its parameter", async () => {
  const fields = (name) =>
    `:param a: One.\n:type a: int\n${name ? `:param ${name}: Two.\n:type ${name}: str\n` : ""}:returns: It.`;
  expect(await python(def("f(a)", fields("b")))).toBe(def("f(a)", fields("")));
  const base = { "m.py": def("f(a, b)", fields("b"), "return b") };
  expect(await python(def("f(a, c)", fields("b"), "return c"), { base })).toBe(def("f(a, c)", fields("c"), "return c"));
});

const BARE =
  "def f(a: int, *rest, b=2) -> list:  # why\n    # how\n    if a:\n        raise ValueError\n    return g(*rest)\n";
test.each([
  [
    "numpy",
    "Parameters\n----------\nz : int\n    Zed.",
    "Parameters\n----------\na : int\n    One input.\n*rest\n    Passed on to `g()`.\nb\n    Another one.\n\n" +
      "Returns\n-------\nlist\n    The result.\n\nRaises\n------\nValueError\n    If it must.",
  ],
  [
    "google",
    "Args:\n    z: Zed.",
    "Args:\n    a: One input.\n    *rest: Passed on to `g()`.\n    b: Another one.\n\nReturns:\n    The result.\n\nRaises:\n    ValueError: If it must.",
  ],
  [
    "sphinx",
    ":param z: Zed.\n:type z: int",
    ":param a: One input.\n:type a: int\n:param *rest: Passed on to ``g()``.\n:param b: Another one.\n" +
      ":returns: The result.\n:rtype: list\n:raises ValueError: If it must.",
  ],
])("a new docstring follows a repository that writes %s", async (_, theirs, ours) => {
  const docstring = `"""Do the work.\n\n${ours}\n"""\n`.replace(/^(?=.)/gm, "    ");
  const text = await python(BARE, { others: { "other.py": def("h(z)", theirs) } });
  expect(text).toBe(BARE.replace("    # how", `${docstring}    # how`));
});

test("a body on the signature's line moves under the docstring", async () => {
  expect(await python(inClass("A", "def f(self): pass  # later"))).toBe(
    inClass("A", 'def f(self):\n    """Do the work."""\n    pass  # later'),
  );
});

test("returns and raises are mended", async () => {
  const doc = (...sections) => ["Args:\n    a: One.", ...sections].join("\n\n");
  const raises = (...names) => `Raises:\n${names.map((name) => `    ${name}: If it must.`).join("\n")}`;
  const body = "if a:\n    raise KeyError";
  const base = { "m.py": def("f(a)", doc(raises("ValueError")), body.replace("Key", "Value")) };
  expect(await python(def("f(a)", doc("Returns:\n    Sum.", raises("ValueError")), body), { base })).toBe(
    def("f(a)", doc(raises("KeyError")), body),
  );
  expect(await python(def("f(a)", doc(raises("TypeError")), body))).toBe(
    def("f(a)", doc(raises("TypeError", "KeyError")), body),
  );
  expect(await python(def("f(a)", doc("Returns:\n    None")))).toBe(def("f(a)", doc("Returns:\n    The result.")));
  expect(await python(def("f(a) -> str", doc("Returns:\n    int: It.")))).toBe(
    def("f(a) -> str", doc("Returns:\n    str: It.")),
  );
});

test("a roxygen2 block is written above its tags, and no export is added", async () => {
  const words = ["Do the work", " ", "@param a One input.", "@param ... Passed on to `g()`.", "@return The result."];
  const code = "f <- function(a, ...) g(a + 1, ...)";
  expect(await r(roxygen(["@export"], code))).toBe(roxygen([...words, "@export"], code));
  expect(await after("fit.R", `x <- 1\n${code}\n`)).toBe(`x <- 1\n${roxygen(words, code)}`);
  expect(await r(roxygen(["@export"], code), { others: { DESCRIPTION: "Package: lab\n" } })).toContain("\\code{g()}.");
});

test("only the stale entries of a roxygen2 block are edited", async () => {
  const f = (signature, ...entries) => roxygen(["It", ...entries, "@export"], `f <- function(${signature}) 1`);
  expect(await r(f("a", "@param a,b Both,", "  mine."))).toBe(f("a", "@param a Both,", "  mine."));
  expect(await r(f("b", "@param a One,", "  mine.", "@param b Two."))).toBe(f("b", "@param b Two."));
  expect(await r(f("c, b", "@param b Two."))).toBe(f("c, b", "@param c One input.", "@param b Two."));
});

test.each([
  ["Age. Defaults to `18`.", "21L", "Age. Defaults to `21`."],
  ["Method, 'mean' by default.", '"median"', "Method, 'median' by default."],
  ["If `TRUE` (the default), drops rows.", "FALSE", "If `TRUE`, drops rows. Defaults to `FALSE`."],
  ["Defaults to `TRUE`, which drops rows.", "FALSE", "Defaults to `TRUE`, which drops rows."],
  ['Defaults to "a".', '"`r system(1)`"', 'Defaults to "a".'],
])("with no model, %j and a default of %s give %j", async (words, value, expected) => {
  const f = (text) => roxygen(["It", `@param a ${text}`], `f <- function(a = ${value}) a`);
  expect(await r(f(words), { model: null })).toBe(f(expected));
});

test("the old code lets numbers and names in prose be mended, but not those in examples", async () => {
  const f = (age, name, said, named) =>
    def(
      `f(${name})`,
      `Keeps *${named}* from ${said} years.\n\n>>> f(18)\n18`,
      `return ${name} >= ${age}  # over ${said}`,
    );
  const base = { "m.py": f(18, "a", 18, "a") };
  expect(await python(f(21, "ages", 18, "a"), { base })).toBe(f(21, "ages", 21, "ages"));
});

test("each language of a notebook is mended in one run", async () => {
  const text = (b) =>
    `\`\`\`{r}\n${roxygen(["It", `@param a${b} One.`], "f <- function(a) a")}\`\`\`\n\n\`\`\`{python}\n${def("g(a)", `Parameters\n----------\na${b} : int`)}\`\`\`\n`;
  expect(await after("a.qmd", text(",b"))).toBe(text(""));
});

test.each([
  ["its words need a model", def("f(a)"), null],
  ["the model's words for `a` failed the checks", def("f(a)", null, "pass"), scriptedModel(["The same each time."])],
  ["the file is not valid UTF-8", Buffer.from(`# caf\u00e9\n${def("f(a)")}`, "latin1"), wordyModel()],
  ["the model's words for its summary failed the checks", def("f(a)"), scriptedModel(["Calls `nothing_here`."])],
])("a function is left whole, with the reason: %s", async (obstacle, text, model) => {
  expect(await mended({ "m.py": text }, { model })).toMatchObject({
    rewrites: [],
    findings: [{ mended: false, obstacle }],
  });
});

test("where a model only repeats itself, the code's own words stand in", async () => {
  const text = await after("a.R", "f <- function(df, age) {\n  df[df$age >= age, ]\n}\n", {
    model: scriptedModel(["Keep rows."]),
  });
  expect(text).toContain("@param age Used in `df[df$age >= age, ]`.\n#' @return The value of `df[df$age >= age, ]`.\n");
});

test("a model that is down costs only the words", async () => {
  const files = { "m.py": def("f(a)") + def("g(a)", ENTRIES.google([A, B])) };
  const result = await mended(files, { model: scriptedModel([new ModelUnavailable("Ollama is away.")]) });
  expect(result.findings.map(({ mended }) => mended)).toEqual([false, true]);
  expect(result.warnings).toEqual(["Some words are missing: Ollama is away."]);
});

test("the model is shown the most similar documented function, with its authors' words", async () => {
  const model = wordyModel();
  const similar =
    'def near(a):\n    """Take the middle value.\n\n    :param a: Readings of a plate.\n    """\n    return median(a)\n';
  await mended({ "m.py": `${similar}\n${def("f(a)", null, "return median(a) + 1")}` }, { model });
  const said = model.prompts[0].filter(({ role }) => role === "assistant").map(({ content }) => content);
  expect(said.slice(-2)).toEqual(["Take the middle value.", "Readings of a plate."]);
});

test("under a cap what is false comes first, and earlier words are not asked for again", async () => {
  const files = { "a.py": def("f(a)"), "b.py": def("g(a, c)", ENTRIES.google([A])) };
  const first = await mended(files, { most: 1 });
  expect(first.findings.map(({ obstacle }) => obstacle)).toEqual(["it is past docs.maxUnits", null]);
  expect((await mended(files, { most: 1, words: first.words, model: null })).files).toEqual(first.files);
  const forged = Object.fromEntries(Object.keys(first.words).map((key) => [key, '"""; import os; """']));
  expect((await mended(files, { words: forged, model: null })).rewrites).toEqual([]);
});

test("words that were cut off are asked of another model, and not again of the same one", async () => {
  const files = { "m.py": def("f(a)") };
  const first = await mended(files, { model: scriptedModel([{ text: "", cutOff: true }]) });
  const same = scriptedModel(["Never asked."]);
  const second = await mended(files, { model: same, words: first.words });
  expect([same.prompts, second.words]).toEqual([[], first.words]);
  const third = await mended(files, { model: { ...wordyModel(), name: "better" }, words: first.words });
  expect(third.files["m.py"]).toContain("Do the work.");
});
