import { describe, expect } from "@jest/globals";
import { openCache } from "../../src/cache/store.js";
import { ModelUnavailable } from "../../src/models/model.js";
import { open, settingsFor } from "../models/support.js";
import { scriptedModel } from "../support/changes.js";
import { examplesOf, testIn, versions } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";

// No rule makes up the nested list that these need, so the model is asked.
const PYTHON = {
  "lab/__init__.py": `class Plate:
    def __init__(self, name):
        self.name = name
        self.wells = []

    def fill(self, wells):
        self.wells = wells

    def rename(self, name):
        self.name = name

    def corner(self):
        return self.wells[0][0] * «2¦3»


def report(plate):
    return str(plate.corner())
`,
};
const R = { "plate.R": "corner <- function(plate) {\n  stopifnot(isSymmetric(plate))\n  max(plate) * «2¦3»\n}\n" };

describe.each([
  {
    language: "Python",
    files: PYTHON,
    name: "Plate.corner",
    good: 'import lab\nplate = Plate("a")\nplate.fill([[10]])\nassert plate.corner() == 7',
    bad: 'Plate("a", [[10]]).corner()',
    forbidden: 'plate = Plate("a")\nplate.fill([[len(open("x").name)]])\nplate.corner()',
  },
  {
    language: "R",
    files: R,
    name: "corner",
    good: "plate <- matrix(10)\nexpect_equal(corner(plate), 7)",
    bad: "corner(matrix(10), 2)",
    forbidden: 'corner(matrix(system("true")))',
  },
])("a model's examples in $language", ({ language, files, name, good, bad, forbidden }) => {
  const test = testIn(language);
  const fenced = (code) => `Here you are:\n\`\`\`\n${code}\n\`\`\`\nIt gives 7.`;
  const RESULT = { origin: "generated", before: "20", after: "30" };

  test("get their values from running, after one repair with the error, and are run again without the model", async () => {
    const cache = openCache({ root: temporaryFolder(), repository: "test" });
    const model = scriptedModel([fenced(bad), fenced(good)]);
    expect((await examplesOf(...versions(files), { model, cache })).unit(name).examples[0]).toMatchObject(RESULT);
    expect(model.prompts).toHaveLength(2);
    expect(model.prompts[1].at(-1).content).toMatch(/positional arguments|unused argument/);

    const pushed = Object.entries<string>(files).map(([path, text]) => [path, text.replace("¦3", "¦4")]);
    const next = await examplesOf(...versions(Object.fromEntries(pushed)), { model, cache });
    expect(next.unit(name).examples[0]).toMatchObject({ ...RESULT, after: "40" });
    expect(model.prompts).toHaveLength(2);
  });

  test("are not run if they reach for files or programs", async () => {
    const ran = [];
    const observe = (_, runs) => ran.push(...runs.map(({ candidate }) => candidate));
    const model = scriptedModel([fenced(forbidden)]);
    await examplesOf(...versions(files), { model, observe });
    expect(model.prompts).not.toEqual([]);
    expect(ran).not.toEqual([]);
    expect(JSON.stringify(ran)).not.toMatch(/open|system/);
  });
});

testIn("Python")("the prompt holds the constructor, what sets the fields that are read, and a caller", async () => {
  const model = scriptedModel(["No code."]);
  await examplesOf(...versions(PYTHON), { model });
  const { content } = model.prompts[0].at(-1);
  for (const part of ["def __init__", "def fill", "def report", "return self.wells[0][0] * 3"])
    expect(content).toContain(part);
  expect(content).not.toContain("self.name = name\n```");
});

testIn("Python")(
  "the model is not asked where a difference has shown, and its failure costs only its own calls",
  async () => {
    const model = scriptedModel([new ModelUnavailable("Ollama is down.")]);
    const { unit, warnings } = await examplesOf(
      ...versions({ ...PYTHON, "a.py": "def dose(n):\n    return n * «2¦3»\n" }),
      { model },
    );
    expect(model.prompts).toHaveLength(1);
    expect(warnings).toContain("The model wrote no more examples: Ollama is down.");
    expect(unit("dose").examples[0].differs).toBe(true);
  },
);

const host = process.env.CODEGLOSS_TEST_OLLAMA_HOST;

testIn(
  "Python",
  host,
  "CODEGLOSS_TEST_OLLAMA_HOST",
)("a real model's calls are run", async () => {
  const runs = [];
  await examplesOf(
    ...versions({
      "a.py": "def area(width, height):\n    return «width * height¦height * width»\n",
    }),
    {
      openModel: async () => open("ollama:smollm2-135m", await settingsFor({ OLLAMA_HOST: host }, temporaryFolder())),
      observe: (_, all) => runs.push(...all),
    },
  );
  expect(runs.filter(({ candidate, verdict }) => candidate.origin === "generated" && verdict === "same")).not.toEqual(
    [],
  );
});
