import type { ExampleSettings } from "../settings.js";
import { bubblewrap } from "./bubblewrap.js";
import { type Launcher, unconfined } from "./launcher.js";

/** Never falls back: without a sandbox that starts, only the operator's flag runs code. */
export async function launcherFor({ unsandboxed, env }: ExampleSettings): Promise<Launcher> {
  return unsandboxed ? unconfined : bubblewrap(env);
}
