import { createReadStream, existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Source, UnusableModel } from "./source.js";

export function folderSource(folder: string): Source {
  return {
    verb: "Converting",
    text: async (file) => (existsSync(join(folder, file)) ? readFile(join(folder, file), "utf8") : undefined),
    bytes(file) {
      if (!existsSync(join(folder, file))) throw new UnusableModel(`it has no ${file}`);
      return createReadStream(join(folder, file), { highWaterMark: 2 ** 20 });
    },
  };
}
