/** An object or an array that has been opened, with the key or index that is being read in it. */
interface Level {
  isArray: boolean;
  at: string | number | undefined;
}

/**
 * For the index of each cell, the line of the JSON on which each string of its `source` stands. `JSON.parse` keeps no
 * positions, so this goes through the text again. It must be valid.
 */
export function sourceLinesIn(json: string): Map<number, number[]> {
  const found = new Map<number, number[]>();
  const levels: Level[] = [];
  const marks = /["[\]{},\n]/g;
  let line = 1;
  for (let match = marks.exec(json); match; match = marks.exec(json)) {
    const [mark] = match;
    const level = levels.at(-1);
    if (mark === "\n") line++;
    else if (mark === "[" || mark === "{") levels.push({ isArray: mark === "[", at: mark === "[" ? 0 : undefined });
    else if (mark === "]" || mark === "}") levels.pop();
    else if (mark === "," && level) level.at = level.isArray ? Number(level.at) + 1 : undefined;
    else if (level) {
      marks.lastIndex = endOfString(json, match.index);
      const [top, cell, field] = levels.map(({ at }) => at);
      if (level.at === undefined) level.at = JSON.parse(json.slice(match.index, marks.lastIndex)) as string;
      else if (top === "cells" && typeof cell === "number" && field === "source") {
        const own = found.get(cell) ?? [];
        own.push(line);
        found.set(cell, own);
      }
    }
  }
  return found;
}

/** Just past the closing quote. */
function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let escapes = 0;
    while (json[quote - 1 - escapes] === "\\") escapes++;
    if (escapes % 2 === 0) return quote + 1;
  }
  return json.length;
}
