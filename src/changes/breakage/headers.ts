import type { Snapshot } from "../../git/snapshot.js";
import type { ColumnUse } from "../../program/flow/findings.js";
import { locate } from "../../program/paths.js";
import type { Project } from "../../program/project.js";

/** The column names of the committed tables. They are only compared with names in the code, and never shown. */
export interface Headers {
  /** Whether all the sources of a table lack the column. Undefined if one of them is not known. */
  lack(use: ColumnUse): boolean | undefined;
  pathsOf(use: ColumnUse): string[];
  /** Reads those that were asked for, and says whether there were any. */
  load(): Promise<boolean>;
}

const MOST = { bytes: 20_000_000, files: 20, headerBytes: 200_000 };

/** As readers mend names: R makes `body.mass` of "Body mass", and `X2020` of "2020". */
const lettersOf = (name: string): string => name.toLowerCase().replace(/^x(?=\d)|[^\p{L}\d]/gu, "");

export function headersIn(snapshot: Snapshot, project: Project): Headers {
  const known = new Map<string, string[] | undefined>();
  const wanted = new Set<string>();
  const pathsOf = ({ sources = [] }: ColumnUse): string[] =>
    sources.flatMap((source) => ("text" in source ? (locate(source.text, source.file.path, project)?.name ?? []) : []));
  return {
    pathsOf,
    lack({ sources, name }) {
      const all = sources?.map((source) => {
        if ("columns" in source) return source.columns;
        const location = locate(source.text, source.file.path, project);
        if (!location?.committed || location.guessed || !/\.[ct]sv$/i.test(location.name)) return undefined;
        if (!known.has(location.name)) wanted.add(location.name);
        return known.get(location.name);
      });
      if (all?.some((names) => names?.some((other) => lettersOf(other) === lettersOf(name)))) return false;
      // Readers make up names such as `X`, `V1` and `Unnamed: 0`.
      return all && !all.includes(undefined) && !/^(X|V|\.\.\.|Unnamed: )[\d.]*$/.test(name) ? true : undefined;
    },
    async load() {
      const paths = [...wanted].filter((path) => !known.has(path)).slice(0, MOST.files);
      for (const path of paths) {
        const entry = snapshot.entries.get(path);
        const [content] =
          entry?.type === "file" && !entry.absent && entry.size <= MOST.bytes ? await snapshot.read([entry]) : [];
        const [line = ""] =
          content instanceof Buffer ? content.toString("utf8", 0, MOST.headerBytes).split(/[\r\n]/) : [];
        known.set(path, /[,;\t]/.test(line) && !/^#|\0/.test(line) ? line.split(/[,;\t]/) : undefined);
      }
      return paths.length > 0;
    },
  };
}
