import { isUtf8 } from "node:buffer";
import { isRandom, suspicionOf } from "../credentials/names.js";
import { credentialsInText, maskedAt } from "../credentials/text.js";
import { parseChunks } from "../languages/chunks.js";
import { documentOf } from "../languages/document.js";
import { languageOf } from "../languages/index.js";
import { ParseFailure } from "../languages/parser.js";
import { LIMITS } from "../limits.js";

/** A file as examples see it. Code that never has a credential cannot show one, even encoded or in part. */
export interface MaskedFile {
  content: Buffer;
  secrets: string[];
}

/** Most files have no name or value that a rule of place could take, and so need no parse. */
function mayHoldCredential(text: string): boolean {
  const words = new Set(text.replace(/^\s*pass\s*$/gm, "").match(/[\w+/-]+/g));
  return [...words].some(
    (word) => /login/i.test(word) || /auth/i.test(word) || isRandom(word) || /any|odd/.test(suspicionOf(word) ?? ""),
  );
}

/** Undefined if it has nothing to mask, or is not a small text. */
export async function maskedFile(path: string, content: Buffer): Promise<MaskedFile | undefined> {
  if (content.length > LIMITS.fileBytes || content.includes(0)) return undefined;
  // A character for each byte keeps a file in any encoding as it is.
  const encoding = isUtf8(content) ? "utf8" : "latin1";
  const text = content.toString(encoding);
  const findings = credentialsInText(text);
  if (languageOf(path) && (findings.length > 0 || mayHoldCredential(text))) {
    try {
      const { source } = await parseChunks(documentOf(path, text.replace(/^\uFEFF/, "")));
      const secrets = source.credentials.map(({ written }) => written);
      return secrets.length > 0 ? { content: Buffer.from(source.text, encoding), secrets } : undefined;
    } catch (error) {
      if (!(error instanceof ParseFailure)) throw error;
    }
  }
  const secrets = findings.map(({ start, end }) => text.slice(start, end));
  return secrets.length > 0 ? { content: Buffer.from(maskedAt(text, findings), encoding), secrets } : undefined;
}
