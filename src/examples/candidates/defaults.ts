import type { Unit } from "../../languages/language.js";
import { childrenOfType, parametersOf, type Syntax } from "../../languages/syntax.js";
import { bind, type Formal } from "../../program/binder.js";
import { formalsFrom } from "../../program/catalogue/generated.js";
import { covers } from "../places.js";
import type { Subject } from "../subject.js";
import type { Candidate } from "./candidate.js";
import { edited, type Replacement, type Snippet, snippetOf } from "./snippet.js";
import { calleeOf, type Use, usesIn } from "./uses.js";

// A default only runs in a call that leaves its argument out, and the calls that a repository makes often give it.

interface Bound {
  node: Syntax;
  formal: Formal | undefined;
  spreads: boolean;
}

/** The parameters that had a default, and now have another or none. */
export function changedDefaults({ unit, before }: Subject): string[] {
  const now = new Map(parametersOf(unit.syntax).map(({ name, default: value }) => [name, value?.shape]));
  return parametersOf((before ?? unit).syntax).flatMap(({ name, default: value }) =>
    value && now.has(name) && now.get(name) !== value.shape ? [name] : [],
  );
}

function argumentsAt({ call, subject: first }: Use, callee: Unit): Bound[] {
  const texts = parametersOf(callee.syntax).map(({ name, default: value }) => (value ? `${name}=` : name));
  const hasSelf = callee.owner !== undefined && /^(self|cls)$/.test(texts[0] ?? "");
  const nodes = childrenOfType(call, "argument");
  const given = nodes.map(({ value, children }) => {
    const spreads = value.startsWith("*") || children[0]?.value === "...";
    return { keyword: spreads ? "" : value, spreads };
  });
  const piped = first && !callee.owner ? [{ keyword: "", spreads: false }] : [];
  const { formals } = bind(
    [...piped, ...given],
    formalsFrom(texts.slice(Number(hasSelf))),
    callee.file.language.program,
  );
  return nodes.map((node, at) => ({ node, formal: formals[piped.length + at], spreads: given[at]?.spreads ?? false }));
}

/** Takes arguments out of a call, and names those that would otherwise move up. None if one of them cannot be named. */
function removal(all: Bound[], dropped: Bound[], { file }: Snippet): Replacement[] {
  const [first, last] = [all[0], all.at(-1)];
  if (!first || !last || dropped.length === 0) return [];
  const gap = all.findIndex((one) => dropped.includes(one) && !one.node.value);
  const texts: string[] = [];
  for (const [at, one] of all.entries()) {
    if (dropped.includes(one)) continue;
    const text = file.source.text.slice(one.node.start, one.node.end);
    if (gap < 0 || at < gap || one.node.value) texts.push(text);
    else if (one.formal?.takes !== "one" || !one.formal.byName) return [];
    else texts.push(file.language.examples.values.keyword(one.formal.name, text));
  }
  const comma = file.source.text.slice(last.node.end).match(/^\s*,(?=\s*\))/)?.[0] ?? "";
  return [{ start: first.node.start, end: last.node.end + comma.length, text: texts.join(", ") }];
}

function callsIn(snippet: Snippet, subject: Subject, { imports }: Candidate): { callee: Unit; all: Bound[] }[] {
  return usesIn(snippet, subject, imports).flatMap((use) => {
    const callee = calleeOf(use, subject);
    return callee ? [{ callee, all: argumentsAt(use, callee) }] : [];
  });
}

/** The candidate without each optional argument in turn, by its name. The body too may fall back on a value. */
export function withoutEach(candidate: Candidate, snippet: Snippet, subject: Subject): [string, Candidate][] {
  return callsIn(snippet, subject, candidate).flatMap(({ all }) =>
    all.flatMap((one): [string, Candidate][] => {
      const { formal, node } = one;
      const isOptional = formal && !formal.isRequired && (formal.takes === "one" || node.value !== "");
      const replacements = isOptional ? removal(all, [one], snippet) : [];
      const name = formal?.name.replace(/^\*+/, "") ?? "";
      return replacements.length > 0 ? [[name, edited(candidate, replacements)]] : [];
    }),
  );
}

/** The candidate without the arguments whose defaults changed: without all of them, then without each. */
export async function withoutChanged(candidate: Candidate, subject: Subject): Promise<Candidate[]> {
  const changed = changedDefaults(subject);
  const snippet = await snippetOf(subject.unit.file.language, candidate);
  if (!snippet) return [];
  const calls = callsIn(snippet, subject, candidate).filter(({ callee }) => callee === subject.unit);
  const origin = candidate.origin === "mined" ? "varied" : candidate.origin;
  return [changed, ...changed.map((name) => [name])].flatMap((names) => {
    const replacements = calls.flatMap(({ all }) => {
      const dropped = all.filter(({ formal }) => names.includes(formal?.name ?? ""));
      return removal(all, dropped, snippet);
    });
    // Of a call inside another's arguments, only the outer one can be rewritten.
    const outer = replacements.filter((one) => !replacements.some((other) => other !== one && covers(other, one)));
    return outer.length > 0 ? [edited({ ...candidate, origin, tested: false }, outer)] : [];
  });
}

/** Nothing but defaults changed, and the call may give each of those arguments. It then says nothing of the change. */
export async function avoidsChange(candidate: Candidate, subject: Subject): Promise<boolean> {
  const { unit, edits } = subject;
  const changed = changedDefaults(subject);
  const parameters = parametersOf(unit.syntax).filter(({ name }) => changed.includes(name));
  const isOnlyDefaults = edits.every(({ after }) => after && parameters.some(({ node }) => covers(node, after)));
  const snippet = changed.length > 0 && isOnlyDefaults ? await snippetOf(unit.file.language, candidate) : undefined;
  const calls = snippet ? callsIn(snippet, subject, candidate).filter(({ callee }) => callee === unit) : [];
  const gives = (all: Bound[], name: string): boolean =>
    all.some(({ formal, spreads }) => spreads || formal?.name === name);
  return calls.length > 0 && calls.every(({ all }) => changed.every((name) => gives(all, name)));
}
