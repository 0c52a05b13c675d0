import type { ParsedFile } from "../../../languages/language.js";
import type { Node } from "../../../program/tree.js";
import { argumentsIn, subjectOf } from "../../../program/walk.js";
import { shorten } from "../../../text.js";
import type { Pair } from "../../diff/edit.js";
import { jobOf } from "../../diff/index.js";
import { ownSpan, QUOTE_LENGTH, textOf, valuesOf } from "../quote.js";
import type { Part } from "./parts.js";
import type { Step } from "./tables.js";

/** One version of a function or a script. */
export interface Version {
  file: ParsedFile;
  statements: Node[];
  steps: Step[];
  /** The other version has no such variable. */
  isPassing(name: string): boolean;
}

export interface Placed {
  step: Step;
  part: Part;
}

/** A part that both versions have. */
export type Link = Pair<Placed>;

export const partsIn = (step: Step): Placed[] => (step.work?.parts ?? []).map((part) => ({ step, part }));

/** A step of a chain is quoted without those before it, and brackets with their variable. */
export function stepText(step: Step): string {
  const { node } = step;
  const isOwn = node.kind === "call" && !(node.style === "brackets" && subjectOf(node)?.value?.kind === "variable");
  return shorten(textOf(step, isOwn ? ownSpan(node) : node), QUOTE_LENGTH);
}

/** R's brackets give a row of `NA` where their condition is `NA`. Other filters drop that row. */
export function keepsUnknown({ node, file }: Step): boolean {
  return (
    node.kind === "call" &&
    node.style === "brackets" &&
    file.language.program.isLazy &&
    argumentsIn(node, "rows").some(({ evaluation }) => evaluation !== "masked")
  );
}

export function partText({ step, part }: Placed): string {
  return part.node === step.node ? stepText(step) : shorten(textOf(step, part.node), QUOTE_LENGTH);
}

/** What a filter or a check tests. */
export function testText(step: Step): string {
  const { node } = step;
  const test = node.kind === "branch" ? node.condition : node.kind === "other" ? node.parts[0] : undefined;
  const given = node.kind === "call" ? (isFilter(step) ? argumentsIn(node, "rows") : node.arguments) : [];
  return shorten(test ? textOf(step, test) : valuesOf(step, given), QUOTE_LENGTH);
}

export const isFilter = ({ node }: Step): boolean => node.kind === "call" && jobOf(node) === "filter";
