// Runs other people's code in a long-lived R or Python, which has no network and can write only in one folder.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const SECONDS = 12;
const MEMORY_BYTES = 4e9;

export function openWorker(language, scratch) {
  const script = fileURLToPath(new URL(language === "r" ? "worker.R" : "worker.py", import.meta.url));
  const command = language === "r" ? (process.env.RSCRIPT ?? "Rscript") : (process.env.PYTHON ?? "python3");
  const folder = join(scratch, "run");
  fs.mkdirSync(join(scratch, "home"), { recursive: true });
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" };
  const walls = [
    "--ro-bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--bind",
    scratch,
    scratch,
    "--unshare-all",
    "--die-with-parent",
  ];
  const child = spawn("bwrap", [...walls, "prlimit", `--as=${MEMORY_BYTES}`, command, script], {
    env: { ...env, HOME: join(scratch, "home"), TMPDIR: join(scratch, "home"), OMP_NUM_THREADS: "1", TZ: "UTC" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** `files` are texts by path. `written` has a digest of each other file that is there afterwards. */
  async function ask(task, files, job) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder);
    for (const [path, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
      fs.writeFileSync(join(folder, path), text);
    }
    child.stdin.write(`${JSON.stringify({ task, folder, seconds: SECONDS, ...job })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (!line.value.startsWith("ANSWER ")) continue;
      const digestOf = (path) =>
        createHash("sha256")
          .update(fs.readFileSync(join(folder, path)))
          .digest("hex");
      const isOutput = (path) =>
        !(path in files) && !path.endsWith(".pdf") && fs.lstatSync(join(folder, path)).isFile();
      const written = fs.readdirSync(folder, { recursive: true }).filter(isOutput).sort();
      return {
        ...JSON.parse(line.value.slice(7)),
        written: Object.fromEntries(written.map((path) => [path, digestOf(path)])),
      };
    }
    throw new Error(`The ${language} worker ended.`);
  }
  return { ask, close: () => child.kill() };
}
