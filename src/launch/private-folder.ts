import { mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";

const STICKY = 0o1000;

/**
 * Makes a folder for code that will be run, and returns its real path. There is none where another user could write to
 * it, or where a CI job could check a repository out over it.
 */
export function privateFolder(path: string, env: NodeJS.ProcessEnv): string | undefined {
  try {
    const checkouts = [env.GITHUB_WORKSPACE, env.CI_PROJECT_DIR].flatMap((dir) => dir || []);
    if (checkouts.some((dir) => holds(dir, path))) return undefined;
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const folder = realpathSync.native(path);
    if (checkouts.some((dir) => holds(realpathSync.native(dir), folder))) return undefined;
    return isPrivate(folder) ? folder : undefined;
  } catch {
    return undefined;
  }
}

function holds(outer: string, inner: string): boolean {
  const path = relative(outer, inner);
  return !isAbsolute(path) && path.split(sep)[0] !== "..";
}

/** Whoever may write to a folder above could swap this one. Windows has no modes, and keeps a profile private. */
function isPrivate(folder: string): boolean {
  const user = process.getuid?.();
  if (user === undefined) return true;
  const own = statSync(folder);
  if (own.uid !== user || own.mode & 0o077) return false;
  for (let path = folder; path !== dirname(path); path = dirname(path)) {
    const { uid, mode } = statSync(dirname(path));
    if ((uid !== user && uid !== 0) || (mode & 0o022 && !(mode & STICKY))) return false;
  }
  return true;
}
