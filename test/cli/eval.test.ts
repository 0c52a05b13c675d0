import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { startOllama } from "../support/counting-ollama.js";
import { codegloss, codeglossJson } from "../support/in-process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const VERBS = ["load", "plot", "merge", "scale"];
const NOUNS = ["wells", "plates", "doses", "sites", "birds", "soils", "days", "trees"];
const WITHOUT_SEMANTIC = ["--strategies", "zero-shot,random,token,entity,blend"];

function documentedRepository() {
  const repository = temporaryRepository();
  const functions = VERBS.flatMap((verb) =>
    NOUNS.map(
      (noun) => `def ${verb}_${noun}(x):\n    """${verb} ${verb}able ${noun}."""\n    return ${verb}(x.${noun})\n`,
    ),
  );
  repository.commit({ "lab.py": functions.join("\n") });
  return repository.dir;
}

function dataFile(text, bytes = Buffer.byteLength(text)) {
  const path = join(temporaryFolder(), "rows.jsonl");
  writeFileSync(path, text);
  truncateSync(path, bytes);
  return path;
}

test("with no model it scores retrieval, and recommends a setting", async () => {
  const dir = documentedRepository();
  const report = await codeglossJson(["eval", ...WITHOUT_SEMANTIC], dir);
  expect(report).toMatchObject({ version: 1, items: 32, written: 0, baseline: "random", generation: [], warnings: [] });
  expect(report.retrieval.find(({ strategy }) => strategy === "entity").gain.low).toBeGreaterThan(0);
  expect((await codegloss(["eval", ...WITHOUT_SEMANTIC], dir)).stdout).toMatch(/Recommended: `?shots.strategy: \w+/);
});

test("a model never sees the description that it writes, and a second run asks nothing", async () => {
  const [dir, ollama] = [documentedRepository(), await startOllama()];
  ollama.answer = "load loadable wells.";
  const args = ["eval", "--strategies", "random,blend", "--limit", "6", "--cache-dir", temporaryFolder()];
  const variables = { OLLAMA_HOST: ollama.host, CODEGLOSS_MODEL: "ollama:test" };
  const report = await codeglossJson(args, dir, variables);
  expect(report.generation).toMatchObject([
    { model: "ollama:test", strategy: "random", gains: null },
    { strategy: "blend", gains: { rougeL: { mean: 0 } }, answerTokens: expect.any(Number) },
  ]);
  expect(report.warnings).toEqual([expect.stringMatching(/only 6 items/)]);
  const described = ollama.chats.filter((chat) => !chat.includes("numbered notes"));
  expect(described).toHaveLength(12);
  for (const chat of described) {
    const [, verb, noun] = JSON.parse(chat)
      .messages.at(-1)
      .content.match(/def (\w+)_(\w+)/);
    expect(chat).not.toContain(`${verb}able ${noun}`);
  }
  const { length: asked } = ollama.chats;
  expect(await codeglossJson(args, dir, variables)).toEqual(report);
  expect(ollama.chats).toHaveLength(asked);
});

test("a model that is down, or an embedder that is missing, costs only its own rows", async () => {
  const ollama = await startOllama();
  ollama.stop();
  const variables = { OLLAMA_HOST: ollama.host, CODEGLOSS_MODEL: "ollama:test", HF_HUB_OFFLINE: "1" };
  const { code, stdout } = await codegloss(["eval", "--format", "json"], documentedRepository(), variables);
  const { retrieval, warnings } = JSON.parse(stdout);
  expect([code, retrieval.length]).toEqual([1, 4]);
  expect(warnings).toEqual([expect.stringMatching(/^No semantic: /), expect.stringMatching(/ollama serve/)]);
});

test("a data set needs no repository, and is read however it was saved", async () => {
  const rows = NOUNS.map((noun) => JSON.stringify({ code: `mean(${noun}`, comment: `Größe of ${noun}` }));
  const scored = (text) =>
    codeglossJson(["eval", "--data", dataFile(text), "--language", "r", ...WITHOUT_SEMANTIC], temporaryFolder());
  const clean = await scored(rows.join("\n"));
  expect(clean.items).toBe(8);
  expect(await scored(`\ufeff${rows.join("\r\n")}\r\n\r\n`)).toEqual(clean);
});

test.each([
  [["--data", () => dataFile('{"code": "a", "comment": "b"}\n{"code": "a"}')], /rows.jsonl, line 2, is not a JSON/],
  [["--data", () => dataFile("\n")], /has no rows/],
  [["--data", "absent.jsonl"], /cannot be read/],
  [["--data", () => dataFile("", 200e6)], /larger than the limit of 100 MB/],
  [["--pool", "shots.jsonl"], /Give --data too/],
  [["--strategies", "best"], /zero-shot/],
  [[], /too little documented code/],
])("bad input %# names its cause", async (args: any[], message) => {
  const given = args.map((arg) => (typeof arg === "function" ? arg() : arg));
  const { code, stderr } = await codegloss(["eval", ...given], temporaryFolder());
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("it counts a model's claims about the functions that recent commits modified", async () => {
  const repository = temporaryRepository();
  for (const least of [18, 21])
    repository.commit({ "a.py": `def adults(d, least=${least}):\n    return d[d.age >= least]\n` });
  repository.commit({ "lab.py": readFileSync(join(documentedRepository(), "lab.py")) });
  const ollama = await startOllama();
  ollama.answer = "`least` now defaults to `21`. It is much faster. `least` now defaults to `18` instead of `21`.";
  const args = ["eval", "--strategies", "random", "--limit", "2", "--model", "ollama:test"];
  const { claims } = await codeglossJson(args, repository.dir, { OLLAMA_HOST: ollama.host });
  expect(claims).toEqual([{ model: "ollama:test", asked: 1, explained: 1, backed: 1, unbacked: 1, contradicted: 1 }]);
});
