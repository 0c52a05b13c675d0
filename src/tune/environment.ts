import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { packagePath } from "../package-files.js";
import type { Progress } from "../progress.js";
import { onPath } from "../sandbox/interpreter.js";
import { tethered } from "../tether.js";
import { digest, shorten } from "../text.js";
import { assertDisk } from "./room.js";

/** PyTorch with its CUDA libraries, and their download. */
const INSTALL_BYTES = 10e9;
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 10))";

/** The interpreter of an environment with the training packages. It is made in `root` when first needed. */
export async function trainingPython(root: string, env: NodeJS.ProcessEnv, progress?: Progress): Promise<string> {
  const requirements = packagePath("training", "tuning", "requirements.txt");
  const folder = join(root, `python-${digest(await readFile(requirements, "utf8")).slice(0, 8)}`);
  const [python, finished] = [join(folder, "bin", "python"), join(folder, "finished")];
  if (existsSync(finished) && existsSync(python)) return python;

  const system = await onPath(["python3", "python"], env);
  const otherwise = "or name an environment that has the training packages with --trainer";
  if (!system) throw new Error(`Tuning needs Python, and there is none on the PATH. Install it, ${otherwise}.`);
  await mkdir(root, { recursive: true });
  await assertDisk(root, INSTALL_BYTES, "Installing PyTorch");

  // Not in the repository, whose files `-m` would prefer to the real modules.
  async function run(program: string, args: string[], failure: string): Promise<void> {
    const complaint = await new Promise<string | null>((resolve) =>
      tethered((variables) =>
        execFile(program, args, { cwd: root, env: { ...env, ...variables } }, (error, _, stderr) =>
          resolve(error && stderr),
        ),
      ),
    );
    if (complaint === null) return;
    const cause = shorten(complaint.trim().split("\n").at(-1) ?? "", 300);
    throw new Error(`${failure}, ${otherwise}.${cause && ` It said: ${cause}`}`);
  }
  const release = await lock(folder, { realpath: false, onCompromised: () => {} }).catch(() => {
    throw new Error("Another run is installing the training packages. Try again when it has done so.");
  });
  const task = "Installing the training packages, once";
  try {
    progress?.({ task, done: 0, total: 1 });
    await run(system, ["-c", IS_RECENT], "Tuning needs Python 3.10 or newer. Put one first on the PATH");
    await run(system, ["-m", "venv", "--clear", folder], "Python cannot make a virtualenv. Install python3-venv");
    const install = [
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-cache-dir",
      "--no-compile",
      "--requirement",
      requirements,
    ];
    await run(python, install, "The training packages did not install. Check pip's access to its index");
    await writeFile(finished, "");
    return python;
  } finally {
    progress?.({ task, done: 1, total: 1 });
    await release().catch(() => {});
  }
}
