// Runs the code behind `segment` and `explain --model none` on each file by itself, and checks the segments.
// Usage: node bench/real/files-commands.mjs OUT_DIR CLONE_OR_FOLDER...
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { openCache } from "../../dist/src/cache/store.js";
import { defaultConfig as config } from "../../dist/src/config/schema.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";
import { segmentFiles } from "../../dist/src/review/segmenting.js";
import { explainStanding } from "../../dist/src/review/standing.js";
import { chooseEncoder, withStageCache } from "../../dist/src/stages/index.js";
import { corpusAt, journalAt, sum } from "./files-corpus.mjs";

const [out, ...places] = process.argv.slice(2);
mkdirSync(out, { recursive: true });
const cache = openCache({ root: out, repository: "files" });
const encoder = await chooseEncoder(config, modelSettingsFrom(process.env, out))();
const openSegmenter = async () => ({ ...encoder, close: async () => {} });

/** The non-blank lines that are not in exactly one segment. */
function miscovered(lines, segments) {
  const times = lines.map(() => 0);
  for (const { startLine, endLine } of segments) for (let line = startLine; line <= endLine; line++) times[line - 1]++;
  return lines.filter((text, index) => text.trim() && times[index] !== 1).length;
}

async function run(corpus, entry) {
  const { path } = entry;
  const [content] = await corpus.read([entry]);
  const snapshot = { entries: new Map([[path, entry]]), read: async (wanted) => wanted.map(() => content) };
  const { report, code } = await segmentFiles(snapshot, [entry], { segmenter: withStageCache(encoder, cache) });
  const lines = code.get(path) ?? [];
  const targets = [{ path }];
  const explained = await explainStanding({ snapshot, targets, config, cache, openSegmenter, openModel: null });
  return {
    lines: lines.filter((text) => text.trim()).length,
    miscovered: miscovered(lines, report.files[0]?.segments ?? []),
    unsegmented: report.skipped[0]?.reason,
    units: explained.units.length,
    unexplained: explained.skipped.find((skipped) => !skipped.chunk)?.reason,
  };
}

for (const place of places) {
  const { snapshot, entries } = await corpusAt(place);
  const { rows, lacks, add } = journalAt(join(out, "commands.jsonl"), place);
  for (const entry of entries.filter(lacks)) {
    const start = process.cpuUsage();
    const result = await run(snapshot, entry).catch((error) => ({ crash: error.stack }));
    const { user, system } = process.cpuUsage(start);
    add({ path: entry.path, seconds: (user + system) / 1e6, ...result });
  }
  console.log(place, {
    files: rows.length,
    lines: sum(rows, (row) => row.lines),
    units: sum(rows, (row) => row.units),
    crashes: sum(rows, (row) => "crash" in row),
    miscoveredLines: sum(rows, (row) => row.miscovered),
    skippedBySegment: sum(rows, (row) => row.unsegmented !== undefined),
    skippedByExplain: sum(rows, (row) => row.unexplained !== undefined),
    cpuSeconds: Math.round(sum(rows, (row) => row.seconds)),
    slowestFile: Math.round(Math.max(...rows.map((row) => row.seconds))),
  });
}
await encoder.close();
