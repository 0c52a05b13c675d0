import { without } from "../../../sets.js";
import { code } from "../../../text.js";
import { type Fault, nameRemoval, question, type Splice, Unmendable } from "../../docs.js";
import type { Unit } from "../../language.js";
import { calleeName, childrenOfType, dottedName, nodesOf, type Syntax } from "../../syntax.js";
import { raisesLines } from "./compose.js";
import { entryRemoval, linesAfter, partsOn } from "./edit.js";
import { outcomesOf } from "./outcomes.js";
import type { Subject } from "./returns.js";

const BUILT_IN = new Map(
  Object.entries({
    Exception:
      "ValueError TypeError RuntimeError LookupError ArithmeticError OSError IOError AttributeError ImportError " +
      "NameError EOFError MemoryError SyntaxError",
    LookupError: "KeyError IndexError",
    ArithmeticError: "ZeroDivisionError OverflowError FloatingPointError",
    OSError: "FileNotFoundError FileExistsError PermissionError TimeoutError ConnectionError NotADirectoryError",
    ImportError: "ModuleNotFoundError",
  }).flatMap(([parent, names]) => names.split(" ").map((name) => [name, parent] as const)),
);
/** Operators, subscripts and imports raise these with no call or `raise`. */
const IMPLICIT =
  /^((Type|Key|Index|Lookup|Attribute|ZeroDivision|Overflow|Arithmetic|Assertion|Import|Memory|Name|Recursion)Error|Exception|Stop\w+|ModuleNotFoundError)$/;
/** Calls that raise nothing but those. */
const HARMLESS = /^(len|isinstance|issubclass|callable|type|repr|print|\w+Error)$/;
/** Code that runs nobody else's. Unpacking, a format, a loop, an attribute, an operator or an array's truth all can. */
const INERT =
  /^(block|return|raise|name|string|number|constant|token|argument|list|tuple|if_statement|el(if|se)_clause)$/;

/** The exception and those that it derives from. It ends short of `Exception` where a base is defined elsewhere. */
function lineageOf(name: string, { file }: Unit): string[] {
  const lineage: string[] = [];
  for (let next: string | undefined = name; next && !lineage.includes(next); ) {
    lineage.push(next);
    const own = file.units.find((unit) => unit.form === "class" && unit.name === lineage.at(-1));
    next = own ? dottedName(childrenOfType(own.syntax, "argument")[0]?.children[0]) : BUILT_IN.get(next);
  }
  return lineage.includes("OSError") ? [...lineage, "IOError"] : lineage;
}

function isInert(node: Syntax): boolean {
  const { type, children, role } = node;
  const tokens = childrenOfType(node, "token").map(({ value }) => value);
  if (type === "raise") return true;
  if (type === "call") return HARMLESS.test(calleeName(node) ?? "") && children.slice(1).every(isInert);
  if (type === "comparison_operator") return tokens.every((token) => /^is\b/.test(token)) && children.every(isInert);
  if (type === "operator" && node.value === "not")
    return children.every((child) => isInert({ ...child, role: "condition" }));
  if (type === "assign") return node.value === "=" && children[0]?.type === "name" && children.every(isInert);
  return role !== "condition" && INERT.test(type) && children.every(isInert);
}

/**
 * `surely` where nothing in the body can raise it. `maybe` where a change took the `raise` away, and other code is
 * left that might.
 */
