export const STAGES = ["library", "load", "wrangling", "analysis", "visualization", "saving", "comment"] as const;

export type Stage = (typeof STAGES)[number];

/** By line number. Blank lines have no entry. */
export type LineStages = Map<number, Stage>;

export interface Segment {
  startLine: number;
  endLine: number;
  stage: Stage;
  /** In a Jupyter notebook. */
  cell?: number;
}

/** The commonest stage, leaving `comment` aside. Of equally common ones, the one that comes first. */
export function mainStage(stages: (Stage | undefined)[]): Stage | undefined {
  const counts = new Map<Stage, number>();
  for (const stage of stages) if (stage && stage !== "comment") counts.set(stage, (counts.get(stage) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
