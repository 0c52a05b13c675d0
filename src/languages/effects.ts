/** What a call does beyond giving a value. `figure` writes a plot to a file, and `plot` draws one. */
export type Effect = "read" | "write" | "figure" | "plot" | "model" | "test";

/** From a function's own name, without its package. */
export type Effects = ReadonlyMap<string, Effect>;

export function effectsOf(groups: Record<Effect, string>): Effects {
  return new Map(
    Object.entries(groups).flatMap(([effect, names]) => names.split(/\s+/).map((name) => [name, effect as Effect])),
  );
}
