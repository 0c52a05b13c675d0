import { posix } from "node:path";
import type { Config } from "../config/schema.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { isJupyter } from "../languages/document.js";
import type { ParsedFile } from "../languages/language.js";
import { openProject } from "../program/open.js";
import { NO_PROJECT } from "../program/project.js";
import { groupBy } from "../sets.js";
import type { Sides } from "./analysis.js";
import { compareFiles } from "./compare/files.js";
import { dataIn, isTelling, recordFinder, wordsOfData } from "./compare/records.js";
import type { Rules } from "./compare/rules.js";
import type { ResultItem } from "./result.js";
import { storedResults } from "./stored.js";
import { type Load, TOO_LARGE } from "./tables/read.js";
import { TABLE_LIMITS, UnreadableTable } from "./tables/table.js";
import { codeOf, isSpelt, tokensIn, vocabularyOf } from "./vocabulary.js";
import { isFigure, isTable, OF_RESULTS } from "./which.js";

// The results that were committed with the change. Nothing is run.

/** For one review. */
const MOST = { files: 100, bytes: 600_000_000, namesBytes: 10_000_000 };

function loaderOf(snapshot: Snapshot, entry: Entry | undefined): Load | undefined {
  if (!entry) return undefined;
  return async () => {
    const [content] = await snapshot.read([entry], isJupyter(entry.path) ? undefined : "once");
    if (Buffer.isBuffer(content)) return content;
    if (isTable(entry.path)) throw new UnreadableTable(content?.message);
    return Buffer.alloc(0);
  };
}

export async function committedResults(
  sides: Sides,
  paths: string[],
  config: Config["results"],
  keepsPictures: boolean,
): Promise<ResultItem[]> {
  const { baseFiles, headFiles, classifier, pairs } = sides;
  const project = sides.project === NO_PROJECT ? await openProject(headFiles, classifier, []) : sides.project;
  const filesOf = (some: typeof pairs, side: "before" | "after"): ParsedFile[] =>
    some.flatMap((pair) => (pair[side]?.host ? [] : (pair[side] ?? [])));
  const namers = (path: string): string[] => project.containing(posix.parse(path).name).slice(0, 3);
  const wanted = paths.filter(
    (path) => !isFigure(path) || OF_RESULTS.test(path) || project.containing(posix.basename(path)).length > 0,
  );
  const code = [
    ...filesOf(pairs, "before"),
    ...filesOf(pairs, "after"),
    ...wanted
      .slice(0, MOST.files)
      .filter((path) => !isFigure(path))
      .flatMap(namers)
      .flatMap(project.sparing(300_000).filesAt),
  ];

  const rules: Rules = {
    tolerance: config.tolerance,
    show: config.show,
    keepsPictures: keepsPictures || config.show === "values",
    vocabulary: vocabularyOf(codeOf([...new Set(code)])),
    reworded: new Set(),
    isRecord: () => false,
    isPrivate: () => false,
    isCoarse: false,
  };

  let data: Promise<Buffer[]> | undefined;
  let people: Set<string> | undefined;
  /** The data is read only if some number is long enough to be looked for in it, or a column's name is not the code's. */
  async function withRecords<T>(compare: (own: Rules) => Promise<T>): Promise<T> {
    let isNeeded = false;
    const isRecord = (number: string): boolean => {
      isNeeded ||= isTelling(number);
      return false;
    };
    const headings: string[] = [];
    const noting = (name: string): boolean => {
      headings.push(name);
      return false;
    };
    const found = await compare({ ...rules, isRecord, isPrivate: noting });
    const isInput = (path: string): boolean => !OF_RESULTS.test(path);
    const foreign = headings.filter((name) => !isSpelt(name, rules.vocabulary));
    if (foreign.length > 0)
      people ??= wordsOfData(await dataIn([baseFiles, headFiles], isInput, MOST.namesBytes)).personal;
    const isPrivate = (name: string): boolean =>
      !isSpelt(name, rules.vocabulary) && people?.has(tokensIn(name).join(" ")) === true;
    if (!isNeeded && !foreign.some(isPrivate)) return found;
    data ??= dataIn([baseFiles, headFiles], isInput);
    return compare({ ...rules, isRecord: recordFinder(await data), isPrivate });
  }

  const items: ResultItem[] = [];
  const notebooks = groupBy(pairs, ({ after }) => after?.path);
  let [files, bytes] = [0, 0];
  for (const path of wanted) {
    const own = notebooks.get(path) ?? [];
    const entries = [baseFiles.entries.get(own[0]?.before?.path ?? path), headFiles.entries.get(path)];
    // A partial clone was made so as to download no data, and does not know how much it would be.
    if (entries.some((entry) => entry && (entry.type !== "file" || (entry.absent && !isJupyter(path))))) continue;
    const sizes = entries.map((entry) => entry?.size ?? 0);
    const place = { name: path, path, line: null, source: "committed", causes: [] } satisfies Partial<ResultItem>;
    const isLarge = Math.max(...sizes) > TABLE_LIMITS.bytes;
    if (!isLarge) bytes += Math.max(...sizes) * 2;
    const reason = isLarge
      ? TOO_LARGE
      : (++files > MOST.files || bytes > MOST.bytes) &&
        `it is past the limit of ${MOST.files} files or ${MOST.bytes / 1e6} MB in one review`;
    if (reason) {
      const status = !entries[0] ? "added" : entries[1] ? "changed" : "removed";
      if (!isJupyter(path))
        items.push({
          kind: isTable(path) ? "table" : isFigure(path) ? "figure" : "metric",
          ...place,
          status,
          values: [],
          notes: [{ type: "unread", reason }],
        });
      continue;
    }
    const [before, after] = [loaderOf(baseFiles, entries[0]), loaderOf(headFiles, entries[1])];
    if (isJupyter(path)) {
      if (!before || !after) continue;
      const contents: [Buffer, Buffer] = [await before(), await after()];
      items.push(
        ...(await withRecords((given) =>
          storedResults([filesOf(own, "before"), filesOf(own, "after")], contents, given),
        )),
      );
    } else if (before ?? after) {
      const { kind = "table", ...difference } = await withRecords((given) =>
        compareFiles(path, [before, after], given),
      );
      items.push({ kind, ...place, ...difference });
    }
  }
  return items;
}
