// Reviews each commit that replay.mjs sends, with the services that the command line would use.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { servicesFor } from "../../dist/src/api/options.js";
import { loadConfigAt } from "../../dist/src/config/load.js";
import { commitSnapshot } from "../../dist/src/git/snapshot.js";
import { renderMarkdown } from "../../dist/src/render/markdown.js";
import { renderTerminal } from "../../dist/src/render/terminal.js";
import { completeReview } from "../../dist/src/review/pipeline.js";

const [out] = process.argv.slice(2);
let encoder;

/** In Projects, files whose blob id starts with `f` are reserved for outside checks, so nothing of them is kept. */
async function withoutReserved(report, { repository, repo, head }) {
  if (repository !== "Projects") return report;
  const { entries } = await commitSnapshot(repo, head);
  const reserved = [...entries.values()].flatMap(({ path, blob }) => (blob.startsWith("f") ? [path] : []));
  const isOpen = ({ path }) => !reserved.includes(path);
  return {
    ...report,
    changes: report.changes.filter(isOpen),
    stageMaps: report.stageMaps.filter(isOpen),
    skipped: report.skipped.filter(isOpen),
    warnings: report.warnings.filter((text) => !reserved.some((path) => text.includes(path))),
    docs: null,
  };
}

async function reviewed(job) {
  const { repository, repo, base, head } = job;
  const start = process.cpuUsage();
  const config = await loadConfigAt(repo, base);
  const services = servicesFor({ model: "none", cacheDir: join(out, "cache") }, repo, config);
  encoder ??= { ...(await services.openSegmenter()), close: async () => {} };
  const options = { ...services, repo, base, head, config, openSegmenter: async () => encoder, progress: undefined };
  const report = await withoutReserved(await completeReview(options), job);
  const stem = join(out, `${repository}-${head.slice(0, 8)}`);
  writeFileSync(`${stem}.json`, JSON.stringify(report));
  writeFileSync(`${stem}.txt`, renderTerminal(report, { colour: false, width: 160 }));
  writeFileSync(`${stem}.md`, renderMarkdown(report));
  const { user, system } = process.cpuUsage(start);
  const { changes, skipped, warnings } = report;
  return { cpuSeconds: Math.round((user + system) / 1e4) / 100, changes: changes.length, skipped, warnings };
}

process.on("message", async (job) => process.send(await reviewed(job).catch(({ stack }) => ({ error: stack }))));
