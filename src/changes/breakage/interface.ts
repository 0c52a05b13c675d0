import type { ParsedFile, Unit } from "../../languages/language.js";
import { code, list } from "../../text.js";
import { graphOf } from "../downstream/graph.js";
import type { Project } from "../downstream/project.js";
import type { Fact } from "../facts/fact.js";
import type { FilePair } from "../files.js";
import type { Match } from "../match.js";

/** What a package offered to code outside the repository and no longer does. */
export async function lostInterface(
  { before, after, status }: Match,
  pairs: FilePair[],
  { base, head }: { base: Project; head: Project },
): Promise<Fact | undefined> {
  if (!before || before.form === "statements" || !/^(removed|renamed|modified)$/.test(status)) return undefined;
  const { flow } = before.file.language;
  const name = code(before.form === "function" ? `${before.name}()` : before.name);
  const isKept = after?.name === before.name;
  const refused = isKept ? flow.refusedParameters(before, after) : [];
  if ((isKept && (refused.length === 0 || before.variant)) || !(await flow.isOffered(before, base))) return undefined;
  if (isKept) return { kind: "interface", text: `Public ${name} no longer accepts ${list(refused.map(code))}` };
  const home = pairs.find((pair) => pair.before === before.file)?.after;
  if (await isStillThere(before, home, pairs, head)) return undefined;
  const fate = after ? `is renamed to ${code(after.name)}, and the old name is gone` : "is removed";
  return { kind: "interface", text: `Public ${before.form === "class" ? "class " : ""}${name} ${fate}` };
}

async function isStillThere(
  unit: Unit,
  home: ParsedFile | undefined,
  pairs: FilePair[],
  project: Project,
): Promise<boolean> {
  const { name, owner, file } = unit;
  if (owner) {
    // A method that goes with its class is told by the class.
    const holder = home?.units.find((other) => other.form === "class" && other.name === owner);
    const member = name.slice(owner.length + 1);
    const inherits = holder?.syntax.children.some(({ type }) => type === "argument");
    const isSet = holder?.lines.some((line) => home?.source.lines[line - 1]?.trim().startsWith(`${member} `));
    return (
      !holder ||
      inherits ||
      isSet ||
      member === "__init__" ||
      (home?.units.some((other) => other.name === name) ?? false)
    );
  }
  if (home && (graphOf(home).includes.length > 0 || graphOf(home).root.steps.some(({ step }) => step.opaque)))
    return true;
  const binds = (other: ParsedFile | undefined): boolean => other !== undefined && graphOf(other).root.values.has(name);
  const gains = ({ before, after }: FilePair): boolean =>
    after?.language === file.language && binds(after) && !binds(before);
  if (binds(home) || pairs.some((pair) => !project.isTest(pair.after?.path ?? "") && gains(pair))) return true;
  const others = await project.mentioning([name]);
  const defines = (other: ParsedFile): boolean =>
    !project.isTest(other.path) && other.units.some((twin) => twin.name === name && twin.form !== "statements");
  return others.some(defines) || (await project.mayHide(name)) || file.language.flow.isPassedOn(name, file, project);
}
