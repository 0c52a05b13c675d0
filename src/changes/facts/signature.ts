import type { Unit } from "../../languages/language.js";
import { assignedName, nodesOf, type Parameter, parametersOf } from "../../languages/syntax.js";
import { code, list, shorten } from "../../text.js";
import type { Fact } from "./fact.js";
import { arrow, quote, textOf, type Versions } from "./quote.js";

const MARKERS = new Map(Object.entries({ "*": "keyword-only", "/": "positional-only" }));

export function spell(unit: Unit, parameter: Parameter): string {
  return code(
    parameter.default ? `${parameter.name} = ${shorten(textOf(unit, parameter.default), 50)}` : parameter.name,
  );
}

export function signatureFacts(versions: Versions): Fact[] {
  const { before, after } = versions;
  const [olds, news] = [parametersOf(before.syntax), parametersOf(after.syntax)];
  const find = (among: Parameter[], name: string): Parameter | undefined => among.find((other) => other.name === name);
  const renames = renamedParameters(versions);
  const facts: Fact[] = [];
  const parameter = (text: string): number => facts.push({ kind: "parameter", text });

  for (const old of olds) {
    const renamed = renames.get(old.name);
    const current = find(news, renamed ?? old.name);
    if (renamed) parameter(`Parameter ${code(old.name)} is renamed to ${code(renamed)}`);
    if (current) facts.push(...defaultFacts(versions, old, current));
    else if (MARKERS.has(old.name)) parameter(`No parameter is ${MARKERS.get(old.name)} any more`);
    else parameter(`Drops parameter ${code(old.name)}`);
  }
  for (const [index, current] of news.entries()) {
    if (find(olds, current.name) || [...renames.values()].includes(current.name)) continue;
    const marked = current.name === "*" ? news.slice(index + 1) : news.slice(0, index);
    const required = !current.default && !/^(\*|\.\.\.)/.test(current.name);
    if (MARKERS.has(current.name))
      parameter(`Now ${MARKERS.get(current.name)}: ${list(marked.map(({ name }) => code(name)))}`);
    else parameter(`New parameter ${spell(after, current)}${required ? ", with no default" : ""}`);
  }
  const order = (of: Parameter[], other: Parameter[]): string =>
    of.flatMap(({ name }) => (find(other, name) ? [name] : [])).join(", ");
  if (order(olds, news) !== order(news, olds)) {
    parameter(`Parameter order: ${code(order(olds, news))} → ${code(order(news, olds))}`);
  }
  if (before.syntax.value !== after.syntax.value) {
    parameter(after.syntax.value ? `Now ${code(after.syntax.value)}` : `No longer ${code(before.syntax.value)}`);
  }
  return facts;
}

/** A new name in an old one's place, with the same default, and read as often. */
export function renamedParameters({ before, after }: Versions): Map<string, string> {
  const [olds, news] = [parametersOf(before.syntax), parametersOf(after.syntax)];
  const uses = (unit: Unit, name: string): number =>
    nodesOf(unit.syntax).filter((node) => node.type === "name" && node.value === name).length;
  return new Map(
    olds.flatMap((old, index) => {
      const current = news[index];
      const swapped =
        current && !olds.some(({ name }) => name === current.name) && !news.some(({ name }) => name === old.name);
      if (!swapped || old.default?.shape !== current.default?.shape) return [];
      const read = uses(before, old.name);
      return read > 0 && read === uses(after, current.name) ? [[old.name, current.name] as const] : [];
    }),
  );
}

function defaultFacts(versions: Versions, old: Parameter, current: Parameter): Fact[] {
  const name = code(current.name);
  const fact = (text: string): Fact[] => [{ kind: "default", text }];
  if (old.default?.shape === current.default?.shape) return [];
  if (!old.default && current.default) return fact(`${name} now defaults to ${quote(versions.after, current.default)}`);
  if (old.default && !current.default) return fact(`${name} loses its default, ${quote(versions.before, old.default)}`);
  if (!old.default || !current.default) return [];
  const note = fallsBackTo(versions, old, current) ? "; the body falls back to the old value" : "";
  return fact(`Default of ${name}: ${arrow(versions, [old.default, current.default])}${note}`);
}

/** The default became NULL or None, and a new assignment to the parameter ends in the old default. */
function fallsBackTo({ before, after }: Versions, old: Parameter, current: Parameter): boolean {
  if (current.default?.type !== "constant" || !/^(NULL|None)$/.test(current.default.value)) return false;
  const known = new Set(nodesOf(before.syntax).map((node) => node.shape));
  return nodesOf(after.syntax)
    .filter((node) => assignedName(node) === current.name && !known.has(node.shape))
    .some((assignment) => {
      let last = assignment.children.at(-1);
      while (last && last.shape !== old.default?.shape) {
        const lookup = last.type !== "operator" || /^(%\|\|%|or)$/.test(last.value);
        last = lookup ? last.children.at(-1) : undefined;
      }
      return last !== undefined;
    });
}
