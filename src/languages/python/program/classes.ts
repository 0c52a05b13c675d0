import type { Entry } from "../../../program/catalogue/entry.js";
import type { Node } from "../../../program/tree.js";
import { classOfVariable, keepsClass, methodOf } from "./catalogue.js";
import { lowered, type Scope } from "./lower.js";
import { binderOf } from "./lower-expressions.js";

/** A chain of assignments is followed back this far. */
const DEEPEST = 40;

function given({ gives, library }: Entry): string | undefined {
  if (!gives || !/^(\w+\.)?[A-Z]|^ndarray$/.test(gives)) return undefined;
  return gives.includes(".") ? gives : `${library}.${gives}`;
}

/** The class of a value, as `library.Class`, where the code that made it shows that. */
export function classOf(node: Node | undefined, scope: Scope): string | undefined {
  switch (node?.kind) {
    case "variable": {
      const { value } = binderOf({ ...node, type: "name", value: node.name, children: [], shape: "" }, scope) ?? {};
      if (value && !scope.top.classes.has(value) && scope.depth < DEEPEST) {
        scope.top.classes.set(value, undefined);
        const inner = value.type === "annotation" ? value.children[0] : value;
        const deeper = { ...scope, depth: scope.depth + 1 };
        scope.top.classes.set(value, classOf(inner && lowered(inner, deeper), deeper));
      }
      return (value && scope.top.classes.get(value)) ?? classOfVariable(node.name);
    }
    case "export":
      // As an annotation.
      return node.name === "DataFrame" || node.name === "SparkSession"
        ? `${node.module.split(".")[0]}.${node.name}`
        : undefined;
    case "member": {
      const kind = classOf(node.object, scope);
      return kind?.startsWith("pyspark.") ? given(methodOf(kind, node.name)) : undefined;
    }
    case "operation":
      return node.operator === "/" && classOf(node.operands[0], scope) === "pathlib.Path" ? "pathlib.Path" : undefined;
    case "call": {
      const {
        entry,
        style,
        certainty,
        arguments: [subject],
      } = node;
      const inherited = (): string | undefined => classOf(subject?.value, scope);
      if (style === "brackets") {
        const kind = inherited();
        return kind === "matplotlib.Axes" || (entry?.table && entry.table !== "pull") ? kind : undefined;
      }
      if (!entry || (style === "method" && certainty === "guess")) return undefined;
      return style === "method" && keepsClass(entry) ? inherited() : given(entry);
    }
    default:
      return undefined;
  }
}
