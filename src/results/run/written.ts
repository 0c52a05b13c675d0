import { createHash } from "node:crypto";
import { join, posix } from "node:path";
import { TABLE_LIMITS } from "../tables/table.js";
import { digestOf, filesUnder, readLeft, writeUnder } from "./copy.js";
import type { Ended, Place } from "./observe.js";
import type { Observation, ProbeRecord } from "./records.js";

// The files and the plots that a command left, as results.

const NO_RESULT = /(^|\/)(\.[^/]+|__pycache__|_targets|renv|[^/]+_cache|node_modules)(\/|$)|\.(pyc|aux|lock|o|so)$/i;

interface Source {
  file: string | null;
  from: string;
  site?: number;
}

function sourcesOf({ tree, folder, home, root, written }: Ended, records: ProbeRecord[]): Source[] {
  const notes = new Map(
    records.flatMap((record) => (record.kind === "path" ? [[posix.relative(root, record.path), record]] : [])),
  );
  const copies = filesUnder(folder, "tables");
  const all = new Set(written);
  const isOfLatex = (path: string): boolean => path.endsWith(".log") && all.has(path.replace(/log$/, "aux"));
  return [
    ...written.flatMap((file): Source | [] => {
      const { copy, holdsCode, site } = notes.get(file) ?? {};
      if (copies.has(`tables/${copy}`)) return { file, site, from: join(folder, `tables/${copy}`) };
      return NO_RESULT.test(file) || isOfLatex(file) || holdsCode ? [] : { file, site, from: join(tree, file) };
    }),
    ...[...filesUnder(home).keys()]
      .sort()
      .flatMap((path) => (NO_RESULT.test(path) ? [] : { file: `~/${path}`, from: join(home, path) })),
    ...[...filesUnder(folder, "figures").keys()].sort().map((path) => ({ file: null, from: join(folder, path) })),
  ];
}

/** What `R CMD BATCH` keeps, without the code that it echoes. */
function withoutEcho(path: string, content: Buffer): Buffer {
  if (!/\.rout$/i.test(path)) return content;
  return Buffer.from(content.toString().replace(/^> proc\.time\(\)\n.*\n.*\n|^[>+] .*\n/gm, ""));
}

export async function filesOf(
  ended: Ended,
  records: ProbeRecord[],
  placeAt: (site?: number) => Place,
): Promise<Observation[]> {
  const found: Observation[] = [];
  let plots = 0;
  function keep({ file, from, site }: Source, content: Buffer, whole?: Buffer): void {
    const digest = (whole ?? createHash("sha1").update(content).digest()).toString("hex");
    writeUnder(ended.store, digest, content, 0o600);
    const format = posix.basename(from).replace(/^[^.]*/, "file");
    const name = file ?? `plot ${++plots}`;
    found.push({ ...placeAt(site), kind: "file", name, file, format, digest, size: content.length });
  }
  const sources = sourcesOf(ended, records);
  const rest = sources.splice(ended.mostFiles);
  for (const source of sources) {
    // One byte more than can be compared tells that it is too large.
    const content = await readLeft(source.from, TABLE_LIMITS.bytes + 1);
    const whole = content.length > TABLE_LIMITS.bytes ? await digestOf([source.from]) : undefined;
    keep(source, withoutEcho(source.from, content), whole);
  }
  // The files past the limit are one result, which is compared by its bytes.
  if (rest[0])
    keep(
      { file: posix.join(posix.dirname(rest[0].file ?? ""), "*"), from: "rest.bin" },
      Buffer.concat([Buffer.alloc(1), await digestOf(rest.map(({ from }) => from))]),
    );
  return found;
}
