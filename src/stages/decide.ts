import type { Outline, Piece } from "./outline.js";
import { type LineStages, mainStage, STAGES, type Stage } from "./stage.js";

/** One piece's probability for each of `STAGES`. */
export type Scores = ArrayLike<number>;

const COMMENT = STAGES.indexOf("comment");
/** A magic or a shell command, as the comment that it has become. The encoder's words for `!ls` are those for `# ls`. */
const MAGIC = /^\s*# (%%?[a-z]|! ?[\w.])/i;

function likeliestCode(scores: Scores | undefined): Stage {
  const ranked = STAGES.map((stage, index) => ({ stage, score: index === COMMENT ? -1 : (scores?.[index] ?? 0) }));
  return ranked.reduce((best, next) => (next.score > best.score ? next : best)).stage;
}

/**
 * From each piece's scores to each line's stage, by the conventions of the labels: a statement is never a comment, a
 * magic is `library`, a frame takes its body's main stage, and a comment that describes code takes that code's.
 */
export function decide({ source, pieces }: Outline, scores: Scores[]): LineStages {
  const stages: LineStages = new Map();
  const set = (piece: Piece, stage: Stage): void => {
    for (const line of piece.lines) stages.set(line, stage);
  };
  const isRemark = (index: number): boolean => (scores[index]?.[COMMENT] ?? 0) > 0.5;
  const isMagic = ({ lines: [line = 1] }: Piece): boolean => MAGIC.test(source.lines[line - 1] ?? "");

  const frames = new Map<Piece["extent"], { header: Stage; pieces: Piece[] }>();
  for (const [index, piece] of pieces.entries()) {
    const stage = likeliestCode(scores[index]);
    if (piece.kind === "statement") set(piece, stage);
    if (piece.kind === "line") set(piece, isMagic(piece) ? "library" : isRemark(index) ? "comment" : stage);
    if (piece.kind !== "frame") continue;
    const frame = frames.get(piece.extent) ?? { header: stage, pieces: [] };
    frame.pieces.push(piece);
    frames.set(piece.extent, frame);
  }

  // Backwards, so that an inner frame is settled before the one round it.
  for (const [{ first, last, isCall }, frame] of [...frames].reverse()) {
    const body = Array.from({ length: last - first + 1 }, (_, offset) => stages.get(first + offset));
    // A long plot that holds a small function is still a plot.
    const header = isCall ? (frame.pieces[0]?.lines.map(() => frame.header) ?? []) : [];
    for (const piece of frame.pieces) set(piece, mainStage([...body, ...header]) ?? frame.header);
  }

  let below: Stage | undefined;
  for (const [index, piece] of [...pieces.entries()].reverse()) {
    if (piece.kind === "comment") set(piece, isRemark(index) ? "comment" : (below ?? "comment"));
    else below = mainStage([stages.get(piece.lines[0] ?? 0)]) ?? below;
  }
  return stages;
}
