import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { openCache } from "../../src/cache/store.js";
import { cachedEmbedder, chooseEmbedder, EMBEDDING_MODEL } from "../../src/models/embedder.js";
import { reviewOf } from "../support/changes.js";
import { testIf } from "../support/needs.js";
import { temporaryFolder } from "../support/repository.js";
import { serve, settingsFor, unavailable } from "./support.js";

const hub = process.env.CODEGLOSS_TEST_HUB;
const documented = (name, body) => `#' What ${name} is for.\n${name} <- function(d) ${body}\n`;

testIf(hub, "CODEGLOSS_TEST_HUB")(
  "real embeddings replace a damaged copy, find a shot by meaning, and are kept",
  async () => {
    const pool = documented("draw", "hist(d$income)") + documented("keep", "write.csv(d, 'table.csv')");
    const files = (name) => ({ "pool.R": pool, "a.R": `store <- function(x) saveRDS(x, '${name}')\n` });
    const cache = openCache({ root: temporaryFolder(), repository: "test" });
    const best = async (openEmbedder) => {
      const config = { shots: { strategy: "semantic" } };
      return (await reviewOf(files("file"), files("output"), { config, cache, openEmbedder })).changes[0].shots.at(-1);
    };
    const settings = await settingsFor({ HF_ENDPOINT: hub });
    const damaged = join(settings.modelsDir, "embeddings", EMBEDDING_MODEL.revision);
    mkdirSync(damaged, { recursive: true });
    writeFileSync(join(damaged, "model.onnx"), "cut short");
    const first = await best(chooseEmbedder(settings));
    expect(first.name).toBe("keep");
    expect(await best(undefined)).toEqual(first);
  },
);

test("an embedding model that is not the pinned one is refused", async () => {
  const { url } = await serve((_, response) => response.end("{}"));
  const embed = cachedEmbedder({
    cache: openCache({ root: temporaryFolder(), repository: "test" }),
    openEmbedder: chooseEmbedder(await settingsFor({ HF_ENDPOINT: url })),
  });
  expect(await unavailable(embed(["x"]))).toMatch(/checksum/);
});
