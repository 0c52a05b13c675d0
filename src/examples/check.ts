import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { scratchFolder } from "../disk/scratch.js";
import { messageOf } from "../errors.js";
import type { Snapshot } from "../git/snapshot.js";
import { languages } from "../languages/index.js";
import type { Language } from "../languages/language.js";
import type { Check } from "../models/check.js";
import { launcherFor } from "../sandbox/index.js";
import { interpreterFor } from "../sandbox/interpreter.js";
import type { Launcher } from "../sandbox/launcher.js";
import { CannotRun, SANDBOX_LIMITS } from "../sandbox/limits.js";
import { openSession } from "../sandbox/session.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { code, list } from "../text.js";

/** With examples off, only the sandbox is tried, and its absence is no fault. */
export async function checkExamples(
  settings: SandboxSettings,
  enabled: boolean,
  snapshot?: Snapshot,
): Promise<Check[]> {
  const launcher = await launcherFor(settings).catch(messageOf);
  if (!enabled) {
    if (typeof launcher === "string") return [{ ok: false, optional: true, text: `Examples are off. ${launcher}` }];
    return [{ ok: true, text: "Examples are off. Check their set-up with --examples." }];
  }
  if (typeof launcher === "string") return [{ ok: false, text: launcher }];
  const checks = [{ ok: true, text: settings.unsandboxed ? "Examples run with no sandbox." : "The sandbox starts." }];
  const paths = [...(snapshot?.entries.keys() ?? [])];
  const used = languages.filter(({ extension }) => paths.some((path) => extension.test(path)));
  for (const language of used.length > 0 ? used : languages) {
    checks.push(
      await checkInterpreter(language, launcher, settings, snapshot ? [snapshot] : []).then(
        (text) => ({ ok: true, text }),
        (error) => ({ ok: false, text: messageOf(error) }),
      ),
    );
  }
  return checks;
}

/** Starts the language's interpreter as a review would, with no project, and says what it found. */
async function checkInterpreter(
  language: Language,
  launcher: Launcher,
  settings: SandboxSettings,
  commits: Snapshot[],
): Promise<string> {
  const { runtime } = language.examples;
  const interpreter = await interpreterFor(language, settings, commits);
  const folder = scratchFolder();
  const tree = join(folder.path, "head");
  const job = runtime.job([], new Set(), []);
  const session = openSession({ language, launcher, interpreter, tree, job, purpose: "examples" });
  try {
    await mkdir(tree);
    const lacking: string[] = [];
    for (const { name, call, use } of runtime.helpers) {
      const seconds = SANDBOX_LIMITS.loadSeconds;
      const reply = await session.ask({ load: [], imports: [], setup: "", call, inputs: [], isolated: false, seconds });
      if (reply.stopped)
        throw new CannotRun(`${language.title} stopped as it loaded ${code(name)}. Install that again.`);
      if (reply.error) lacking.push(`${code(name)} ${use}`);
    }
    const advice = lacking.length > 0 ? ` Install ${list(lacking)}.` : "";
    return `${language.title} ${interpreter.version} (${interpreter.program}) runs examples.${advice}`;
  } finally {
    await session.close();
    folder.remove();
  }
}
