import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { fixture, open, serveHub, settingsFor } from "../models/support.js";
import { COMMAND, codegloss, environmentWith } from "../support/cli.js";
import { startOllama } from "../support/counting-ollama.js";
import { def } from "../support/docs.js";
import { PYTHON, testIn } from "../support/examples.js";
import { testIf } from "../support/needs.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

function start(args, cwd, variables = {}) {
  const child = spawn(COMMAND[0], [COMMAND[1], ...args], { cwd, env: environmentWith(variables) });
  const ended = once(child, "exit");
  return { child, ended, stop: async (signal) => child.kill(signal) && (await ended)[1] };
}

async function until(isSo) {
  while (!isSo()) await sleep(50);
}

function uncommitted(files) {
  const repository = temporaryRepository();
  repository.commit({});
  repository.write(files);
  return repository.dir;
}

/** Undefined once the process has ended. */
function statusOf(pid) {
  try {
    const [, name, state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8").match(/\((.*)\) (\w) (\d+)/s);
    return state === "Z" ? undefined : { pid: Number(pid), name, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

function descendantsOf(pid, all = readdirSync("/proc").flatMap((name) => statusOf(name) ?? [])) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

const SLEEPER = {
  "lab.py": 'import os\n\n\ndef nap():\n    """>>> nap()"""\n    return os.system("setsid sleep 600")\n',
};

for (const [signal, ...flags] of [
  ["SIGINT"],
  ["SIGTERM", "--unsandboxed"],
  ["SIGKILL"],
  ["SIGKILL", "--unsandboxed"],
]) {
  testIn("Python")(`${[signal, ...flags].join(" ")} during an example leaves no process and no tree`, async () => {
    const TMPDIR = temporaryFolder();
    const run = start(["review", "--examples", "--python", PYTHON, ...flags], uncommitted(SLEEPER), { TMPDIR });
    await until(() => descendantsOf(run.child.pid).some(({ name }) => name === "sleep"));
    const started = descendantsOf(run.child.pid);
    expect(await run.stop(signal)).toBe(signal);
    await until(() => !started.some(({ pid }) => statusOf(pid)));
    if (signal === "SIGKILL") {
      expect(readdirSync(TMPDIR)).toHaveLength(1);
      await codegloss(["doctor", "--examples", "--python", PYTHON], uncommitted(SLEEPER), { TMPDIR });
    }
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
}

testIf(existsSync("/proc/self"), "Linux")("SIGKILL during a fetch leaves no git behind", async () => {
  const origin = temporaryRepository();
  for (const code of ["x <- 1", "x <- 2"]) origin.commit({ "a.R": code });
  origin.git("config", "uploadpack.allowFilter", "true");
  const dir = temporaryFolder();
  origin.git("clone", "--quiet", "--filter=blob:none", `file://${origin.dir}`, dir);
  origin.git("-C", dir, "config", "remote.origin.uploadpack", "sleep 600 #");
  const run = start(["review", "--base", "HEAD~1"], dir);
  await until(() => descendantsOf(run.child.pid).some(({ name }) => name === "sleep"));
  const started = descendantsOf(run.child.pid);
  expect(await run.stop("SIGKILL")).toBe("SIGKILL");
  await until(() => !started.some(({ pid }) => statusOf(pid)));
});

test.each(["SIGTERM", "SIGKILL"])("%s during a download leaves nothing for anyone to clear away", async (signal) => {
  let stalled = false;
  const hub = await serveHub(fixture("tiny-llama"), (file, _, response, bytes) => {
    if (stalled || file !== "model.safetensors") return false;
    stalled = true;
    response.write(bytes.subarray(0, 30_000));
    return true;
  });
  const cache = temporaryFolder();
  const args = ["explain", "m.py", "--model", "embedded:acme/tiny", "--cache-dir", cache];
  const run = start(args, uncommitted({ "m.py": def("f(a)") }), { HF_ENDPOINT: hub.url });
  await until(() => stalled);
  expect(await run.stop(signal)).toBe(signal);

  const models = join(cache, "models/v1");
  const left = () =>
    readdirSync(models, { recursive: true, encoding: "utf8" }).filter((path) => /\.lock|\.codegloss/.test(path));
  expect(left().length > 0).toBe(signal === "SIGKILL");
  // In place of waiting for it to lapse.
  if (signal === "SIGKILL") utimesSync(join(models, "acme--tiny.lock"), 0, 0);
  await open("embedded:acme/tiny", await settingsFor({ HF_ENDPOINT: hub.url }, cache));
  expect(left()).toEqual([]);
});

test("docs --write that is killed has changed no file, and the next run asks only what is left", async () => {
  const ollama = Object.assign(await startOllama(), { hangsAt: 3 });
  const files = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.py`, def(`${name}()`, null, "print(1)")]));
  const dir = uncommitted(files);
  const read = () => Object.keys(files).map((path) => readFileSync(join(dir, path), "utf8"));
  const args = ["docs", "--write", "--prose", "free", "--model", "ollama:test", "--cache-dir", temporaryFolder()];
  const run = start(args, dir, { OLLAMA_HOST: ollama.host });
  await until(() => ollama.chats.length === 3);
  await run.stop("SIGKILL");
  expect(read()).toEqual(Object.values(files));

  expect((await codegloss(args, dir, { OLLAMA_HOST: ollama.host })).code).toBe(0);
  expect(ollama.chats.slice(3)).toEqual([ollama.chats[2]]);
  expect(read()).toEqual(Array(3).fill(expect.stringContaining(ollama.answer)));
});

test("a reader that closes the pipe changes neither the exit status nor standard error", async () => {
  const { child, ended } = start(["docs", "--check"], uncommitted({ "m.py": def("f(a)") }));
  child.stdout.destroy();
  expect([await text(child.stderr), (await ended)[0]]).toEqual([expect.not.stringMatching(/EPIPE|codegloss/), 1]);
});
