import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../dist/src/sets.js";

/** The last row of each commit. */
export function rowsIn(out) {
  const path = join(out, "rows.jsonl");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
  return [...new Map(lines.map((line) => JSON.parse(line)).map((row) => [row.head, row])).values()];
}

/** Messages that differ only in a path or a number are of one kind. */
function tally(messages) {
  return [
    ...groupBy(messages, (text) => text.replace(/`[^`]*`|^.*(?= is not valid)/g, "PATH").replace(/\d[\d,]*/g, "N")),
  ]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([kind, same]) => `  ${same.length} × ${kind}`);
}

export function summaryOf(rows) {
  const repositories = [...groupBy(rows, (row) => row.repository)].map(([name, own]) => {
    const seconds = own.flatMap((row) => row.cpuSeconds ?? []).sort((a, b) => a - b);
    const changes = own.reduce((sum, row) => sum + (row.changes ?? 0), 0);
    const failed = own.length - seconds.length;
    const times = `median ${seconds[seconds.length >> 1]} s of CPU, longest ${seconds.at(-1)} s`;
    return `${name}: ${own.length} commits, ${failed} failed, ${changes} changes, ${times}`;
  });
  return [
    ...repositories,
    "Skipped:",
    ...tally(rows.flatMap(({ skipped = [] }) => skipped.map(({ reason }) => reason))),
    "Warnings:",
    ...tally(rows.flatMap(({ warnings = [] }) => warnings)),
    "Failures:",
    ...rows.flatMap(({ repository, head, error }) => (error ? [`  ${repository} ${head.slice(0, 8)}: ${error}`] : [])),
  ].join("\n");
}
