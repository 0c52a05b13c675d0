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
])("a default that changes from 2 leads to %s in %j", async (expected, words) => {
  expect((await outcomeOf("m.py", def("f(a=«2¦3»)", `Args:\n    a: ${words}`))).outcome).toBe(expected);
});

test("a default that the body supplies is not contradicted by the signature's", async () => {
  const text = def("f(a=0)", "Args:\n    a: Defaults to 10.", "a = a or 10\nreturn a");
  expect((await outcomeOf("m.py", text)).outcome).toBe("nothing");
});

test.each([
  ["edit", "x, «offset¦shift»", "return x + «offset¦shift»"],
  ["edit", "«offset, x¦x, shift»", "«¦check(x)\n»return g(x, «offset=offset¦shift=shift»)"],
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
