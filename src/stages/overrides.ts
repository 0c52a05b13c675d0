import { code, list, shorten } from "../text.js";
import type { Outline } from "./outline.js";
import { type LineStages, STAGES } from "./stage.js";

const DIRECTIVE = /^#+'?\s*codegloss\s*:\s*(\S*)/i;

/**
 * Applies comments such as `# codegloss: analysis`. One that follows code holds for that statement. One on a line of
 * its own holds for the statements under it, down to the next blank line between two of them.
 */
export function withOverrides(
  { source, pieces }: Outline,
  found: LineStages,
): { stages: LineStages; problems: string[] } {
  const stages = new Map(found);
  const problems: string[] = [];
  for (const [index, piece] of pieces.entries()) {
    for (const line of piece.lines) {
      const text = source.lines[line - 1] ?? "";
      const span = source.comments.get(line);
      const unparsed = piece.kind === "line" || piece.kind === "comment" ? text.slice(text.indexOf("#")) : "";
      const word = (span ? source.text.slice(span.start, span.end) : unparsed).match(DIRECTIVE)?.[1];
      if (word === undefined) continue;
      const stage = STAGES.find((name) => name === word.toLowerCase().replace("isation", "ization"));
      if (!stage) {
        problems.push(`line ${line}: ${code(shorten(word, 30))} is not a stage. The stages are ${list([...STAGES])}.`);
        continue;
      }
      let { last } = piece.extent;
      for (let next = index + 1; piece.kind === "comment" && next < pieces.length; next++) {
        const { extent, lines, chunk, kind } = pieces[next] ?? piece;
        const follows = next === index + 1 || (lines[0] ?? 0) <= last + 1;
        const directs =
          kind === "comment" && extent.first > last && DIRECTIVE.test(source.lines[extent.first - 1]?.trim() ?? "");
        if (!follows || directs || extent.first < line || chunk !== piece.chunk) break;
        last = Math.max(last, extent.last);
      }
      for (let at = piece.extent.first; at <= last; at++) if (stages.has(at)) stages.set(at, stage);
    }
  }
  return { stages, problems };
}
