import { z } from "zod";
import { notebookJson } from "./jupyter.js";

/** What a cell showed when the notebook was saved. It may hold records, and only `src/results` reads it. */
export type StoredOutput =
  | { type: "text"; text: string }
  | { type: "table"; names: string[]; rows: string[][] }
  /** The extension of its name tells its format. */
  | { type: "figure"; name: string; content: Buffer };

const text = z
  .union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))])
  .optional()
  .catch(undefined);
const outputSchema = z.object({
  name: text,
  text,
  data: z
    .object({ "text/plain": text, "text/html": text, "image/png": text, "image/jpeg": text, "image/svg+xml": text })
    .catch({}),
});
const notebookSchema = z.object({ cells: z.array(z.object({ outputs: z.array(outputSchema).catch([]) })) });

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };

function rowsIn(html: string): string[][] {
  return html
    .split(/<tr\b/)
    .slice(1)
    .map((row) =>
      row
        .split(/<t[hd]\b[^>]*>/)
        .slice(1)
        .map((cell) =>
          cell
            .replace(/<[^<>]*>/g, "")
            .replace(/&(\w+);/g, (whole, name) => ENTITIES[name] ?? whole)
            .trim(),
        ),
    );
}

/** A frame of pandas, polars or R. */
function tableIn(html: string): StoredOutput | undefined {
  const [, head, body] = html.split(/<thead\b|<tbody\b/);
  const [names] = rowsIn(head ?? "");
  return names && body ? { type: "table", names, rows: rowsIn(body.split("</table>")[0] ?? "") } : undefined;
}

function outputOf({ name, text, data }: z.infer<typeof outputSchema>): StoredOutput | undefined {
  const picture = data["image/png"] ?? data["image/jpeg"];
  if (picture)
    return {
      type: "figure",
      name: data["image/png"] ? "figure.png" : "figure.jpg",
      content: Buffer.from(picture, "base64"),
    };
  if (data["image/svg+xml"]) return { type: "figure", name: "figure.svg", content: Buffer.from(data["image/svg+xml"]) };
  const plain = name === "stderr" ? undefined : (text ?? data["text/plain"]);
  // The name of an object, such as a chart's, says nothing of it. Nor does the time that a cell took.
  const said = plain?.replace(/^(\[?<.*>\]?,?|Text\(.*|(CPU times|Wall time): .*|.* per loop \(.*)$/gm, "").trim();
  return tableIn(data["text/html"] ?? "") ?? (said ? { type: "text", text: said } : undefined);
}

/** By the number of their cell, counted from 1. */
export function storedOutputs(json: string): Map<number, StoredOutput[]> {
  const { cells = [] } = notebookSchema.safeParse(notebookJson(json)).data ?? {};
  return new Map(cells.map(({ outputs }, at) => [at + 1, outputs.flatMap((output) => outputOf(output) ?? [])]));
}
