import { isCode, type UnitChange } from "../changes/index.js";
import type { Config } from "../config/schema.js";
import type { Services } from "../docstrings/mend.js";
import { NEEDS_MODEL, type StaleDocs } from "../docstrings/report.js";
import type { Comparison } from "./comparison.js";

/** The documentation that a change made false. Each gives null if the config does not ask for that. */
interface DocumentationLayer {
  /** It is worked out once. */
  byRule(): Promise<StaleDocs | null>;
  /** Whether a model could mend what the rules left. */
  wantsModel(docs: StaleDocs | null): boolean;
  withModel(): Promise<StaleDocs | null>;
}

type Options = Pick<Services, "cache" | "openModel" | "openEmbedder" | "words"> & { config: Config };

export function documentationLayer(comparison: Comparison, heeded: UnitChange[], options: Options): DocumentationLayer {
  const { config, cache, openEmbedder, words } = options;
  const changes = heeded.filter((change) => !change.isTest && isCode(change));
  async function find(openModel: Options["openModel"]): Promise<StaleDocs | null> {
    if (!config.docs.suggest) return null;
    if (changes.length === 0) return { findings: [], files: [], words: {} };
    const { introducedBy } = await import("../docstrings/introduced.js");
    return introducedBy({ ...comparison, changes }, config, { cache, openModel, openEmbedder, words });
  }
  let found: Promise<StaleDocs | null> | undefined;
  return {
    byRule() {
      found ??= find(null);
      return found;
    },
    wantsModel: (docs) => !!options.openModel && !!docs?.findings.some(({ obstacle }) => obstacle === NEEDS_MODEL),
    withModel: () => find(options.openModel),
  };
}
