import { posix } from "node:path";
import { messageOf } from "../errors.js";
import type { Unit } from "../languages/language.js";
import { freeNamesIn } from "../languages/lines.js";
import { assignedName, nodesOf, type Syntax } from "../languages/syntax.js";
import { CannotRun } from "../sandbox/limits.js";
import type { Reply } from "../sandbox/protocol.js";
import type { Tree } from "../sandbox/tree.js";
import { without } from "../sets.js";
import { code, list } from "../text.js";
import { parseSnippet } from "./candidates/snippet.js";

// Data stays out of the sandbox until the repository's config names it. A call that lacked some shows nothing of the code.

export const NO_FILE = /cannot open|no such file|does not exist|not found|no lines available|FileNotFoundError/i;
const NO_OBJECT = /object '([^']+)' not found|data set .([\w.]+). not found|'([^']+)' is not an exported object/;
const MOST_PATHS = 3;

function datasetOf(path: string): string {
  return posix.basename(path).replace(/\.\w+(\.(gz|bz2|xz))?$/, "");
}

/** The package's data that may hold the object which a message misses. */
function dataBehind(message: string, { packageData }: Tree): string[] {
  const name = NO_OBJECT.exec(message)?.slice(1).find(Boolean);
  const own = packageData.filter((path) => datasetOf(path) === name);
  // `sysdata.rda` holds many objects, and `.RData` files often do.
  return own.length > 0 || !name ? own : packageData.filter((path) => /sysdata\.rda$|\.rdata$/i.test(path));
}

/** The variables that a function, or a call of it, reads and does not set. */
export async function namesTakenBy(unit: Unit, call: string): Promise<string[]> {
  const taken = (roots: Syntax[]): string[] => {
    const nodes = roots.flatMap((root) => nodesOf(root));
    const own = nodes.flatMap(
      (node) => assignedName(node) ?? (node.type === "call" ? (node.children[0]?.value ?? []) : []),
    );
    return without(roots.flatMap(freeNamesIn), own);
  };
  return [...taken([unit.syntax]), ...taken((await parseSnippet(unit.file.language, call))?.statements ?? [])];
}

/** `names` are those that the call and its function take from outside, and `text` is their code. */
export function neededData(reply: Reply, { names, text }: { names: string[]; text: string }, tree: Tree): string[] {
  // With the data away, such a name may fall through to a dataset of R's own, with no error.
  const used = tree.packageData.filter((path) => names.includes(datasetOf(path)));
  const said = [reply.error ?? "", ...reply.warnings].join("\n");
  if (used.length > 0 || !NO_FILE.test(said.replace("is not an exported object", "not found"))) return used;
  const behind = dataBehind(said, tree);
  if (behind.length > 0) return behind;
  const namedIn = (words: string): string[] => {
    const parts = new Set(words.split(/[\\/"'`‘’\n]/));
    const files = tree.leftOut.filter((path) => posix.basename(path).includes(".") && parts.has(posix.basename(path)));
    const exact = files.filter((path) => words.includes(path));
    return exact.length > 0 ? exact : files;
  };
  const files = namedIn(said);
  return files.length > 0 || NO_OBJECT.test(said) ? files : namedIn(text);
}

export function adviceOn(paths: string[]): string {
  const shown = paths.slice(0, MOST_PATHS);
  const line = `examples: { data: [${shown.map((path) => JSON.stringify(path)).join(", ")}] }`;
  return `${list(shown.map(code))}, which ${shown.length > 1 ? "are" : "is"} left out. If its values may be posted, add ${code(line)} to .codegloss.yml`;
}

/** For `catch`: where a package did not load for want of its data, the error says so. */
export function advising(tree: Tree): (error: unknown) => never {
  return (error) => {
    const paths = error instanceof CannotRun ? dataBehind(error.message, tree) : [];
    throw paths.length > 0 ? new CannotRun(`${messageOf(error)} It may need ${adviceOn(paths)}.`) : error;
  };
}
