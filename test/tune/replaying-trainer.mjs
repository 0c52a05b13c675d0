#!/usr/bin/env node
// Stands between `tune` and the real trainer. A step that has finished once is replayed, since each start of PyTorch
// takes seconds. With KILL_AT, the trainer is killed at that step of its training.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const { REAL_TRAINER, RECORDINGS, KILL_AT } = process.env;
const [job] = await once(createInterface(process.stdin), "line");
const { out } = JSON.parse(job);
const [said, wrote] = ["json", "gguf"].map((extension) => join(RECORDINGS, `${process.argv[3]}.${extension}`));

if (existsSync(said)) {
  if (out) copyFileSync(wrote, out);
} else {
  const child = spawn(REAL_TRAINER, process.argv.slice(2), { stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.write(`${job}\n`);
  let last = "";
  createInterface(child.stdout).on("line", (line) => {
    last = line;
    if (line.startsWith(`{"task": "Training", "done": ${KILL_AT},`)) child.kill("SIGKILL");
  });
  const [status, signal] = await once(child, "close");
  if (signal) process.kill(process.pid, signal);
  if (status !== 0) {
    console.log(last);
    process.exit(status);
  }
  if (out) copyFileSync(out, wrote);
  writeFileSync(said, last);
}
console.log(readFileSync(said, "utf8"));
process.exit(0);
