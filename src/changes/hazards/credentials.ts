import { credentialsInText } from "../../credentials/text.js";
import { readTexts, type Snapshot } from "../../git/snapshot.js";
import type { ParsedFile, Unit } from "../../languages/language.js";
import type { Credential } from "../../languages/source.js";
import { credentialsOf } from "../../languages/units.js";
import { LIMITS } from "../../limits.js";
import { code, shorten } from "../../text.js";
import { textOf } from "../../wording/facts.js";
import type { Fact } from "../facts/fact.js";
import type { ChangedFiles } from "../files.js";
import type { Match } from "../match.js";
import type { Finding } from "../scene.js";

type Secret = Pick<Credential, "name" | "written">;

function factOn(change: "added" | "removed" | "changed" | "reused", secrets: Secret[]): Fact {
  const names = [...new Set(secrets.flatMap(({ name }) => (name ? shorten(name, 40) : [])))];
  return { type: "hazard", hazard: "credential", change, names };
}

/** What a reviewer should do about those that came and those that went. */
function newsOf(added: Secret[], removed: Secret[]): Fact[] {
  if (added.length > 0) return [factOn(removed.length > 0 ? "changed" : "added", added)];
  return removed.length > 0 ? [factOn("removed", removed)] : [];
}

/**
 * The credentials that a change adds or removes. One that only moved is no news. Those that are in no changed code,
 * but in a comment, a test or a file of parameters, are told as warnings.
 */
export async function changedCredentials(
  matches: Match[],
  { pairs, otherFiles }: ChangedFiles,
  sides: { base: Snapshot; head: Snapshot; isTest(path: string): boolean },
): Promise<{ hazards: Finding[]; warnings: string[] }> {
  const settings = otherFiles.filter(({ kind }) => kind === "parameters").map(({ path }) => path);
  const inFile = (file: ParsedFile | undefined): Secret[] =>
    // Tests are full of passwords that open nothing.
    file?.source.credentials.filter(({ byForm }) => byForm || !sides.isTest(file.path)) ?? [];
  const [oldSettings, newSettings] = [await secretsIn(sides.base, settings), await secretsIn(sides.head, settings)];
  const files = [
    ...pairs.map(({ before, after }) => ({
      path: (after ?? before)?.path ?? "",
      olds: inFile(before),
      news: inFile(after),
    })),
    ...settings.map((path) => ({ path, olds: oldSettings.get(path) ?? [], news: newSettings.get(path) ?? [] })),
  ];
  const valuesOf = (side: "olds" | "news"): Set<string> =>
    new Set(files.flatMap((file) => file[side]).map(({ written }) => written));
  const [had, has] = [valuesOf("olds"), valuesOf("news")];
  if (had.size + has.size === 0) return { hazards: [], warnings: [] };

  const told = new Set<string>();
  const tell = (olds: Secret[], news: Secret[], isOpen: (value: string) => boolean): Fact[] => {
    const added = news.filter(({ written }) => !had.has(written) && isOpen(written));
    const removed = olds.filter(({ written }) => !has.has(written) && isOpen(written));
    for (const { written } of [...added, ...removed]) told.add(written);
    return newsOf(added, removed);
  };
  const inUnit = (unit: Unit | undefined): Secret[] => (unit ? credentialsOf(unit) : []);
  const hazards = matches.flatMap((match) => {
    const [olds, news] = [inUnit(match.before), inUnit(match.after)];
    const facts = tell(olds, news, () => true);
    const isSwapped = olds.length === news.length && news.some(({ written }, at) => written !== olds[at]?.written);
    return (facts.length === 0 && isSwapped ? [factOn("reused", news)] : facts).map((fact): Finding => [match, fact]);
  });
  const warnings = files.flatMap(({ path, olds, news }) =>
    tell(olds, news, (value) => !told.has(value)).map((fact) => `${code(path)}: ${textOf(fact)}.`),
  );
  return { hazards, warnings };
}

async function secretsIn(snapshot: Snapshot, paths: string[]): Promise<Map<string, Secret[]>> {
  const isSmall = (path: string): boolean => {
    const entry = snapshot.entries.get(path);
    // A partial clone would have to download it, whatever its size, and JSON is as often data.
    return !!entry && entry.size <= LIMITS.fileBytes / 10 && !(entry.absent && /\.json$/i.test(path));
  };
  const texts = await readTexts(snapshot, paths.filter(isSmall));
  return new Map(
    [...texts].map(([path, text]) => [
      path,
      credentialsInText(text).map(({ name, start, end }) => ({ name, written: text.slice(start, end) })),
    ]),
  );
}
