import type { DocProject } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { calleeName, nodesOf, parametersOf, type Syntax } from "../languages/syntax.js";
import { without } from "../sets.js";
import type { Shot } from "../shots/pool.js";
import { sentencesOf } from "../text.js";
import { parameterNames } from "./renames.js";

// What other functions' documentation says of a parameter that they have in common with this one.

export interface Lent {
  text: string;
  from: Unit;
  /** Both do just the same with the parameter, or several functions agree on the words. */
  isSure: boolean;
}

/** Such a name says nothing of what it holds. */
const VAGUE = /^(.{1,2}|data|dat|values?|obj|object|items?|input|name|type|method|mode)$/;

export async function unitOf(shot: Shot, project: DocProject): Promise<Unit | undefined> {
  const [file] = shot.starter ? [] : await project.files([shot.path]);
  const namesakes = file?.units.filter(({ name }) => name === shot.name) ?? [];
  return namesakes.length === 1 ? namesakes[0] : undefined;
}

/** The description of each parameter that has an entry of its own. */
export async function entriesOf(unit: Unit, project: DocProject): Promise<Map<string, string>> {
  const documented = unit.form === "function" && (await unit.file.language.docs.readerOf(unit.file, project))(unit);
  const entries = documented && documented.kind === "here" ? documented.doc.entries : [];
  return new Map(
    entries.flatMap(({ names: [first, ...more], description }) =>
      first && more.length === 0 ? [[first.name, description] as const] : [],
    ),
  );
}

/** Each place that a name is put to: a call's argument, an operand, a condition. */
function usesOf(name: string, { syntax }: Unit): string[] {
  const isName = ({ type, value }: Syntax): boolean => type === "name" && value === name;
  return nodesOf(syntax).flatMap((node) =>
    node.children.flatMap((child, at) => {
      if (child.type === "argument" && child.children.some(isName)) return `${calleeName(node)} ${child.value || at}`;
      if (!isName(child) || /^(argument|parameter)$/.test(node.type)) return [];
      if (node.type === "assign" && at === 0) return "set";
      return `${node.type} ${node.value} ${at} ${node.children.map((other) => (other.type === "block" ? "" : other.shape))}`;
    }),
  );
}

const stemsIn = (text: string): string[] =>
  (text.match(/\p{Lu}?\p{Ll}{3,}/gu) ?? []).map((word) => word.toLowerCase().slice(0, 4));

/** The entries for a parameter in those shots that use it as the unit does, the best shot's first. */
export async function lentEntries(name: string, unit: Unit, shots: Shot[], project: DocProject): Promise<Lent[]> {
  const defaultIn = ({ syntax }: Unit): string | undefined =>
    parametersOf(syntax).find((one) => one.name === name)?.default?.type;
  const own = usesOf(name, unit);
  const found: Lent[] = [];
  for (const shot of shots.filter(({ isBlock }) => !isBlock).toReversed()) {
    const from = await unitOf(shot, project);
    if (!from || !parameterNames(from).includes(name) || defaultIn(from) !== defaultIn(unit)) continue;
    const [text] = sentencesOf((await entriesOf(from, project)).get(name) ?? "");
    const uses = usesOf(name, from);
    // "The factor to reverse" is true of `reverse()` alone.
    const particular = without(stemsIn(from.name), stemsIn(`${unit.name} ${name}`));
    if (!text || /\bdefault/i.test(text) || stemsIn(text).some((stem) => particular.includes(stem))) continue;
    if (!uses.some((use) => use !== "set" && own.includes(use))) continue;
    const isSame = without(uses, own).length + without(own, uses).length === 0;
    found.push({ text, from, isSure: isSame && !VAGUE.test(name) });
  }
  return found
    .map((lent) => ({
      ...lent,
      isSure: lent.isSure || found.every(({ text }) => text === lent.text && found.length > 1),
    }))
    .sort((a, b) => Number(b.isSure) - Number(a.isSure));
}
