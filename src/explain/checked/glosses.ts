import { definitionOf, directUsersOf } from "../../changes/definitions.js";
import { codeIn } from "../../changes/facts/kinds.js";
import { hasPlainComment, outlineOf, purposeOf } from "../../changes/outline.js";
import { NO_DESCRIPTION } from "../../changes/remarks.js";
import { entriesOf, lentEntries, unitOf } from "../../docstrings/lent.js";
import { parameterNames } from "../../docstrings/renames.js";
import type { DocProject } from "../../languages/docs.js";
import { kindOf, type Unit } from "../../languages/language.js";
import { treeOf } from "../../program/program.js";
import type { Project } from "../../program/project.js";
import type { Call } from "../../program/tree.js";
import { allOfKind } from "../../program/walk.js";
import { distinct } from "../../sets.js";
import { code, sentencesOf } from "../../text.js";
import type { Intent, Question } from "../question.js";
import type { Ground } from "./ground.js";
import { isStillTrue } from "./still-true.js";

// The authors' own words for a unit, and for the parameters, functions and columns that it or its change speaks of.

/** The repository as it stands, or as a change leaves it. */
export interface Surroundings {
  project: Project;
  docs: DocProject;
  /** The old version of a unit that the change edits. */
  formerly(unit: Unit): Unit | undefined;
}

export type Gloss = Pick<Ground, "text" | "ways"> & { answers: Intent[]; isPurpose?: boolean };

const MOST = { parameters: 3, callees: 2, columns: 2, length: 160 };
const LEAST_WORDS = 2;

const labelOf = (unit: Unit): string => code(kindOf(unit) === "function" ? `${unit.name}()` : unit.name);

function quoted(words: string | undefined, of: Unit, { formerly }: Surroundings): string | undefined {
  const [first = ""] = sentencesOf(words ?? "");
  const fits = first.length <= MOST.length && first.split(" ").length >= LEAST_WORDS && !NO_DESCRIPTION.test(first);
  return fits && isStillTrue(first, of, formerly(of)) ? `“${first.replace(/[.:]$/, "")}”` : undefined;
}

/** "Keep the adults", as it stands and as it is said of a function. */
function thirdPerson(words: string): string[] {
  const bare = words.slice(1, -1);
  return [bare, bare.replace(/^\p{L}+/u, "$&s"), bare.replace(/^\p{L}+/u, "$&es")];
}

/** Its own description, or else that of what it belongs to or serves. */
function purposesOf(unit: Unit, around: Surroundings): Gloss[] {
  const paragraph = sentencesOf(unit.file.language.summarise(unit.documentation)).slice(0, 2);
  const [first, second] = paragraph.map((sentence) => quoted(sentence, unit, around));
  const lead = unit.form === "statements" || hasPlainComment(unit) ? "Its comment says" : "Documented as";
  const own = (words: string, text: string, answers: Intent[]): Gloss => ({ text, ways: thirdPerson(words), answers });
  const owner = unit.file.units.find(({ form, name }) => form === "class" && name === unit.owner);
  const holders = [
    ...(owner ? [{ relation: "a method of", holder: owner }] : []),
    ...directUsersOf(unit, around.project).map((holder) => ({ relation: "used by", holder })),
  ];
  const served = holders.flatMap(({ relation, holder }): Gloss[] => {
    const words = quoted(purposeOf(holder), holder, around);
    const text = `It is ${relation} ${labelOf(holder)}`;
    const answers: Intent[] = first ? ["why"] : ["what", "why"];
    return words ? [{ text: `${text}, which is documented as ${words}.`, ways: [text], answers }] : [];
  });
  return [
    ...(first ? [{ ...own(first, `${lead} ${first}.`, ["what", "why"]), isPurpose: true }] : []),
    ...(second ? [own(second, `Its authors add: ${second}.`, ["why"])] : []),
    ...served.slice(0, 1),
  ];
}

