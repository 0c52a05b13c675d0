/** Something that is known to be true of a unit or of its change, and so can back a model's claim. */
export interface Ground {
  /** A whole sentence, made by rule. */
  text: string;
  source: "fact" | "code" | "documentation";
  /** Other wordings of it. Each must be true when it stands by itself. */
  ways: string[];
  /** Wordings that it shows to be false. */
  opposites?: string[];
  /** The rule's sentence and the bullets do not say it. */
  isNews: boolean;
  /** The model is shown it with a number, by which it can refer to it. */
  isOffered: boolean;
}

/** Every wording that takes one of the choices at each place. */
export function wordings(...places: (string | string[])[]): string[] {
  return places.reduce<string[]>(
    (starts, place) => starts.flatMap((start) => [place].flat().map((words) => `${start} ${words}`.trim())),
    [""],
  );
}
