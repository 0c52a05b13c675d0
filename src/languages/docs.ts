import type { Unit } from "./language.js";

/** A function's documentation, as far as it can be held against its signature. */
export type Documented =
  | { kind: "nowhere" }
  /** Inherited, shared or generated, or not expected of such a function. Nothing can be said of it. */
  | { kind: "elsewhere" }
  | {
      kind: "here";
      /** The parameters that it describes. */
      described: string[];
      /** Those of the signature that it should describe, if it describes any. */
      expected: string[];
      /** Whether it may describe this name. */
      allows(name: string): boolean;
    };

export interface DocRules {
  read(unit: Unit): Documented;
  /** Whether a file in the unit's folder adds to its documentation. Absent where no file can. */
  isExtendedBy?(unit: Unit, text: string): boolean;
}
