import { type Method, type SegmentOptions, segmentWithCode } from "../api/segment.js";
import { renderSegmentsTerminal } from "../render/stage-listing.js";
import { renderSegmentsMarkdown, renderSegmentsMermaid } from "../render/stage-map.js";
import { type Format, print } from "./output.js";

export interface SegmentFlags extends SegmentOptions, Omit<Method, "method"> {
  format: Format | "mermaid";
  method: Method["method"] | "encoder";
}

export async function runSegment(operands: string[], { format, method, ...flags }: SegmentFlags): Promise<void> {
  const asked = method === "encoder" ? undefined : { ...flags, method };
  const { report, code } = await segmentWithCode(operands, flags, asked);
  print(report, format === "mermaid" ? "markdown" : format, {
    text: (_, terminal) => renderSegmentsTerminal(report, code, terminal),
    markdown: format === "mermaid" ? renderSegmentsMermaid : renderSegmentsMarkdown,
  });
  if (report.files.length === 0) process.exitCode = 1;
}
