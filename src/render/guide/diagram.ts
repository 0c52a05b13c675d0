import { posix } from "node:path";
import { distinct, groupBy } from "../../sets.js";
import { count, list, shorten } from "../../text.js";
import { codeSpan, mermaidText } from "../escape.js";
import { paragraphs } from "../markup.js";
import type { Feed } from "./content.js";

/** Past these, a diagram is a tangle. */
const MOST = { nodes: 24, edges: 40, diagrams: 6, label: 48 };
/** Forgejo, and Gitea in older versions, refuse to draw a longer one. */
const MOST_CHARACTERS = 5000;

function nodesIn(feeds: Feed[]): string[] {
  return [...new Set(feeds.flatMap(({ from, to }) => [from, to]))].sort();
}

function fits(feeds: Feed[]): boolean {
  return feeds.length <= MOST.edges && nodesIn(feeds).length <= MOST.nodes && drawn(feeds).length <= MOST_CHARACTERS;
}

/** The feeds of each set of files that are joined, the largest first. */
function clustersOf(feeds: Feed[]): Feed[][] {
  const parents = new Map<string, string>();
  const rootOf = (path: string): string => {
    let root = path;
    for (let up = parents.get(root); up !== undefined; up = parents.get(root)) root = up;
    return root;
  };
  for (const { from, to } of feeds) if (rootOf(from) !== rootOf(to)) parents.set(rootOf(to), rootOf(from));
  return [...groupBy(feeds, ({ from }) => rootOf(from)).values()].sort((a, b) => b.length - a.length);
}

function betweenFolders(feeds: Feed[]): Feed[] {
  const folderOf = (path: string): string => (path.includes("/") ? `${posix.dirname(path)}/` : path);
  const all = feeds.map((feed) => ({ ...feed, from: folderOf(feed.from), to: folderOf(feed.to) }));
  const same = groupBy(
    all.filter(({ from, to }) => from !== to),
    ({ from, to }) => `${from}\0${to}`,
  );
  return [...same.values()].flatMap((own) =>
    own.slice(0, 1).map((feed) => ({ ...feed, through: [...new Set(own.flatMap(({ through }) => through))] })),
  );
}

/** As many as fit: data before code, and then those of the files with the most. */
function chiefOf(feeds: Feed[]): Feed[] {
  const degrees = groupBy(
    feeds.flatMap(({ from, to }) => [from, to]),
    (path) => path,
  );
  const weight = ({ from, to, through }: Feed): number =>
    (through.length > 0 ? 1e6 : 0) + Math.min(degrees.get(from)?.length ?? 0, degrees.get(to)?.length ?? 0);
  const kept: Feed[] = [];
  for (const feed of feeds.toSorted((a, b) => weight(b) - weight(a))) if (fits([...kept, feed])) kept.push(feed);
  return feeds.filter((feed) => kept.includes(feed));
}

function drawn(feeds: Feed[]): string {
  const nodes = nodesIn(feeds);
  const tail = (path: string): string =>
    path.length > MOST.label ? `…${[...path].slice(1 - MOST.label).join("")}` : path;
  const edges = feeds.map(({ from, to, through: [first, ...rest] }) => {
    const label =
      first && `${shorten(posix.basename(first), MOST.label)}${rest.length > 0 ? ` and ${rest.length} more` : ""}`;
    return `n${nodes.indexOf(from)} ${label ? `-->|"${mermaidText(label)}"|` : "-.->"} n${nodes.indexOf(to)}`;
  });
  const lines = [...nodes.map((path, index) => `n${index}["${mermaidText(tail(path))}"]`), ...edges];
  return ["```mermaid", "flowchart LR", ...lines.map((line) => `  ${line}`), "```"].join("\n");
}

/** Helpers whose code most files use. Their arrows would hide all the others. */
function hubsIn(feeds: Feed[]): string[] {
  const users = groupBy(
    feeds.filter(({ through }) => through.length === 0),
    ({ from }) => from,
  );
  const many = nodesIn(feeds).length / 3;
  return [...users].flatMap(([path, own]) => (own.length > many ? [path] : [])).sort();
}

function reduced(feeds: Feed[]): string {
  const hubs = hubsIn(feeds);
  const rest = feeds.filter(({ from, through }) => through.length > 0 || !hubs.includes(from));
  if (hubs.length > 0 && fits(rest)) {
    const note = `Many files use ${list(hubs.map(codeSpan), 6)}. Those arrows are left out.`;
    return paragraphs(note, rest.length > 0 && drawn(rest));
  }
  const size = count(nodesIn(feeds).length, "file");
  const folders = betweenFolders(feeds);
  const hasData = (some: Feed[]): boolean => some.some(({ through }) => through.length > 0);
  if (folders.length > 1 && fits(folders) && hasData(folders) === hasData(feeds)) {
    return paragraphs(`These ${size} are shown by folder.`, drawn(folders));
  }
  const chief = chiefOf(feeds);
  return paragraphs(
    `These are the main ${chief.length} of ${count(feeds.length, "link")} between ${size}.`,
    drawn(chief),
  );
}

/** Diagrams of which file feeds which, each small enough to read. */
export function renderFeeds(all: Feed[]): string {
  // Where one file gives another both, the data is the news.
  const feeds = distinct(
    all.toSorted((a, b) => Number(b.through.length > 0) - Number(a.through.length > 0)),
    ({ from, to }) => `${from}\0${to}`,
  );
  if (feeds.length === 0) return "No file reads what another writes, or uses another's code.";
  const groups: Feed[][] = [];
  for (const cluster of clustersOf(feeds)) {
    const room = groups.find((group) => fits([...group, ...cluster]));
    if (room) room.push(...cluster);
    else groups.push(cluster);
  }
  const left = nodesIn(groups.slice(MOST.diagrams).flat()).length;
  const key = [
    feeds.some(({ through }) => through.length > 0) &&
      "A solid arrow is a file that one script writes and another reads.",
    feeds.some(({ through }) => through.length === 0) && "A dotted arrow leads from code to a file that uses it.",
  ];
  return paragraphs(
    key.filter(Boolean).join(" "),
    ...groups.slice(0, MOST.diagrams).map((group) => (fits(group) ? drawn(group) : reduced(group))),
    left > 0 && `The links of ${left} more files are only on their pages.`,
  );
}
