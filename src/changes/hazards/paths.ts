import { nodesOfFile } from "../../languages/analysis.js";
import { oncePerFile } from "../../languages/flow.js";
import type { Unit } from "../../languages/language.js";
import { calleeName, nodesOf, type Syntax } from "../../languages/syntax.js";
import { code, list, shorten } from "../../text.js";
import { callsIn, slotOf } from "../facts/calls/find.js";
import type { Match } from "../match.js";
import type { Hazard } from "./hazard.js";

/** These look like nothing else, so they count in a variable too. */
const PERSONAL = /^([A-Za-z]:[\\/]+[\w\0]|\/(Users|home|Volumes|mnt|media|scratch)\/[^/]+\/|~\/\w|\\\\[\w.-]{2,}\\\w)/;
/** Any other could be a URL's route or a suffix, unless a file is opened by it. Every system has the excepted ones. */
const ROOTED = /^\/(?!(dev|proc|sys|tmp|etc|usr|bin|var)\b)\w/;
const TAKES_PATTERN = /sub$|replace|remove|detect|grep|with$|match|split|strip|route|^(get|post|print|cat|message)$/i;

/** The string that a path starts with. */
function startOf(node: Syntax | undefined, builders: RegExp): Syntax | undefined {
  if (!node || node.type === "string" || node.type === "text") return node;
  if (node.type === "call") {
    return builders.test(calleeName(node) ?? "") ? startOf(node.children[1], builders) : undefined;
  }
  return /^(argument|operator|formatted_string)$/.test(node.type) ? startOf(node.children[0], builders) : undefined;
}

function valueHeldBy(node: Syntax): Syntax | undefined {
  if (node.type === "assign") return node.children.at(-1);
  if (node.role === "default") return node;
  return node.type === "call" && !TAKES_PATTERN.test(calleeName(node) ?? "") ? node.children[1] : undefined;
}

function pathsIn({ syntax, file }: Unit): Syntax[] {
  const { pathBuilders } = file.language.analysis;
  const starts = (nodes: (Syntax | undefined)[]): Syntax[] =>
    nodes.flatMap((node) => startOf(node, pathBuilders) ?? []);
  const opened = starts(callsIn(syntax, file).map((call) => slotOf(call, "path")?.given[0]));
  const held = starts(nodesOf(syntax).map(valueHeldBy));
  const personal = [...opened, ...held].filter(({ value }) => PERSONAL.test(value));
  return [...new Set([...personal, ...opened.filter(({ value }) => ROOTED.test(value))])];
}

const valuesIn = oncePerFile((file) => new Set(nodesOfFile(file).map((node) => node.value)));

/** A path that only moved, or that took the place of another absolute one, is no news. */
export function absolutePaths(matches: Match[]): Hazard[] {
  const files = new Set(matches.flatMap(({ before }) => before?.file ?? []));
  const isKnown = (path: string): boolean => [...files].some((file) => valuesIn(file).has(path));
  return matches.flatMap((match) => {
    const { before, after } = match;
    const paths = after ? pathsIn(after) : [];
    if (!after || paths.length === 0 || (before && pathsIn(before).length >= paths.length)) return [];
    const fresh = new Set(paths.map(({ value }) => value).filter((path) => !isKnown(path)));
    const quoted = [...fresh].map((path) => code(shorten(path.replaceAll("\0", "\\"), 80)));
    const text = `Absolute path${quoted.length > 1 ? "s" : ""} ${list(quoted, 2)}, which other machines may not have`;
    return quoted.length > 0 ? [{ match, text }] : [];
  });
}
