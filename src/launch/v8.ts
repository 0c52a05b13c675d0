import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";

const WASM = "--wasm-tiering-budget=2000000000";
const WITH_MAGLEV = `${WASM} --invocation-count-for-maglev=4000 --invocation-count-for-turbofan=30000`;

/** By Node's major version. V8 complains of a flag that it does not know, so any other version keeps its defaults. */
const FLAGS: Record<number, string> = { 20: `${WASM} --interrupt-budget=1000000`, 22: WITH_MAGLEV, 24: WITH_MAGLEV };

/**
 * Has V8 wait longer before it optimises a function. By default a quarter of a small review's CPU time goes on machine
 * code, the parser's above all, that is ready only as the run ends. A long run still gets it.
 */
export function optimiseLater(): void {
  const flags = FLAGS[Number.parseInt(process.versions.node, 10)];
  if (!flags) return;
  // Node's own modules come compiled for the default flags, so those that every command needs are loaded first.
  const require = createRequire(process.execPath);
  for (const name of ["child_process", "crypto", "fs/promises", "tty"]) require(`node:${name}`);
  setFlagsFromString(flags);
}
