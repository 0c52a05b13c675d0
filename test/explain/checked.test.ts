import { expect, test } from "@jest/globals";
import { renderMarkdown } from "../../src/render/markdown.js";
import { guided } from "../guide/support.js";
import { reviewOf, scriptedModel } from "../support/changes.js";
import { mended, roxygen } from "../support/docs.js";
import { versions } from "../support/examples.js";

const CHECKED = { prose: "checked" };
const BODY = '{\n  if (!is.data.frame(df)) stop("no table")\n  df[df$age >= least, ]\n}';
const adults = (signature, lines = ["Keep the adults", "@param df Rows.", "@param least The age of majority."]) =>
  roxygen(lines, `adults <- function(${signature}) ${BODY}`);
const EDITED = { "R/a.R": adults("df, least = «18¦21»") };

async function answered(answer, files = EDITED, config = {}) {
  const model = scriptedModel([answer, "none"]);
  const report = await reviewOf(...versions(files), { model, config: { ...CHECKED, ...config } });
  return { ...report.changes[0], page: renderMarkdown(report), model };
}

const LIES = [
  ["reversed", "`least` now defaults to `18` instead of `21`."],
  ["reversed", "It lowers the default of `least` from `18` to `21`."],
  ["reversed", "It now keeps rows where `df$age` is below `least`."],
  ["invented", "It now drops rows where `age` is missing."],
  ["invented", "The change makes `adults` faster on a large `df`."],
  ["negated", "`least` does not default to `21`."],
  ["old told as new", "It now stops with an error when `!is.data.frame(df)`."],
  ["a note that is not there", "[9]"],
];

test.each(LIES)("a lie is not shown, and the report says so: %s (%#)", async (_kind, lie) => {
  const { explanation, page } = await answered(lie);
  expect(explanation).toBeNull();
  expect(page).toContain("No explanation of `adults()`");
  expect(page).not.toContain(lie.slice(4, -1) || lie);
});

test.each(["", "Okay, let me look at this. The user"])(
  "%j, cut off, is not taken for an unbacked answer",
  async (text) => {
    expect(await answered({ text, cutOff: true })).toMatchObject({ withheld: "the model's answer was cut off" });
  },
);

test("of a sentence that is half true, that half stays", async () => {
  const { explanation } = await answered("`least` now defaults to `21`, so it keeps more rows.");
  expect(explanation).toMatchObject({ text: "`least` now defaults to `21`.", checked: true, adds: "" });
});

test.each([
  "It raises the default of `least` from `18` to `21`.",
  "The default value for `least` has changed from `18` to `21`.",
  "It raises an error when `!is.data.frame(df)`.",
])("a true claim stays in the model's words: %s", async (claim) => {
  expect((await answered(claim)).explanation.text).toBe(claim);
});

test("a reference is filled in with the authors' words", async () => {
  const { explanation, page } = await answered("[1] [2] It now returns nothing.");
  expect(explanation.text).toBe("Documented as “Keep the adults”. `least` is documented as “The age of majority”.");
  expect(page).toContain("is backed by the code or its documentation");
});

test("a model that used no note is asked to choose one", async () => {
  const model = scriptedModel(["It is nicer.", "[2]"]);
  const { changes } = await reviewOf(...versions(EDITED), { model, config: CHECKED });
  expect(changes[0].explanation.text).toBe("`least` is documented as “The age of majority”.");
});

test("documentation that the change makes false backs nothing", async () => {
  const files = { "R/a.R": adults("df, least = «18¦21»", ["Keep those of 18 or older"]) };
  expect(JSON.stringify((await answered("[1] [2] Keeps those of 18 or older.", files)).explanation)).not.toContain(
    "older",
  );
});

test("a shot lends its words for a parameter that it uses alike", async () => {
  const lender = roxygen(
    ["Count the adults in a table", "@param df Rows.", "@param least The age of majority."],
    "count <- function(df, least = 16) sum(df$age >= least)",
  );
  const files = { "R/a.R": `adults <- function(df, least = «18¦21») ${BODY}\n`, "R/b.R": lender };
  expect((await answered("[1] [2] [3]", files)).explanation.text).toContain(
    "`least` is documented in `count()` as “The age of majority”.",
  );
});

test("`prose: free` shows the model's words, marked as its own", async () => {
  const { page } = await answered("It makes `adults` stricter.", EDITED, { prose: "free" });
  expect(page).toMatch(/It makes `adults` stricter.*the model's own words/s);
});

test("what was settled under another `prose` is asked again", async () => {
  const settled = () => ({ explanation: { text: "It keeps children.", model: "earlier" }, withheld: null });
  const textUnder = async (prose) => {
    const options = { settled, model: scriptedModel(["[1]"]), config: { prose } };
    return (await reviewOf(...versions(EDITED), options)).changes[0].explanation.text;
  };
  expect([await textUnder("free"), await textUnder("checked")]).toEqual([
    "It keeps children.",
    "Documented as “Keep the adults”.",
  ]);
});

const PLAUSIBLE = ["Removes the rows of `df` whose age is at least `least`.", "The greatest age to keep."];
const UNDOCUMENTED = { "a.py": "def adults(df, least):\n    rows = df[df.age >= least]\n    return rows\n" };

test.each(PLAUSIBLE)("no lie is written into a file, and a parameter is told by its use: %s", async (lie) => {
  const files = { ...UNDOCUMENTED, "R/a.R": adults("df, least", ["Keep the adults", "@param df Rows."]) };
  const result = await mended(files, { model: scriptedModel([lie]), config: CHECKED });
  expect(Object.values(result.files).join()).not.toMatch(/Removes|greatest/);
  expect(result.files["R/a.R"]).toContain("@param least Used in `df[df$age >= least, ]`.");
});

test("an entry comes from a function that uses the parameter in the same way", async () => {
  const lender = roxygen(
    ["Count the adults in a table", "@param df Rows.", "@param least The age of majority."],
    "count <- function(df, least) sum(df$age >= least)",
  );
  const files = { "R/a.R": adults("df, least", ["Keep the adults", "@param df Rows."]), "R/b.R": lender };
  const result = await mended(files, { model: scriptedModel([PLAUSIBLE[1]]), config: CHECKED });
  expect(result.files["R/a.R"]).toContain("#' @param least The age of majority.");
});

test("no lie gets into the guide, and one written under `prose: free` leaves it", async () => {
  const { update, page } = guided(UNDOCUMENTED);
  await update({ model: scriptedModel([PLAUSIBLE[0]]), config: CHECKED });
  expect(page("a.py")).not.toContain("Removes");
  await update({ model: scriptedModel([PLAUSIBLE[0]]) });
  expect(page("a.py")).toContain("Removes");
  await update({ config: CHECKED });
  expect(page("a.py")).not.toContain("Removes");
});

test("a shot lends its comment only for a column that it makes", async () => {
  const files = {
    "R/a.R": "size <- function(d, ...) mean(d$bmi, «¦trim = 0.1, »...)\nheavy <- function(d) d$bmi > «25¦30»\n",
    "prepare.R":
      "# Weight over the square of height\nd$bmi <- d$kg / d$m^2\n\n# Print the mean for the log\nprint(mean(d$bmi, ...))\n",
  };
  const { changes } = await reviewOf(...versions(files), { model: scriptedModel(["[1] [2] [3]"]), config: CHECKED });
  const said = changes.map(({ explanation }) => explanation?.text).join();
  expect(said).toContain("`prepare.R` sets `d$bmi` under “Weight over the square of height”.");
  expect(said).not.toContain("for the log");
});
