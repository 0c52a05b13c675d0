import { z } from "zod";
import type { Cache } from "../cache/store.js";
import type { Unit } from "../languages/language.js";
import type { Project } from "../program/project.js";

/** For a function's id, the functions that were seen to call it while the project's tests ran. */
export type TracedCallers = ReadonlyMap<string, { path: string; id: string }[]>;

const MOST_CALLERS = 4;
const storedSchema = z.object({
  version: z.literal(1),
  callers: z.array(z.tuple([z.string(), z.array(z.object({ path: z.string(), id: z.string() }))])),
});

export function tracedFrom(callers: ReadonlyMap<Unit, Unit[]>): TracedCallers {
  const placeOf = ({ file, id }: Unit): { path: string; id: string } => ({ path: file.path, id });
  return new Map([...callers].map(([callee, own]) => [callee.id, own.slice(0, MOST_CALLERS).map(placeOf)]));
}

export function saveTraced(cache: Cache, traced: TracedCallers): Promise<void> {
  return cache.set("trace", "callers", { version: 1, callers: [...traced] });
}

export async function loadTraced(cache: Cache): Promise<TracedCallers> {
  return new Map((await cache.get("trace", "callers", storedSchema))?.callers);
}

/** Those that the project still has, as they are now. */
export async function tracedCallersOf(unit: Unit, traced: TracedCallers, project: Project): Promise<Unit[]> {
  const found: Unit[] = [];
  for (const { path, id } of traced.get(unit.id) ?? []) {
    const units = project.filesAt(path).flatMap((file) => file.units);
    found.push(...units.filter((other) => other.id === id));
  }
  return found;
}
