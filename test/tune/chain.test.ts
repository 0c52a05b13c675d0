import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@jest/globals";
import { connectOllama } from "../../src/models/ollama/server.js";
import { packagePath } from "../../src/package-files.js";
import { readsAlike, register, remove } from "../../src/tune/registry.js";
import { trainerFor } from "../../src/tune/trainer.js";
import { copyOf, fixture, open, readJson, serve, settingsFor } from "../models/support.js";
import { codegloss, codeglossJson } from "../support/cli.js";
import { PYTHON, testIn } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";
import { repositoryWith, scales } from "./support.js";

const { CODEGLOSS_TEST_PYTHON, CODEGLOSS_TEST_OLLAMA_HOST: host, CODEGLOSS_TEST_MODEL_DIR: folder } = process.env;
const test = testIn(
  "Python",
  CODEGLOSS_TEST_PYTHON && host && folder,
  "the training packages, Ollama and a real model",
);
const MINUTES = 60_000;
// Threads that wait on each other crawl when other tests hold the cores.
const ONE_THREAD = { OMP_NUM_THREADS: "1", CUDA_VISIBLE_DEVICES: "", HF_HUB_OFFLINE: "1" };

/** The real Ollama, told to use one thread. */
async function unhurriedOllama() {
  const { url } = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const asked = request.url === "/api/chat" && JSON.parse(body.toString());
    const sent = asked ? JSON.stringify({ ...asked, options: { ...asked.options, num_thread: 1 } }) : body;
    const answer = await fetch(`http://${host}${request.url}`, {
      method: request.method,
      body: sent.length > 0 ? sent : undefined,
    });
    response.writeHead(answer.status).end(await answer.text());
  });
  return url;
}

/** With room for a prompt, and a merge, without which llama.cpp loads no tokenizer. */
function tinyBase() {
  const base = copyOf("tiny-qwen2", { max_position_embeddings: 2048 });
  const tokenizer = readJson(base, "tokenizer.json");
  for (const { content, id } of tokenizer.added_tokens) tokenizer.model.vocab[content] = id;
  Object.assign(tokenizer.model, { vocab: { ...tokenizer.model.vocab, ĠĠ: 260 }, merges: [["Ġ", "Ġ"]] });
  writeFileSync(join(base, "tokenizer.json"), JSON.stringify(tokenizer));
  return base;
}

test(
  "a run that is killed goes on, and only a finished model that is no worse takes the name",
  async () => {
    const { dir, head, commit } = repositoryWith(scales(20));
    const name = `tuned-${randomUUID()}`;
    const trainer = packagePath("test/tune/replaying-trainer.mjs");
    const env = {
      ...ONE_THREAD,
      OLLAMA_HOST: await unhurriedOllama(),
      REAL_TRAINER: PYTHON,
      RECORDINGS: temporaryFolder(),
    };
    const flags = ["--base", tinyBase(), "--name", name, "--trainer", trainer, "--python", PYTHON];
    const tune = ["tune", ...flags, "--cache-dir", temporaryFolder()];
    const server = connectOllama(await settingsFor({ OLLAMA_HOST: host }));

    const killed = await codegloss(tune, dir, { ...env, KILL_AT: "2" });
    expect(killed).toMatchObject({ code: 1, stderr: expect.stringMatching(/it was killed.*Run the same command/) });
    await expect(server.find(name)).rejects.toThrow("has no model");

    const report = await codeglossJson(tune, dir, env);
    expect(report).toMatchObject({ outcome: "tuned", commit: head, model: `ollama:${name}`, warnings: [] });
    // A model with random weights learns, but not enough to write a call.
    expect(report).toMatchObject({ recommended: false, scores: { functions: 4, tuned: { working: 0 } } });
    expect(report.training.resumedAt).toBeGreaterThan(0);
    expect(report.training.losses[1]).toBeLessThan(report.training.losses[0]);
    const { digest } = await server.find(name);

    expect(await codeglossJson([...tune, "--if-drifted"], dir, env)).toMatchObject({ outcome: "current", drift: 0 });
    commit(scales(20, 2));
    const { stdout } = await codegloss([...tune, "--if-drifted"], dir, env);
    expect(stdout.replace(/\s+/g, " ")).toContain(`use \`ollama:${name}:candidate\`. \`ollama:${name}\` is as it was.`);
    expect(await server.find(name)).toMatchObject({ digest });
    for (const model of [name, `${name}:candidate`]) await remove(server, model);
    await server.close();
  },
  5 * MINUTES,
);

test(
  "a real model still answers once it is converted and registered",
  async () => {
    const trainer = trainerFor({ python: PYTHON, base: folder, env: { ...process.env, ...ONE_THREAD } });
    const [name, out] = [`converted-${randomUUID()}`, join(temporaryFolder(), "model.gguf")];
    const settings = await settingsFor({ OLLAMA_HOST: await unhurriedOllama(), CODEGLOSS_CONTEXT: "512" });
    const server = connectOllama(settings);
    const base = await trainer.check();
    await trainer.convert({ out, metadata: {} });
    await register(server, name, out, base);

    expect(await readsAlike(server, name, base)).toBe(true);
    const question = [
      { role: "system" as const, content: "Be brief." },
      { role: "user" as const, content: "What is the capital of France?" },
    ];
    const model = await open(`ollama:${name}`, settings);
    expect(await model.answer(question, 40)).toEqual({ text: "The capital of France is Paris.", cutOff: false });
    await remove(server, name);
    await server.close();
  },
  5 * MINUTES,
);

test("a base that could not be converted is refused before its weights are read", async () => {
  const trainer = trainerFor({ python: PYTHON, base: fixture("tiny-llama"), env: { ...process.env, ...ONE_THREAD } });
  await expect(trainer.check()).rejects.toThrow(/scales its positions.*Choose another --base/);
});
