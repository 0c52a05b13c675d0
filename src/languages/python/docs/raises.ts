import { without } from "../../../sets.js";
import { code } from "../../../text.js";
import { type Fault, nameRemoval } from "../../docs.js";
import type { Unit } from "../../language.js";
import { childrenOfType, dottedName, nodesOf } from "../../syntax.js";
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
  /^((Type|Key|Index|Lookup|Attribute|ZeroDivision|Overflow|Arithmetic|Assertion|Import|Memory)Error|Exception|Stop\w+|ModuleNotFoundError)$/;
/** Calls that raise nothing but those. */
const HARMLESS =
  /^(len|isinstance|issubclass|callable|hasattr|type|sum|abs|round|sorted|list|tuple|set|str|repr|print|enumerate|append|\w+Error)$/;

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

/** A callee may raise anything, so this is sure only where there is none, or a change took the `raise` away. */
function cannotRaise(name: string, { unit, before, isAltered }: Subject): boolean {
  const now = outcomesOf(unit);
  const names = nodesOf(unit.syntax).flatMap(({ type, value }) => (type === "name" ? [value] : []));
  const related = (other: string): boolean => lineageOf(other, unit).includes(name);
  const isOpaque = now.raised.some((other) => !lineageOf(other, unit).includes("Exception"));
  if (now.isStub || isOpaque || [...new Set(names)].some(related)) return false;
  const was = before && outcomesOf(before);
  const callees = [...now.callees].filter((callee) => !HARMLESS.test(callee));
  if (was?.raised.includes(name)) return without(callees, was.callees).length === 0;
  return !isAltered && callees.length === 0 && !IMPLICIT.test(name);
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
    entry.names.filter(({ name }) => cannotRaise(name, subject)).map((old) => ({ entry, old })),
  );

  const [only] = gone;
  const [other] = lacking;
  if (only && other && gone.length === 1 && lacking.length === 1) {
    const { name, start, end } = only.old;
    const text = `Says that it raises ${code(name)}, where it raises ${code(other)}`;
    return [{ kind: "stale", text, at: start, mend: async () => [{ start, end, text: other }] }];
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
    ...gone.map(
      ({ entry, old }): Fault => ({
        kind: "stale",
        text: `Says that it raises ${code(old.name)}, which it does not`,
        at: old.start,
        mend: async () => nameRemoval(entry, old) ?? entryRemoval(docstring, entry),
      }),
    ),
  ];
}
