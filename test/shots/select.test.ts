import { expect, test } from "@jest/globals";
import { reviewOf, scriptedModel } from "../support/changes.js";

const documented = (name, body) => `def ${name}(path):\n    """What ${name} is for."""\n    return ${body}\n`;
const POOL = {
  "pool.py": `import os, json\n${documented("same_call", "os.mkdir(path)")}${documented("same_library", "os.listdir(path)")}${documented("same_words", "path + 1")}${documented("unrelated", "json.dumps(0)")}def bare(path):\n    return os.mkdir(path)\n`,
};

async function shotsFor(body, { pool = POOL, ...options }: any = {}) {
  const query = (text) => ({ "q.py": `import os\n${documented("query", text)}` });
  const { changes } = await reviewOf({ ...pool, ...query("None") }, query(body), options);
  return changes[0].shots;
}

const using = (strategy, settings = {}) => ({ config: { shots: { strategy, ...settings } } });
const namesOf = (shots) => shots.map(({ name }) => name);

test("`entity` ranks by shared entities and then by tokens, the best one last, and says what they share", async () => {
  expect(
    (await shotsFor("os.mkdir(path + 1)", using("entity"))).map(({ name, score, shared }) => [name, score, shared]),
  ).toEqual([
    ["unrelated", 0.143, ["path"]],
    ["same_words", 0.5, ["path", "1"]],
    ["same_library", 1, ["os"]],
    ["same_call", 2, ["mkdir", "os"]],
  ]);
});

test("the weights are the user's to set", async () => {
  const options = using("entity", { k: 1, weights: { function: 0, library: 0, value: 3 } });
  expect(await shotsFor("os.mkdir(path + 1)", options)).toMatchObject([
    { name: "same_words", score: 3, shared: ["1"] },
  ]);
});

test.each(["token", "entity"])("`%s` ranks by tokens where no entity is shared", async (strategy) => {
  expect((await shotsFor("path - 1", using(strategy))).at(-1)).toMatchObject({
    name: "same_words",
    shared: expect.arrayContaining(["path", "1"]),
  });
});

test("`zero-shot` gives none, and `random` the same ones for the same code", async () => {
  expect(await shotsFor("path - 1", using("zero-shot"))).toEqual([]);
  const drawn = await shotsFor("path - 1", using("random", { k: 3 }));
  expect(drawn).toMatchObject(Array(3).fill({ score: 0, shared: [] }));
  expect(await shotsFor("path - 1", using("random", { k: 3 }))).toEqual(drawn);
});

test("the blend counts a rare call for more than a common one, and a word of the name for more still", async () => {
  const common = Array.from({ length: 6 }, (_, i) => documented(`f${i}`, `common(path) + ${i}`)).join("");
  const pool = { "pool.py": common + documented("other", "rare(path) + 9") + documented("run_query", "path[7]") };
  expect(namesOf(await shotsFor("common(rare(path))", { pool })).slice(-2)).toEqual(["other", "run_query"]);
});

test("`semantic` without its model costs the shots, and says so", async () => {
  const files = (body) => ({ ...POOL, "q.py": documented("query", body) });
  const { changes, warnings } = await reviewOf(files("1"), files("2"), using("semantic"));
  expect([changes[0].shots, warnings]).toEqual([[], [expect.stringMatching(/^No shots: /)]]);
});

test("in a large repository, shots come from the files whose words are nearest", async () => {
  const padding = `# ${"-".repeat(600_000)}\n`;
  const pool = {
    "large_a.py": padding + documented("in_large", "winnow(path)"),
    "large_b.py": padding,
    "near.py": documented("in_near", "winnow(path, 2)"),
  };
  expect(namesOf(await shotsFor("winnow(path) + 1", { pool }))).toEqual(["in_near"]);
});

test("there are ten at most, of which an edit is shown three, or as many of the best as are asked for and fit", async () => {
  const pool = { "pool.py": Array.from({ length: 14 }, (_, i) => documented(`f${i}`, `g(path, ${i})`)).join("") };
  async function shown(shots, context?) {
    const model = scriptedModel(["It now calls `g`."], context);
    const ranked = await shotsFor("g(path, 3) + 1", { pool, model, config: { shots } });
    return [namesOf(ranked), JSON.stringify(model.prompts[0]).match(/(?<=What )\w+(?= is for)/g) ?? []];
  }
  const [ranked, byDefault] = await shown({});
  expect([ranked.length, byDefault]).toEqual([10, ranked.slice(-3)]);
  expect((await shown({ forEdits: 0 }))[1]).toEqual([]);
  const [, few] = await shown({ forEdits: 10 }, 1400);
  expect(few.length).toBeGreaterThan(0);
  expect(few.length).toBeLessThan(10);
  expect(few).toEqual(ranked.slice(-few.length));
});

test("new code is shown its shots", async () => {
  const model = scriptedModel(["Makes a folder."]);
  const added = "import os\ndef make(path):\n    if path:\n        os.mkdir(path)\n    print(path)\n    return path\n";
  await reviewOf(POOL, { "q.py": added }, { model });
  expect(model.prompts[0].at(-1).content).toContain("What same_call is for");
});

test("a unit is never its own shot, even renamed and moved, and its documentation stays out of the prompt", async () => {
  const model = scriptedModel(["It now sorts the names."]);
  const body = "sorted(name for name in os.listdir(path) if name)";
  const { changes } = await reviewOf(
    { ...POOL, "old.py": documented("names", body) },
    { "old.py": null, "new.py": documented("names", `${body}[1:]`) },
    { model, config: { shots: { forEdits: 10 } } },
  );
  expect(changes[0].shots.map((shot) => shot.name)).not.toContain("names");
  expect(JSON.stringify(model.prompts)).not.toContain("What names is for");
});

test("a commented block is a shot for another block, and not for itself", async () => {
  const script = (x) => `# Fit the first model\na <- lm(y ~ ${x}, d)\n\n# Fit the second model\nb <- lm(z ~ x, d)\n`;
  const { changes } = await reviewOf({ "a.R": script("x") }, { "a.R": script("w") });
  expect(changes[0].shots).toMatchObject([{ name: "b", startLine: 5, shared: ["lm", "regression", "d"] }]);
});

test("shots come from the merge base, never from tests, vendored code or another language", async () => {
  const others = {
    "tests/test_a.py": POOL["pool.py"],
    "vendor/a.py": POOL["pool.py"],
    "a.R": "#' Makes a new folder.\nf <- function(path) mkdir(path)",
  };
  const { changes } = await reviewOf(
    { ...others, "q.py": "def q(p): pass" },
    { ...POOL, "q.py": "import os\ndef q(p): os.makedirs(p)" },
  );
  const { shots } = changes.find((change) => change.name === "q");
  expect(shots.map((shot) => shot.starter)).toEqual(Array(10).fill(true));
  expect(shots.at(-1).name).toBe("save_settings");
});
