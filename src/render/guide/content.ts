import type { LanguageName, Unit } from "../../languages/language.js";
import type { Segment, Stage } from "../../stages/stage.js";

// What a code guide says. All its text is plain, with code spans, and untrusted.

export interface GuideUnit {
  name: string;
  form: Unit["form"];
  language: LanguageName;
  /** Its parameters, as they are written. Null unless it is a function. */
  parameters: string | null;
  /** Of a run of statements: the variable that it makes, if any, and the functions that it goes through. */
  step: { makes: string | undefined; calls: string[] } | null;
  place: Omit<Segment, "stage">;
  stage: Stage | null;
  /** What its authors say of it. */
  summary: string;
  /** `outdated` if it was written for other code than today's. */
  explanation: { text: string; model: string; outdated: boolean; checked: boolean } | null;
  /** Code that was run, with what it gave. */
  example: string[];
}

export interface GuidePage {
  path: string;
  summary: string;
  segments: Segment[];
  /** Files and addresses, as the code spells them. Null stands for those that only a run would name. */
  reads: (string | null)[];
  writes: (string | null)[];
  packages: string[];
  units: GuideUnit[];
}

/** One file gives another data, or code. */
export interface Feed {
  from: string;
  to: string;
  /** The names of the data files. None where `to` only runs, imports or calls `from`. */
  through: string[];
}

export interface Guide {
  /** From the repository's root. */
  folder: string;
  pages: GuidePage[];
  feeds: Feed[];
  /** `kept` if it still has the page of an earlier run. */
  skipped: { path: string; reason: string; kept: boolean }[];
  /** Files past the limit. */
  omitted: number;
}
