import type { Role, Topic } from "../../../languages/analysis.js";
import type { Unit } from "../../../languages/language.js";
import { oneLine } from "../../../languages/source.js";
import type { Syntax } from "../../../languages/syntax.js";
import { code, shorten } from "../../../text.js";
import { QUOTE_LENGTH, quote } from "../quote.js";
import { type BoundCall, slotOf } from "./find.js";
import { analysisFact, quoteValues, type Telling } from "./telling.js";

const NOUNS: Partial<Record<Topic | Role, string>> = {
  model: "the model",
  test: "the test",
  split: "the split",
  missing: "the missing-value step",
  rows: "the row filter",
  groups: "grouping by",
};

/** A row filter or a grouping that came or went, whether as a call or as an argument. */
export function selectionText(unit: Unit, role: Role, given: Syntax[], added: boolean): string {
  return `${added ? "Adds" : "Removes"} ${NOUNS[role]} ${quoteValues(unit, given)}`;
}

/** A call that only one version has. */
export function tellWhole(unit: Unit, call: BoundCall, added: boolean): Telling | undefined {
  if (call.unsure) return undefined;
  const text = summary(unit, call, added);
  const data = new Set(slotOf(call, "data")?.given);
  const own = [call.callee, ...call.given.filter((node) => !data.has(node))];
  if (text) return { facts: [analysisFact(text)], covers: own };

  const selections = (["rows", "groups"] as const).flatMap((role) => {
    const given = slotOf(call, role)?.given;
    return given ? [{ given, fact: analysisFact(selectionText(unit, role, given, added) + placeOf(unit, call)) }] : [];
  });
  if (selections.length === 0) return undefined;
  const name = call.topic || call.node.type === "index" ? call.callee : undefined;
  return { facts: selections.map(({ fact }) => fact), covers: [name, ...selections.flatMap(({ given }) => given)] };
}

/** A filter that makes a new variable must not be taken for one on the data as a whole. */
function placeOf(unit: Unit, { assignment }: BoundCall): string {
  const [target, value] = [assignment?.children[0], assignment?.children.at(-1)];
  if (!target || !value || target.value === unit.name || value.shape.includes(target.shape)) return "";
  return `, for ${quote(unit, target)}`;
}

function summary(unit: Unit, call: BoundCall, added: boolean): string | undefined {
  const verb = added ? "Adds" : "Removes";
  const part = (lead: string, role: Role): string | undefined => {
    const slot = slotOf(call, role);
    return slot && `${lead} ${quoteValues(unit, slot.given)}`;
  };
  switch (call.topic) {
    case "read":
      return part(added ? "Reads" : "No longer reads", "path");
    case "write":
      return part(added ? "Writes" : "No longer writes", "path");
    case "seed":
      return part(added ? "Sets the seed to" : "No longer sets the seed to", "seed");
    case "join":
      return [verb, "the", call.joins, "join", part("with", "table"), part("on", "keys")].filter(Boolean).join(" ");
    case "model":
    case "test":
    case "split":
    case "missing":
      return `${verb} ${NOUNS[call.topic]} ${code(shorten(oneLine(unit.file.source, call.span), QUOTE_LENGTH))}`;
    default:
      return undefined;
  }
}
