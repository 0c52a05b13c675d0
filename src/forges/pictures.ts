import { isChange, type ResultItem } from "../results/result.js";
import type { Report } from "../review/report.js";
import { digest } from "../text.js";
import type { Project, Write } from "./forge.js";
import { Rejected } from "./shared/failures.js";

// The pictures of a summary, which each forge keeps in its own way.

export interface Picture {
  /** Made from its content, so that equal names mean equal pictures, and no name holds words from the repository. */
  name: string;
  type: string;
  content: Buffer<ArrayBuffer>;
}

/** Addresses, by the names of pictures. */
export type Kept = Record<string, string>;

export interface Keeping {
  /** The id of the summary. */
  comment: string;
  /** What its marker remembers, which anyone who may edit the comment may have altered. */
  earlier: Kept;
  /** A bare repository to push from. There is none for a fork, whose files are never pushed. */
  mirror?: { repo: string; project: Project };
  /** Every write goes through this. */
  perform(write: Write): Promise<void>;
  /** Is told of each picture that is there, so that a later failure does not lose it. */
  onKept(name: string, url: string): void;
}

/** Has the forge hold these pictures for the summary, and as far as it can no others. It stores none twice. */
export type KeepPictures = (pictures: Picture[], keeping: Keeping) => Promise<void>;

const MOST_FIGURES = 10;
const ADDRESS = /^data:(image\/(png|jpeg|gif|svg)(?:\+xml)?);base64,/;
export const PICTURE_NAME = /^codegloss-[\da-f]{24}\.(png|jpeg|gif|svg)$/;

/** Takes a `data:` address. Undefined for any but a picture's. */
export function pictureName(address: string): string | undefined {
  const extension = ADDRESS.exec(address)?.[2];
  return extension && `codegloss-${digest(address)}.${extension}`;
}

/** Those of the most telling figures from these sources. */
export function picturesIn({ results }: Report, sources: readonly ResultItem["source"][]): Picture[] {
  const figures = (results?.items ?? []).filter(
    (item) => item.pictures && isChange(item) && sources.includes(item.source),
  );
  const addresses = figures
    .slice(0, MOST_FIGURES)
    .flatMap(({ pictures }) => [pictures?.before ?? "", pictures?.after ?? ""]);
  return [...new Set(addresses)].flatMap((address) => {
    const name = pictureName(address);
    const [start = "", type = ""] = ADDRESS.exec(address) ?? [];
    return name ? { name, type, content: Buffer.from(address.slice(start.length), "base64") } : [];
  });
}

/** Tries each, since a forge may refuse one for its size or type and take the next. Then throws the first failure. */
export async function withEach(pictures: Picture[], keep: (picture: Picture) => Promise<void>): Promise<void> {
  const failures: unknown[] = [];
  for (const picture of pictures) {
    await keep(picture).catch((error: unknown) => {
      if (!(error instanceof Rejected)) throw error;
      failures.push(error);
    });
  }
  if (failures.length > 0) throw failures[0];
}
