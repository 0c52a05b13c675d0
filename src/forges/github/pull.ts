import type { Note } from "../forge.js";
import type { Client } from "./client.js";

export const REPOSITORY = "/repos/{owner}/{repo}";

/** What every call about one pull request needs. */
export interface Pull {
  client: Client;
  owner: string;
  repo: string;
  number: number;
  /** The pull request's route. */
  path: string;
  account(): Promise<string>;
  note: Note;
}
