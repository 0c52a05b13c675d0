import { z } from "zod";
import type { ParsedFile } from "../languages/language.js";
import { argumentsOf, calleeName, dottedName, type Syntax } from "../languages/syntax.js";

export const deedsSchema = z.object({
  /** The variables that it takes, and for one that is imported, all of `a.b.c`. */
  uses: z.array(z.string()),
  reads: z.boolean(),
  /** It may give a result or write a file, or it runs a file that may. */
  makes: z.boolean(),
});

/** What a piece of code may do, going by the names in it. It errs towards too much. */
export type Deeds = z.infer<typeof deedsSchema>;

/** What `get("clean")` may look up. Any other string stays out of the cache. */
const NAME = /^[\p{L}._][\p{L}\d._]*$/u;

/** Of this code, without the parts that are `skipped`. */
export function deedsIn(roots: Syntax[], file: ParsedFile, skipped?: ReadonlySet<Syntax>): Deeds {
  const { imports, language } = file;
  const { prospectsOf } = language.program.catalogue;
  const uses = new Set<string>();
  const deeds = { reads: false, makes: false };
  function judge(name: string): void {
    const { reads, makes } = prospectsOf(imports.get(name)?.member ?? name);
    deeds.reads ||= reads;
    deeds.makes ||= makes;
  }
  function visit(node: Syntax, parameters: ReadonlySet<string>): void {
    if (skipped?.has(node)) return;
    const { type, value, children } = node;
    const [first, second] = children;
    if (type === "name") {
      // R passes over a parameter when it looks for a function, so the name is judged all the same.
      judge(value);
      if (!parameters.has(value)) uses.add(value);
    } else if (type === "member" && first && second?.type === "name") {
      judge(second.value);
      const dotted = value === "." ? dottedName(node) : undefined;
      if (dotted && imports.has(dotted.slice(0, dotted.indexOf(".")))) uses.add(dotted);
      else if (!value.startsWith("::")) visit(first, parameters);
    } else if (type === "assign" && first?.type === "name" && /^(=|<<?-)$/.test(value)) {
      // Giving a name a value is no use of it.
      for (const child of children.slice(1)) visit(child, parameters);
    } else if (type === "function") {
      const inner = new Set(parameters);
      for (const child of children) if (child.type === "parameter") inner.add(child.value);
      // A default is looked up outside the function, as in `def f(save=save)`.
      for (const child of children) visit(child, child.type === "block" ? inner : parameters);
    } else {
      if (type === "call" && prospectsOf(calleeName(node) ?? "").looksUp) {
        for (const { value: given } of argumentsOf(node))
          if (given?.type === "string" && NAME.test(given.value)) visit({ ...given, type: "name" }, new Set());
      }
      // An operator of one's own is a function too.
      if (type === "operator" && value.startsWith("%")) uses.add(value);
      for (const child of children) visit(child, parameters);
    }
  }
  for (const root of roots) visit(root, new Set());
  return { uses: [...uses], ...deeds };
}
