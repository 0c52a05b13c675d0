import { nodesOfFile, oncePerFile } from "../../languages/files.js";
import type { Literal, Node } from "../../program/tree.js";
import { allOf, valueIn } from "../../program/walk.js";
import { shorten } from "../../text.js";
import type { Match } from "../match.js";
import type { Finding, Scene } from "../scene.js";

/** These look like nothing else, so they count in a variable too. */
const PERSONAL = /^([A-Za-z]:[\\/]+[\w\0]|\/(Users|home|Volumes|mnt|media|scratch)\/[^/]+\/|~\/\w|\\\\[\w.-]{2,}\\\w)/;
/** Any other could be a URL's route or a suffix, unless a file is opened by it. Every system has the excepted ones. */
const ROOTED = /^\/(?!(dev|proc|sys|tmp|etc|usr|bin|var)\b)\w/;
const TAKES_PATTERN = /sub$|replace|remove|detect|grep|with$|match|split|strip|route|^(get|post|print|cat|message)$/i;

/** The string that a path starts with. */
function startOf(node: Node | undefined): Literal | undefined {
  if (node?.kind === "literal") return node.type === "string" ? node : undefined;
  if (node?.kind === "operation" || node?.kind === "template")
    return startOf(node.kind === "operation" ? node.operands[0] : node.parts[0]);
  const builds =
    node?.kind === "call" && (node.entry?.joins !== undefined || node.entry?.isAboutPath || valueIn(node, "pattern"));
  return builds ? startOf(node.arguments[0]?.value) : undefined;
}

function valueHeldBy(node: Node): Node | undefined {
  if (node.kind === "assignment" || node.kind === "parameter")
    return node.kind === "assignment" ? node.value : node.default;
  return node.kind === "call" && node.style !== "brackets" && !TAKES_PATTERN.test(node.name)
    ? node.arguments.find(({ isSubject }) => !isSubject)?.value
    : undefined;
}

function pathsIn(tree: Node | undefined): Literal[] {
  const nodes = allOf(tree);
  const opened = nodes.flatMap((node) => (node.kind === "call" && startOf(valueIn(node, "path"))) || []);
  const held = nodes.flatMap((node) => startOf(valueHeldBy(node)) ?? []);
  const personal = [...opened, ...held].filter(({ value }) => PERSONAL.test(value));
  return [...new Set([...personal, ...opened.filter(({ value }) => ROOTED.test(value))])];
}

const valuesIn = oncePerFile((file) => new Set(nodesOfFile(file).map((node) => node.value)));

/** A path that only moved, or that took the place of another absolute one, is no news. */
export function absolutePaths(matches: Match[], { compared }: Scene): Finding[] {
  const files = new Set(matches.flatMap(({ before }) => before?.file ?? []));
  const isKnown = (path: string): boolean => [...files].some((file) => valuesIn(file).has(path));
  return matches.flatMap((match): Finding[] => {
    const found = pathsIn(compared.get(match)?.after);
    if (found.length === 0 || pathsIn(compared.get(match)?.before).length >= found.length) return [];
    const fresh = new Set(found.map(({ value }) => value).filter((path) => !isKnown(path)));
    const paths = [...fresh].map((path) => shorten(path.replaceAll("\0", "\\"), 80));
    return paths.length > 0 ? [[match, { type: "hazard", hazard: "path", paths }]] : [];
  });
}
