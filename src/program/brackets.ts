import type { Syntax } from "../languages/syntax.js";
import { boundCall, type CallRules, type Written } from "./calls.js";
import type { Evaluation, Role, Traits } from "./catalogue/traits.js";
import type { Call, Node } from "./tree.js";
import { spanOf } from "./walk.js";

/** What stands between brackets, with what it decides there. */
export interface Key extends Written {
  role?: Role;
  evaluation?: Evaluation;
}

/** Brackets as a call, so that `d[d$age > 18, ]` is a row filter like any other. `name` tells their kinds apart. */
export function bracketsOf(
  node: Syntax,
  name: string,
  object: Node,
  keys: Key[],
  traits: Traits,
  rules: CallRules,
): Call {
  const subject = { ...spanOf(object), keyword: "", spreads: false, isSubject: true, value: object, syntax: undefined };
  const entry = {
    ...traits,
    library: "",
    name,
    formals: undefined,
    isListed: false,
    isDescribed: true,
    isPure: !traits.effect,
  };
  const own = { start: object.end, end: node.end };
  const common = {
    ...spanOf(node),
    style: "brackets",
    callee: undefined,
    name,
    entry,
    certainty: "sure",
    own,
    pipe: undefined,
    written: node,
  } as const;
  const call = boundCall(common, [subject, ...keys], undefined, rules);
  for (const [at, { role, evaluation = "plain" }] of keys.entries())
    Object.assign(call.arguments[at + 1] ?? {}, { role, evaluation });
  return call;
}