async function parameterGlosses(names: string[], question: Question, around: Surroundings): Promise<Gloss[]> {
  const { unit, shots } = question;
  const own = names.length > 0 ? await entriesOf(unit, around.docs) : new Map<string, string>();
  const glosses: Gloss[] = [];
  for (const name of names) {
    const [lent] = own.has(name) ? [] : await lentEntries(name, unit, shots, around.docs);
    const words = quoted(own.get(name) ?? (lent?.isSure ? lent.text : undefined), unit, around);
    if (!words) continue;
    const text = `${code(name)} is documented ${lent ? `in ${labelOf(lent.from)} ` : ""}as ${words}.`;
    const bare = words.slice(1, -1).replace(/^./, (letter) => letter.toLowerCase());
    glosses.push({ text, ways: [`${code(name)} is ${bare}`], answers: [question.change ? "what" : "usage"] });
  }
  return glosses.slice(0, MOST.parameters);
}

function calleeOf({ callee, name, style, arguments: [object] }: Call, unit: Unit, project: Project): Unit | undefined {
  if (callee?.kind === "variable" || callee?.kind === "export")
    return callee.kind === "variable" && callee.isLocal ? undefined : definitionOf(callee, unit.file, project)?.unit;
  const isOwn = style === "method" && object?.value?.kind === "variable" && object.value.name === "self";
  return isOwn ? unit.file.units.find((other) => other.name === `${unit.owner}.${name}`) : undefined;
}

function calleeGlosses(isMeant: (name: string) => boolean, { unit }: Question, around: Surroundings): Gloss[] {
  const calls = allOfKind(treeOf(unit, around.project), "call").filter(({ name, entry }) => !entry && isMeant(name));
  return distinct(calls, ({ name }) => name)
    .flatMap((call): Gloss[] => {
      const callee = calleeOf(call, unit, around.project);
      const words = callee && callee !== unit && quoted(purposeOf(callee), callee, around);
      return words
        ? [{ text: `${labelOf(callee)} is documented as ${words}.`, ways: [], answers: ["what", "how"] }]
        : [];
    })
    .slice(0, MOST.callees);
}

/** From the shots that do nothing but make one of these variables or columns. */
async function columnGlosses(names: Set<string>, { unit, shots }: Question, around: Surroundings): Promise<Gloss[]> {
  const glosses: Gloss[] = [];
  for (const shot of shots.filter(({ isBlock }) => isBlock).toReversed()) {
    const block = await unitOf(shot, around.docs);
    if (!block || block.id === unit.id || block.syntax.children.length > 1) continue;
    const { deeds } = outlineOf(block, treeOf(block, around.project));
    const [made, ...others] = deeds.flatMap((deed) => {
      if (deed.does !== "sets" && deed.does !== "sets column") return [];
      // A function's variables have nothing to do with a script's of the same name.
      return unit.form === "statements" || deed.does === "sets column" || /[$[]/.test(deed.subject) ? deed.subject : [];
    });
    const name = made?.match(/[\p{L}\d_.]+/gu)?.at(-1);
    if (!made || !name || others.length > 0 || !names.has(name)) continue;
    const words = quoted(shot.summary, block, around);
    if (words)
      glosses.push({
        text: `${code(shot.path)} sets ${code(made)} under ${words}.`,
        ways: [],
        answers: ["what"],
      });
  }
  return glosses.slice(0, MOST.columns);
}

export async function glossesFor(question: Question, around: Surroundings): Promise<Gloss[]> {
  const { unit, change } = question;
  const facts = change?.facts.filter(({ kind }) => !/^(caller|interface|risk|output|annotation)$/.test(kind)) ?? [];
  const named = new Set(facts.flatMap(codeIn).flatMap((text) => text.match(/[\p{L}_.][\p{L}\d_.]*/gu) ?? []));
  for (const name of [...named]) for (const part of name.split(".")) named.add(part);
  const subjects = new Set(facts.flatMap((fact) => ("subject" in fact && fact.subject) || []));
  // The first parameter is what the function works on, which nearly every edit names.
  const parameters = parameterNames(unit)
    .filter((name) => !/^(self|cls)$/.test(name))
    .filter((name, at) => !change || subjects.has(name) || (at > 0 && named.has(name)))
    .sort((a, b) => Number(subjects.has(b)) - Number(subjects.has(a)));
  return [
    ...purposesOf(unit, around),
    ...(await parameterGlosses(parameters, question, around)),
    ...calleeGlosses((name) => !change || named.has(name), question, around),
    ...(await columnGlosses(named, question, around)),
  ];
}
