import { createHash } from "node:crypto";
import { join, posix } from "node:path";
import { placeOf } from "../../changes/scene.js";
import { languages } from "../../languages/index.js";
import { oneLine } from "../../languages/source.js";
import { ANALYSIS_LIMITS } from "../../sandbox/limits.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import { isOfSandbox } from "../failures.js";
import { readLeft } from "./copy.js";
import { fewFinder } from "./few.js";
import type { Instrumented } from "./instrument.js";
import { type Observation, type ProbeRecord, type Run, recordsIn, type StepFailure } from "./records.js";
import type { Ending } from "./shell.js";
import type { Site } from "./sites.js";
import { isMessage, isRowStep } from "./watched.js";
import { filesOf } from "./written.js";

/** One command that has ended, with what it left. */
export interface Ended extends Ending {
  step: number;
  /** The script or document that it ran, as far as that is known. */
  path: string;
  tree: string;
  /** Where its records, output and figures are. */
  folder: string;
  /** Its home folder, which was empty. */
  home: string;
  /** Of those that are compared one by one. */
  mostFiles: number;
  /** The paths in the tree that it wrote. */
  written: string[];
  /** The files of all runs go here, under their digests. */
  store: string;
  code: Instrumented[];
}

const MOST = { recordBytes: 50_000_000, codeLength: 50, printed: 1_000_000, message: 2000 };
/** The start of a probe, where an error quotes the code. */
const PROBE = /[._]+cg_\w+\(\d+, /g;
/** On standard error: a warning, or a progress bar. */
const ASIDE = /^Warning( in .*|: .*)\n( {2}.*\n)*|\r[^\n]*/gm;

export type Place = Pick<
  Observation,
  "step" | "path" | "line" | "cell" | "name" | "isNamed" | "owner" | "shape" | "isFew"
>;

function codeOf({ file, call, start, end, kind }: Site): string {
  const whole = oneLine(file.source, { start, end });
  const own =
    call && kind !== "statement" && whole.length > MOST.codeLength && !/^\.?(fit|score)\b/.test(call.name)
      ? oneLine(file.source, call.own)
      : whole;
  return shorten(own, MOST.codeLength);
}

function statisticsAndRows(
  records: ProbeRecord[],
  sites: ReadonlyMap<number, Site>,
  placeAt: (site?: Site) => Place,
): Observation[] {
  const found: Observation[] = [];
  const lastRows = new Map<Site | undefined, number>();
  const seen = new Map<string, Observation>();
  const lastAt = new Map<Site | undefined, Observation>();
  for (const record of records) {
    const site = sites.get(record.site);
    if (!site) continue;
    const place = placeAt(site);
    if (record.kind === "rows") {
      lastRows.set(site, record.out);
      const given = site.feeder ? lastRows.get(site.feeder) : record.given;
      found.push({ ...place, kind: "rows", out: record.out, given, isStep: isRowStep(site.call), pass: record.pass });
    } else if (record.kind === "rest") {
      const first = lastAt.get(site);
      if (first && "values" in first && record.sum !== 0)
        found.push({
          ...first,
          type: "rest",
          name: `${first.name}, the later ones`,
          n: undefined,
          pass: undefined,
          given: undefined,
          support: undefined,
          isFew: true,
          values: [["", "sum", record.sum]],
        });
    } else if ("values" in record) {
      // A function that returns a fit, and the list that holds it, show the same one again.
      const key = JSON.stringify([record.kind, record.values]);
      const earlier =
        /^(model|test)$/.test(site.call?.entry?.does ?? "") || site.kind === "metric" ? undefined : seen.get(key);
      if (earlier && "values" in earlier) {
        // The loop around the call knows the pass, which the function that fits does not.
        if (earlier.owner !== place.owner) earlier.pass ??= record.pass;
        if (place.isNamed && (earlier.owner !== place.owner || !earlier.isNamed) && (earlier.pass || !lastAt.has(site)))
          Object.assign(earlier, { name: place.name, isNamed: true });
      }
      const { site: _, ...statistics } = record;
      const observation = earlier ?? { ...statistics, ...place };
      if (!earlier) found.push(observation);
      seen.set(key, observation);
      lastAt.set(site, observation);
    }
  }
  return found;
}

function printedBy(
  records: ProbeRecord[],
  sites: ReadonlyMap<number, Site>,
  [out, err]: Buffer[],
): Map<Site | undefined, string> {
  const texts = new Map<Site | undefined, string>();
  const add = (site: Site | undefined, text = ""): unknown => texts.set(site, (texts.get(site) ?? "") + text);
  let [outAt, errAt] = [0, 0];
  for (const record of records) {
    if (record.kind !== "mark") continue;
    const site = sites.get(record.site);
    add(site, out?.toString("utf8", outAt, record.out));
    // The rest of standard error is warnings, and what packages say as they load.
    if (site?.kind === "prints" && isMessage(site.call))
      add(site, err?.toString("utf8", record.from ?? errAt, record.err).replace(ASIDE, ""));
    [outAt, errAt] = [Math.max(outAt, record.out), Math.max(errAt, record.err)];
  }
  add(undefined, out?.toString("utf8", outAt));
  return new Map([...texts].filter(([, text]) => text.trim() !== ""));
}

function failureOf(ended: Ended, stderr: string, last: Site | undefined): StepFailure {
  const { step, path, limit, root } = ended;
  const found = languages.flatMap(({ analysis }) => analysis.failureIn(stderr) ?? []).at(-1);
  const frame = found?.frames.findLast(
    (one) => !posix.relative(root, posix.resolve(root, one.path)).startsWith("..") && !one.path.startsWith("<"),
  );
  const place = frame
    ? { path: posix.relative(root, posix.resolve(root, frame.path)), line: frame.line }
    : last && placeOf({ file: last.file, node: last });
  const file = ended.code.flatMap(({ sites }) => sites[0]?.file ?? []).find((one) => one.path === place?.path);
  const cell = file?.chunks.find(
    ({ startLine, endLine }) => place && startLine <= place.line && place.line <= endLine,
  )?.cell;
  const said = (found?.message ?? stderr.trim().split("\n").slice(-3).join("\n")).replaceAll(`${root}/`, "");
  const message = shorten(said.replace(PROBE, "("), MOST.message);
  return {
    step,
    ...(place && file ? { path: place.path, line: place.line, cell } : { path, line: null }),
    limit,
    message,
  };
}

/** Turns what a command left into results. What came before a failure counts. */
export async function observed(ended: Ended): Promise<Pick<Run, "observations" | "failures" | "isUnseeded">> {
  const { step, folder, root, code } = ended;
  const records = recordsIn((await readLeft(join(folder, "records"), MOST.recordBytes)).toString());
  const streams = await Promise.all(
    ["stdout", "stderr"].map((name) => readLeft(join(folder, name), ANALYSIS_LIMITS.outputBytes)),
  );
  const sites = new Map(code.flatMap((one) => one.sites).map((site) => [site.id, site]));
  const reached = groupBy(records, (record) => sites.get(record.site)?.file.path);
  const isFew = fewFinder(
    records,
    sites,
    code.flatMap((one) => (reached.has(one.sites[0]?.file.path) ? one.statements : [])),
  );
  function placeAt(site?: Site): Place {
    if (!site)
      return { step, path: ended.path, line: null, name: "output", isNamed: false, owner: "", shape: "", isFew: false };
    const { variable, owner, shape } = site;
    return {
      step,
      ...placeOf({ file: site.file, node: site }),
      name: variable ?? codeOf(site),
      isNamed: variable !== undefined,
      owner,
      shape,
      isFew: isFew(site),
    };
  }
  // Where a limit cuts off a flood is chance.
  const whole = [...printedBy(records, sites, streams)].filter(
    ([, text]) => !ended.limit || text.length < MOST.printed / 100,
  );
  const printed = whole.map(([site, said]): Observation => {
    const text = said.replaceAll(root, ".");
    // The digest stands for what is cut off.
    const rest = text.length > MOST.printed ? `\nx${createHash("sha1").update(text).digest("hex")}` : "";
    // Nothing is known of text that no probe saw printed.
    return {
      ...placeAt(site),
      ...(!site && { isFew: true }),
      kind: "printed",
      text: text.slice(0, MOST.printed) + rest,
      labels: site?.labels() ?? [],
    };
  });
  const stop = sites.get(records.findLast(({ kind }) => kind === "stop")?.site ?? 0);
  const stderr = streams[1]?.subarray(-100_000).toString() ?? "";
  // A step may catch an error and go on, without the result that it would have given.
  const isPartial = languages.some(({ analysis }) => isOfSandbox(analysis.failureIn(stderr)?.message ?? ""));
  return {
    observations: [
      ...statisticsAndRows(records, sites, placeAt),
      ...printed,
      ...(await filesOf(ended, records, (id = 0) => placeAt(sites.get(id)))),
    ],
    failures: ended.hasFailed || isPartial ? [failureOf(ended, stderr, stop)] : [],
    isUnseeded: records.some(({ kind }) => kind === "unseeded"),
  };
}
