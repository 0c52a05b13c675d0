import { z } from "zod";
import { UsageError } from "../../errors.js";
import type { Client } from "../shared/client.js";

/** The first that lists a merge request's diffs. */
const OLDEST = "15.7";

/** Resolves with the server's version, such as `17.9.1-ee`, unless that is too old. */
export async function assertRecent(client: Client): Promise<string> {
  const { version } = await client.ask(z.object({ version: z.string().max(40) }), "GET /version");
  if (version.localeCompare(OLDEST, "en", { numeric: true }) >= 0) return version;
  throw new UsageError(`This GitLab is version ${version}, and codegloss needs ${OLDEST} or later. Have it upgraded.`);
}
