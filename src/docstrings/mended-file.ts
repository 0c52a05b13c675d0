import { createTwoFilesPatch, FILE_HEADERS_ONLY, structuredPatch } from "diff";
import type { Unit } from "../languages/language.js";
import { groupBy } from "../sets.js";
import { digest } from "../text.js";
import type { DocEdit, DocFinding, MendedFile, Replacement, Rewrite } from "./report.js";

/** A rewritten file as a patch, and as edits that a comment can suggest. */
export function mendedFile({ path, before, after }: Rewrite, units: Unit[], findings: DocFinding[]): MendedFile {
  const [old, text] = [String(before), String(after)];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`a/${path}`, `b/${path}`, old, text, undefined, undefined, options);
  const lines = old.split("\n");
  const mended = findings.filter((finding) => finding.mended && finding.path === path);
  const own = groupBy(mended, ({ name }): string | undefined => name);
  const isUnquotable = /[\r\uFEFF]/.test(old);
  const edits = structuredPatch(path, path, old, text, "", "", { context: 0 }).hunks.map((hunk): DocEdit => {
    const { oldStart: first, oldLines } = hunk;
    const added = hunk.lines.flatMap((line) => (line.startsWith("+") ? [line.slice(1)] : []));
    // An insertion has no line of its own to replace, so it takes the one above or the one below.
    const ways: Replacement[] =
      oldLines > 0
        ? [{ startLine: first, endLine: first + oldLines - 1, lines: added }]
        : [
            { startLine: first - 1, endLine: first - 1, lines: [lines[first - 2] ?? "", ...added] },
            { startLine: first, endLine: first, lines: [...added, lines[first - 1] ?? ""] },
          ];
    const name = units.find((unit) => unit.endLine >= first && own.has(unit.name))?.name;
    return {
      id: `${path} ${digest(JSON.stringify([name, hunk.lines]))}`,
      reasons: own.get(name)?.map((finding) => finding.text) ?? [],
      // A comment cannot carry these.
      ways: isUnquotable ? [] : ways.filter(({ startLine }) => startLine > 0),
    };
  });
  return { path, patch, edits };
}
