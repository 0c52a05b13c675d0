import type { ParsedFile } from "../languages/language.js";
import { distinct } from "../sets.js";
import { type Flow, flowOf } from "./flow/index.js";
import { covers, type Location, locate, UNKNOWN } from "./paths.js";
import { modulePath, type Project } from "./project.js";

/** A file or an address that code reads or writes. */
export interface Access {
  effect: "read" | "write" | "figure";
  /** As the code spells it, with `UNKNOWN` for each part that only a run would show. */
  text: string;
  /** Absent for an address, and where too little is known. */
  location: Location | undefined;
  /** Running the file does it, where another access lies in a function that the file only defines. */
  runs: boolean;
}

export interface Connections {
  /** What it reads and writes, itself or through the functions that it calls, in the order that it does so. */
  accesses: Access[];
  /** The paths of the files whose code it uses. */
  uses: string[];
  /** The packages that it takes from elsewhere. */
  packages: string[];
}

function accessesIn({ accesses, entry }: Flow, project: Project): Access[] {
  const found = accesses.filter(({ script, file, runs }) => (runs ? script === entry.path : file === entry));
  const isVaguer = ({ effect, text, runs }: (typeof found)[number]): boolean =>
    !runs && (text === UNKNOWN || found.some((other) => other.effect === effect && covers(text, other.text)));
  return distinct(
    found.filter((access) => !isVaguer(access)),
    ({ effect, text }) => `${effect} ${text}`,
  ).map(({ effect, text, runs }) => ({ effect, text, runs, location: locate(text, entry.path, project) }));
}

export function connectionsIn(file: ParsedFile, project: Project): Connections {
  const flow = flowOf(file, project, {
    enters: (_, isCalled) => isCalled,
    inspects: (closure) => closure.file === file,
    followsInspected: () => true,
  });
  const isHere = (one: { file: ParsedFile }): boolean => one.file === file;
  const pathOf = ({ module, name }: { module: string; name?: string }): string | undefined =>
    (name && modulePath(`${module}${module.endsWith(".") ? "" : "."}${name}`, file, project)) ||
    modulePath(module, file, project);
  const sourced = flow.runs
    .filter(isHere)
    .flatMap(({ text }) => locate(text, file.path, project) ?? [])
    .filter(({ committed }) => committed);
  const children = file.interludes
    .flatMap((one) => ("child" in one && locate(one.child, file.path, project)) || [])
    .filter(({ committed }) => committed);
  const siblings = flow.freeReads
    .filter(isHere)
    .flatMap(({ origin, ifAbsent }) =>
      origin?.from === "sibling" && ifAbsent === "fails" && file.language.program.isInPackage(file.path, project)
        ? origin.path
        : [],
    );
  const uses = [
    ...[...sourced, ...children].map(({ name }) => name),
    ...flow.imports.filter(isHere).flatMap((one) => pathOf(one) ?? []),
    ...siblings,
  ];
  const foreign = [...file.imports.values()].filter(
    ({ module, member }) => (pathOf({ module, name: member }) ?? file.path) === file.path && !/^(\.|__)/.test(module),
  );
  return {
    accesses: accessesIn(flow, project),
    uses: uses.filter((path) => path !== file.path),
    packages: foreign.map(({ module }) => file.language.libraryOf(module)),
  };
}
