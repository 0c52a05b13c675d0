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

test("shots are ranked by shared entities, the best one last, and say what they share", async () => {
  expect((await shotsFor("os.mkdir(path + 1)")).map(({ name, score, shared }) => [name, score, shared])).toEqual([
    ["unrelated", 0, []],
    ["same_words", 0, []],
    ["same_library", 1, ["os"]],
    ["same_call", 2, ["mkdir", "os"]],
  ]);
});

test("the weights are the user's to set", async () => {
  const config = { shots: { k: 1, weights: { function: 0, library: 0, value: 3 } } };
  expect(await shotsFor("os.mkdir(path + 1)", { config })).toMatchObject([
    { name: "same_words", score: 3, shared: ["1"] },
  ]);
});

test("tokens rank the shots where no entity is shared", async () => {
  expect((await shotsFor("path - 1")).at(-1)).toMatchObject({ name: "same_words", score: 1, shared: ["path", "1"] });
});

test("there are ten at most, and fewer when the context is small", async () => {
  const pool = { "pool.py": Array.from({ length: 14 }, (_, i) => documented(`f${i}`, `g(path, ${i})`)).join("") };
  const all = await shotsFor("g(path, 3) + 1", { pool, model: scriptedModel(["It now calls `g`."]) });
  const model = scriptedModel(["It now calls `g`."], 1100);
  const few = await shotsFor("g(path, 3) + 1", { pool, model });
  expect(all).toHaveLength(10);
  expect(few.length).toBeGreaterThan(0);
  expect(few.length).toBeLessThan(10);
  expect(few).toEqual(all.slice(-few.length));
  expect(JSON.stringify(model.prompts[0]).match(/What \w+ is for/g)).toEqual(
    few.map(({ name }) => `What ${name} is for`),
  );
});

test("a unit is never its own shot, even renamed and moved, and its documentation stays out of the prompt", async () => {
  const model = scriptedModel(["It now sorts the names."]);
  const body = "sorted(name for name in os.listdir(path) if name)";
  const { changes } = await reviewOf(
    { ...POOL, "old.py": documented("names", body) },
    { "old.py": null, "new.py": documented("names", `${body}[1:]`) },
    { model },
  );
  expect(changes[0].shots.map((shot) => shot.name)).not.toContain("names");
  expect(JSON.stringify(model.prompts)).not.toContain("What names is for");
});

test("a commented block is a shot for another block, and not for itself", async () => {
  const script = (x) => `# Fit the first model\na <- lm(y ~ ${x}, d)\n\n# Fit the second model\nb <- lm(z ~ x, d)\n`;
  const { changes } = await reviewOf({ "a.R": script("x") }, { "a.R": script("w") });
  expect(changes[0].shots).toMatchObject([{ name: "b", startLine: 5, shared: ["lm", "regression"] }]);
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
