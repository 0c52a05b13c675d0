import { inflateSync } from "node:zlib";
import { type Difference, SAME } from "../result.js";
import type { Rules } from "./rules.js";

// Figures are compared by what they show. The dates and ids in their files differ at each save.

const TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  svg: "image/svg+xml",
};
const MOST = { pixels: 40_000_000, pictureBytes: 2_000_000, streamBytes: 100_000_000 };
/** Of 255: how far smoothing may move a pixel's colour. */
const SHADE = 2;

const extensionOf = (path: string): string => path.replace(/.*\./, "").toLowerCase();

async function pixelsOf(content: Buffer): Promise<{ width: number; height: number; data: Buffer } | undefined> {
  if (content.length < 24 || content.readUInt32BE(16) * content.readUInt32BE(20) > MOST.pixels) return undefined;
  const { PNG } = await import("pngjs");
  try {
    return PNG.sync.read(content);
  } catch {
    return undefined;
  }
}

/** The share of the pixels that differ, or undefined if either file cannot be decoded. */
async function differingPixels(before: Buffer, after: Buffer): Promise<number | undefined> {
  const [a, b] = [await pixelsOf(before), await pixelsOf(after)];
  if (!a || !b) return undefined;
  if (a.width !== b.width || a.height !== b.height) return 1;
  let differing = 0;
  for (let at = 0; at < a.data.length; at++) {
    if (Math.abs((a.data[at] as number) - (b.data[at] as number)) <= SHADE) continue;
    differing++;
    at |= 3;
  }
  return differing / (a.width * a.height);
}

/** The streams of a PDF, which hold all that is drawn, without those that only describe the file. */
function drawingOf(pdf: string): string {
  const streams = [...pdf.matchAll(/(?<!end)stream\r?\n([\s\S]*?)endstream/g)].flatMap(({ 1: stream = "", index }) => {
    if (/\/Type\s*\/(XRef|ObjStm|Metadata)/.test(pdf.slice(pdf.lastIndexOf(" obj", index), index))) return [];
    try {
      return inflateSync(Buffer.from(stream, "latin1"), { maxOutputLength: MOST.streamBytes }).toString("latin1");
    } catch {
      return stream;
    }
  });
  return streams.length > 0 ? streams.join("\n") : pdf;
}

function withoutNames(svg: string): string {
  const ids = new Map([...svg.matchAll(/\bid=["']([^"']+)/g)].map(([, id], at) => [id, `${at}`]));
  return svg
    .replace(/<metadata>[\s\S]*?<\/metadata>|<!--[\s\S]*?-->|\r/g, "")
    .replace(/(?<=\bid=["']|#)[^"')\s;]+/g, (id) => ids.get(id) ?? id);
}

function shownBy(extension: string, content: Buffer): string {
  const text = content.toString("latin1");
  if (extension === "pdf") return drawingOf(text);
  if (extension === "svg") return withoutNames(text);
  // From a JPEG's first table of quantities on, all is picture.
  if (/^jpe?g$/.test(extension)) return text.slice(Math.max(0, text.indexOf("\xFF\xDB")));
  return text.replace(/^%%(CreationDate|Title):.*|\d{4}:\d\d:\d\d \d\d:\d\d:\d\d/gm, "");
}

export async function compareFigures(
  path: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
  rules: Rules,
): Promise<Difference> {
  const extension = extensionOf(path);
  const share = before && after && extension === "png" ? await differingPixels(before, after) : undefined;
  if (
    share === 0 ||
    (share === undefined && before && after && shownBy(extension, before) === shownBy(extension, after))
  )
    return SAME;
  const addressOf = (content: Buffer | undefined): string | null =>
    content && content.length <= MOST.pictureBytes
      ? `data:${TYPES[extension]};base64,${content.toString("base64")}`
      : null;
  return {
    status: !before ? "added" : after ? "changed" : "removed",
    values: [],
    notes: share && share < 1 ? [{ type: "pixels", share: Number(share.toPrecision(2)) }] : [],
    ...(rules.keepsPictures &&
      TYPES[extension] && { pictures: { before: addressOf(before), after: addressOf(after) } }),
  };
}
