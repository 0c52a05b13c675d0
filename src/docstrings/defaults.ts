import { isCredential, suspicionOf } from "../credentials/names.js";
import { type Doc, type Fault, question, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { oneLine } from "../languages/source.js";
import { assignedName, nodesOf, parametersOf, type Syntax } from "../languages/syntax.js";
import { code, shorten } from "../text.js";
import { defaultEdits } from "./default-edits.js";
import { literalOf } from "./literals.js";
import { type Statement, statementsIn } from "./stated-defaults.js";

/** Like `None`, these leave the choice to the body. */
const SENTINEL = /^(auto|default|deprecated|warn|unset|missing|infer)$/i;
const UNIT_FACTORS = [7, 12, 24, 60, 100, 365, 1000, 1024, 3600, 86_400, 1e6, 2 ** 20];

/** Undefined where the two cannot be compared. */
function agrees(statement: Statement, node: Syntax, unit: Unit): boolean | undefined {
  const { literal: stated, isBare, after, written, wasTrue } = statement;
  const actual = literalOf(node);
  // `None` asks the body to choose, and what it chooses may well be what is stated.
  if (!actual || (actual.type === "none" && stated.type !== "none")) return undefined;
  if (actual.type === "string" && SENTINEL.test(actual.value)) return undefined;
  if (isBare && parametersOf(unit.syntax).some(({ name }) => name === stated.value)) return undefined;
  // An empty string and -1 often ask the body to choose too, and one letter is often a word's code, as "k" is black's.
  const isShorthand = actual.type === "string" && actual.value.length < 2 && /^\w{3}/.test(String(stated.value));
  if (!wasTrue && stated.type === actual.type && (isShorthand || (actual.value === -1 && Number(stated.value) > 1)))
    return undefined;
  if (actual.type === "string") {
    const spelt = (value: unknown): string => JSON.stringify(String(value)).replaceAll("\\\\", "\\").toLowerCase();
    // `match.arg()` and many a Python function take the start of a choice for all of it.
    const isShortFor = !wasTrue && actual.value.length >= 3 && String(stated.value).startsWith(actual.value);
    const letters = (value: unknown): string => spelt(value).replace(/\W|_/g, "");
    const keyOf = isBare ? letters : spelt;
    if (isShortFor || keyOf(stated.value) === keyOf(actual.value)) return true;
    // An escape is spelt in too many ways.
    const isComparable = stated.type === "none" || (stated.type === "string" && !stated.value.includes("\\"));
    return isComparable ? false : undefined;
  }
  if (stated.type === "string") return undefined;
  if (stated.type === "none") return actual.type === "none";
  const [a, b] = [Number(stated.value), Number(actual.value)];
  const inOtherUnits = /^\s*\p{L}/u.test(after) && UNIT_FACTORS.some((factor) => a * factor === b || b * factor === a);
  const decimals = /\.(\d{2,9})$/.exec(written)?.[1]?.length;
  const isRounded = !!decimals && String(b).length > written.length + 1 && Number(b.toFixed(decimals)) === a;
  return a === b || (!wasTrue && (inOtherUnits || isRounded));
}

/** As in `n = n or 10`, where the signature has 0 and the documentation rightly says 10. */
function fallsBackOn({ literal, wasTrue }: Statement, name: string, unit: Unit): boolean {
  const isStated = (node: Syntax): boolean => literalOf(node)?.value === literal.value;
  const isName = (node: Syntax): boolean => node.type === "name" && node.value === name;
  const chooses = (node: Syntax): boolean =>
    node.children[0]?.type === "name" && assignedName(node) === name
      ? nodesOf(node).some(isStated)
      : (node.value === "or" || node.type === "conditional_expression") &&
        node.children.some(isStated) &&
        nodesOf(node).some(isName);
  // The body may come to a number in any way, unless that number has just been the signature's.
  const isFree = !wasTrue && literal.type === "number" && Math.abs(literal.value) > 1;
  if (
    isFree &&
    unit.syntax.children
      .slice(-1)
      .flatMap((body) => nodesOf(body))
      .some(isStated)
  )
    return true;
  return literal.type !== "flag" && nodesOf(unit.syntax).some(chooses);
}

/** An entry is at fault only if none of the defaults that it states is one that the code has. */
export function defaultFaults(unit: Unit, doc: Doc, before: Unit | undefined): Fault[] {
  return doc.entries.flatMap((entry): Fault[] => {
    const [first] = entry.names;
    const defaults = [...new Set(entry.names.map(({ name }) => name))].flatMap(doc.defaultsOf);
    const [node] = defaults;
    const had = before && parametersOf(before.syntax).find(({ name }) => name === first?.name)?.default;
    const statements = /default/i.test(entry.text) ? statementsIn(entry, had && literalOf(had)) : [];
    const statement = statements.find(({ isSure }) => isSure) ?? statements[0];
    if (!first || !statement || node === undefined) return [];
    // In an entry that lists the choices, a word with no quotes may be about one of them.
    const isListed = node?.type === "string" && entry.text.includes(node.value);
    if (statement.isBare && isListed && statement.written !== had?.value) return [];
    const verdicts = statements.flatMap((one) => defaults.map((value) => !!value && agrees(one, value, unit)));
    if (verdicts.some((verdict) => verdict !== false)) return [];
    if (isCredential(suspicionOf(first.name), String(statement.literal.value))) return [];
    if (fallsBackOn(statement, first.name, unit)) return [];
    // Another function's default lies in another file's text.
    const own = nodesOf(unit.syntax).find((other) => defaults.includes(other)) ?? null;
    if (node && !own) return [];
    // A helper often repeats the words of the public function that hands it every argument.
    const isPlain = !statement.isBare && !statement.after.replace(")", "").trim() && unit.file.language.isPublic(unit);
    if (!own && !had && !isPlain) return [];

    const actual = own ? `it is ${code(shorten(oneLine(unit.file.source, own), 60))}` : "it has none";
    const text = `Gives the default of ${code(first.name)} as ${code(statement.written)}, and ${actual}`;
    if (!statement.isSure) return [question(`${text}. Is the sentence about this parameter?`, statement.start)];
    return [
      {
        kind: "stale",
        text,
        at: statement.start,
        async mend() {
          if (new Set(defaults.map((value) => value?.shape)).size > 1) {
            throw new Unmendable("the entry covers several defaults");
          }
          const borrowed = (await doc.borrowersOf(first.name)).find(({ syntax }) =>
            parametersOf(syntax).some(
              (one) => one.name === first.name && one.default && agrees(statement, one.default, unit),
            ),
          );
          if (borrowed) throw new Unmendable(`${code(`${borrowed.name}()`)} inherits the entry, and has that default`);
          return defaultEdits(statements, entry, own, unit, doc);
        },
      },
    ];
  });
}
