import { bubblewrap } from "./bubblewrap.js";
import { type Launcher, unconfined } from "./launcher.js";
import type { SandboxSettings } from "./settings.js";

/** Never falls back: without a sandbox that starts, only the operator's flag runs code. */
export async function launcherFor({ unsandboxed, env }: SandboxSettings): Promise<Launcher> {
  return unsandboxed ? unconfined : bubblewrap(env);
}
