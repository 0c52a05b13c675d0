import type { ParsedFile } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import type { FreeRead, Spot } from "../../program/flow/findings.js";
import type { Doubt } from "../facts/fact.js";
import { formerOf, type Scene } from "../scene.js";
import type { Breakage } from "./breakage.js";
import { mayBePrepared } from "./elsewhere.js";

/** The breakage of a name that came with this package. */
export function lostPackage(
  library: string,
  { name, file: own }: FreeRead,
  spots: Spot[],
  doubt: Doubt | undefined,
  scene: Scene,
): Breakage[] {
  const file = own.host ?? own;
  const { importsOf } = file.language;
  const attachedBy = (other: ParsedFile | undefined): string[] =>
    [...(other?.imports.values() ?? [])].map(({ module }) => module);
  const brings = (one: string): boolean =>
    one === library || (file.language.program.catalogue.library(one).listing()?.attaches.includes(library) ?? false);
  const dropped = attachedBy(formerOf(file, scene)).find(brings) ?? library;
  if (mayBePrepared(file, dropped, scene.head, (other) => attachedBy(other).some(brings))) return [];
  const causes = scene.changes.filter(
    ({ before }) =>
      before && nodesOf(before.syntax).some((node) => importsOf(node).some(({ module }) => brings(module))),
  );
  const here = causes.filter(({ before }) => before?.file === formerOf(file, scene));
  const failure = {
    of: "package" as const,
    library: dropped,
    names: [name],
    isAttachedLater: attachedBy(file).includes(dropped),
  };
  return [{ failure, doubt, spots, causes: here.length > 0 ? here : causes }];
}

/** One breakage for all the names that went with a package. */
export function joined(all: Breakage[]): Breakage[] {
  const [first] = all;
  if (first?.failure.of !== "package") return all;
  const names = all.flatMap(({ failure }) => (failure.of === "package" ? failure.names : []));
  return [
    { ...first, failure: { ...first.failure, names: [...new Set(names)] }, spots: all.flatMap(({ spots }) => spots) },
  ];
}
