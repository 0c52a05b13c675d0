const TOKEN = /\\.|\[\^?(?:\[:\w+:\]|\\.|[^\]])+\]|\((?:\?(?:P?<\w+>|:|[a-z]+\))?)?|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gsu;
/** The first and the last member of each class that has a name. */
const CLASSES: [RegExp, string][] = [
  [/\\d|\[:digit:\]/g, "19"],
  [/\\s|\[:(space|blank):\]/g, " "],
  [/\\[wSD]|\[:(alpha|alnum):\]/g, "aZ"],
  [/\[:lower:\]/g, "az"],
  [/\[:upper:\]/g, "AZ"],
  [/\\W|\[:punct:\]/g, "-."],
];
const MOST_REPEATS = 20;

function characterFor(token: string, end: 0 | -1): string {
  if (/^(\\[bBAZz]|[$^])$/.test(token)) return "";
  if (token === ".") return "x";
  if (token.startsWith("[^")) return [..."a1_-"].filter((other) => !token.includes(other)).at(end) ?? "";
  const inner = token.length > 2 ? token.slice(1, -1) : token;
  const members = CLASSES.reduce((text, [name, ends]) => text.replace(name, ends), inner).replace(/\\(.)/g, "$1");
  return [...members].at(end) ?? "";
}

/** Reads up to the end of a group. At 0 it takes each first choice and the fewest repeats, and at -1 the last and more. */
function matchOf(tokens: string[], end: 0 | -1): string {
  const choices: string[][] = [[]];
  for (let token = tokens.shift(); token !== undefined && token !== ")"; token = tokens.shift()) {
    const parts = choices.at(-1) ?? [];
    const range = ({ "*": "0,2", "+": "1,2", "?": "0,1" }[token[0] ?? ""] ?? token.match(/^\{([\d,]+)/)?.[1])?.split(
      ",",
    );
    if (range) {
      const times = Math.min(Number(range.at(end) || Number(range[0]) + 1), MOST_REPEATS);
      parts.push((parts.pop() ?? "").repeat(times).slice(0, 100));
    } else if (token === "|") choices.push([]);
    else if (!token.startsWith("(")) parts.push(characterFor(token, end));
    else if (!token.endsWith(")")) parts.push(matchOf(tokens, end));
  }
  return choices.at(end)?.join("") ?? "";
}

/** Two texts at the two ends of what a regular expression matches. None for plain text. They are guesses, to be run. */
export function matchesOf(pattern: string): string[] {
  if (!/[\\[|^$+*?]/.test(pattern)) return [];
  return [...new Set(([0, -1] as const).map((end) => matchOf(pattern.match(TOKEN) ?? [], end)))].filter(Boolean);
}