function isGone(name: string, { unit, before, isAltered }: Subject): "surely" | "maybe" | undefined {
  const now = outcomesOf(unit);
  const names = nodesOf(unit.syntax).flatMap(({ type, value }) => (type === "name" ? [value] : []));
  const related = (other: string): boolean => lineageOf(other, unit).includes(name);
  const isOpaque = now.raised.some((other) => !lineageOf(other, unit).includes("Exception"));
  if (now.isStub || isOpaque || [...new Set(names)].some(related)) return undefined;
  const body = unit.syntax.children.slice(-1);
  const was = before && outcomesOf(before);
  const isQuiet = !isAltered && body.every(isInert);
  if (!was?.raised.includes(name)) return isQuiet && !IMPLICIT.test(name) ? "surely" : undefined;
  const callees = [...now.callees].filter((callee) => !HARMLESS.test(callee));
  if (without(callees, was.callees).length > 0) return undefined;
  // With no call left, only the language itself raises, and only its own exceptions.
  const isOwn = !IMPLICIT.test(name) && !/^(Value|Unicode\w*|Runtime)Error$/.test(name);
  return isQuiet || (callees.length === 0 && isOwn) ? "surely" : "maybe";
}

/** The change put one exception in the other's place, so the words say when the new one is raised. */
function isSwapped(old: string, name: string, { unit, before }: Subject): boolean {
  const raisesIn = ({ syntax }: Unit): (string | undefined)[] =>
    nodesOf(syntax).flatMap(({ type, children: [error] }) =>
      type === "raise" ? [calleeName(error) ?? dottedName(error)] : [],
    );
  const conditionsIn = ({ syntax }: Unit): string =>
    nodesOf(syntax)
      .flatMap(({ role, shape }) => (role === "condition" ? shape : []))
      .join();
  if (!before || conditionsIn(before) !== conditionsIn(unit)) return false;
  return String(raisesIn(before).map((one) => (one === old ? name : one))) === String(raisesIn(unit));
}

export function raiseFaults(subject: Subject): Fault[] {
  const { unit, docstring, layout } = subject;
  const parts = partsOn(docstring, "raises");
  const entries = parts.flatMap((part) => part.entries);
  const [part, last] = [parts.at(-1), entries.at(-1)];
  if (!part || !last || parts.some(({ vague }) => vague)) return [];
  const text = docstring.source.text.slice(docstring.start, docstring.end);
  const lacking = outcomesOf(unit).raised.filter((name) => {
    const lineage = lineageOf(name, unit);
    const documented = entries.some(({ names }) => names.some((other) => lineage.includes(other.name)));
    return lineage.includes("Exception") && !documented && !text.includes(name);
  });
  const gone = entries.flatMap((entry) =>
    entry.names.flatMap((old) => {
      // A closing note can start with a capital and a colon too.
      const isException =
        /(Error|Exception|Warning)$/.test(old.name) ||
        (!!subject.before && outcomesOf(subject.before).raised.includes(old.name));
      const how = isException ? isGone(old.name, subject) : undefined;
      return how ? [{ entry, old, isSure: how === "surely" }] : [];
    }),
  );

  const [only] = gone;
  const [other] = lacking;
  if (only && other && gone.length === 1 && lacking.length === 1 && isSwapped(only.old.name, other, subject)) {
    const { name, start, end } = only.old;
    const text = `Says that it raises ${code(name)}, where it raises ${code(other)}`;
    const mend = async (): Promise<Splice[]> => {
      if (only.entry.description.includes(name)) throw new Unmendable("its words name the old exception too");
      return [{ start, end, text: other }];
    };
    return [{ kind: "stale", text, at: start, mend }];
  }
  // Adding comes first, since the last entry to go takes its section with it.
  return [
    ...lacking.map(
      (name): Fault => ({
        kind: "stale",
        text: `Does not say that it raises ${code(name)}`,
        at: part.start,
        async mend(author) {
          const words = await author.words({ about: "raises", name });
          return [linesAfter(docstring, last, raisesLines(name, words, await layout(part.style)))];
        },
      }),
    ),
    ...gone.map(({ entry, old, isSure }): Fault => {
      const claim = `Says that it raises ${code(old.name)}`;
      if (!isSure) return question(`${claim}, and that \`raise\` is gone. Can it still happen?`, old.start);
      const mend = async (): Promise<Splice[]> => nameRemoval(entry, old) ?? entryRemoval(docstring, entry);
      return { kind: "stale", text: `${claim}, which it does not`, at: old.start, mend };
    }),
  ];
}
