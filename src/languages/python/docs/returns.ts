import { code } from "../../../text.js";
import { type Fault, question, type Splice, Unmendable } from "../../docs.js";
import type { Unit } from "../../language.js";
import { assignedName, calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { joined, type Layout, resultLines } from "./compose.js";
import { type Docstring, docstringOf, type Part, type Style } from "./docstring.js";
import { linesAfter, partRemovals, partsOn } from "./edit.js";
import { outcomesOf } from "./outcomes.js";

export interface Subject {
  unit: Unit;
  before: Unit | undefined;
  docstring: Docstring;
  /** A decorator may return or raise in its place, so only what a change did to the body is sure. */
  isAltered: boolean;
  layout(style: Style): Promise<Layout>;
}

const HEADING = /^(\w+\s*\n\s*[-=]+|\w+ ?:|:\w+:)\s*/;
const ONLY_NOTHING = /^`*(None|NoneType|Nothing)`*\.?$/i;
/** Says in some way that there is no value, or tells of an effect. */
const NO_VALUE =
  /\b(None|NoneType|nothing|no|not|never|void|N\/A|in.?place|prints?|plots?|saves?|writes?|displays?|shows?|saved|written|printed|figures?|files?|side.effects?|modifie[sd]|update[sd]|creates|sets|raises|exits)\b/i;
const EFFECT = /\b(also|in.?place|saved|written|printed|shown|side.effects?)\b/i;
/** No two of these can name one type. */
const PLAIN_TYPE = "(?:int|str|bool|bytes|list|dict|set|tuple|DataFrame|Series)";
const STATED_TYPE = {
  numpy: new RegExp(`-\\n\\s*(?:\\w+ ?: ?)?((?:\\w+\\.)?${PLAIN_TYPE})[ \\t]*(\\n|$)`, "d"),
  google: new RegExp(`^\\w+:\\s*((?:\\w+\\.)?${PLAIN_TYPE}): `, "d"),
  sphinx: new RegExp(`^:rtype: *((?:\\w+\\.)?${PLAIN_TYPE})$`, "d"),
};

export function returnFaults({ unit, before, docstring, layout, isAltered }: Subject): Fault[] {
  const parts = partsOn(docstring, "returns", "yields", "rtype");
  const [first] = parts;
  if (!first && !before) return [];
  const { returned, yields, isStub, callees } = outcomesOf(unit);
  if (isStub || /\.__(init|new)__$/.test(unit.name)) return [];
  const stale = (text: string, mend: Fault["mend"]): Fault[] => [{ kind: "stale", text, at: first?.start, mend }];
  const was = before && outcomesOf(before);
  const gaveValue = was && (was.yields || was.returned.length > 0);
  const givesValue = yields || returned.length > 0;

  if (!first) {
    const last = partsOn(docstring, "parameters", "type").at(-1);
    const isNew = was && !was.isStub && !gaveValue;
    if (!last || !isNew || !givesValue) return [];
    return stale(`Does not document what it now ${yields ? "yields" : "returns"}`, async (author) => {
      const lines = await resultLines(unit, author, await layout(last.style));
      return [linesAfter(docstring, last, last.style === "sphinx" ? lines : ["", ...lines])];
    });
  }

  const said = parts.map(({ start, end }) => docstring.source.text.slice(start, end).replace(HEADING, ""));
  if (!givesValue) {
    // A method that does nothing but return `None` is there to be overridden.
    const isHook = unit.owner && unit.syntax.children.at(-1)?.children.every(({ type }) => type === "return");
    const mayBeTrue = isAltered || isHook || said.some((text) => NO_VALUE.test(text.split(/[.,;]\s|\n.*\n/)[0] ?? ""));
    if (!said.some(Boolean) || said.some((text) => /^\W*(None|Nothing)\b/.test(text)) || (mayBeTrue && !gaveValue))
      return [];
    // Words that the same change wrote are about the new code.
    const old = before && docstringOf(before);
    if (mayBeTrue && old && !said.every((text) => old.source.text.slice(old.start, old.end).includes(text))) return [];
    const what = first.kind === "yields" ? "what it yields, and it yields" : "a return value, and it returns";
    return stale(`Documents ${what} nothing`, async () => {
      // Scientists put what a function draws or saves under this heading too.
      const mayTellOfEffect = callees.size > 0 && (!gaveValue || said.some((text) => EFFECT.test(text)));
      if (mayTellOfEffect) throw new Unmendable("its words may tell what the function does");
      return partRemovals(docstring, parts);
    });
  }
  if (isAltered) return [];
  // What a call returns may be `None`.
  if (said.every((text) => ONLY_NOTHING.test(text)) && returned.some(({ type }) => !/^(call|await)$/.test(type))) {
    return stale("Says that it returns nothing, and it returns a value", async (author) => {
      const text = joined(await resultLines(unit, author, await layout(first.style)), docstring.margin);
      return [{ start: first.start, end: first.end, text }, ...partRemovals(docstring, parts.slice(1))];
    });
  }
  return parts.flatMap((part) => typeFault(part, unit, docstring) ?? []);
}

function typeFault(part: Part, unit: Unit, { source }: Docstring): Fault | undefined {
  const { annotation = "", yields, returned } = outcomesOf(unit);
  const actual = new RegExp(`^(?:\\w+\\.)?(${PLAIN_TYPE})(\\[.*\\])?$`, "i").exec(annotation)?.[1];
  const match = STATED_TYPE[part.style].exec(source.text.slice(part.start, part.end));
  const [from = 0, to = 0] = match?.indices?.[1] ?? [];
  const stated = match?.[1];
  if (!stated || !actual || yields || part.kind === "yields" || part.entries.length > 1) return undefined;
  if (stated.toLowerCase().endsWith(actual.toLowerCase())) return undefined;
  const [start, end] = [part.start + from, part.start + to];
  const text = `Says that it returns ${code(stated)}, and its signature says ${code(annotation)}`;
  const made = returned
    .flatMap((node) => [node, ...assignedTo(node, unit)])
    .map((node) => calleeName(node) ?? node.type);
  // The annotation can be the one that is wrong.
  const isBorneOut = made.some((type) => type.toLowerCase().startsWith(stated.replace(/^.*\./, "").toLowerCase()));
  if (isBorneOut) return question(`${text}. Which is right?`, start);
  const word = stated === "bool" ? "true|false|whether|bool" : stated.replace(/^.*\./, "");
  const isRepeated = new RegExp(`\\b(${word})(s|ing|eger|ean|ionary)?\\b`, "i").test(source.text.slice(end, part.end));
  async function mend(): Promise<Splice[]> {
    if (isRepeated) throw new Unmendable("its words describe the old type too");
    return [{ start, end, text: annotation }];
  }
  return { kind: "stale", text, at: start, mend };
}

function assignedTo({ type, value }: Syntax, { syntax }: Unit): Syntax[] {
  const assignments = type === "name" ? nodesOf(syntax).filter((node) => assignedName(node) === value) : [];
  return assignments.flatMap(({ children }) => children.slice(-1));
}
