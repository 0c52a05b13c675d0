import { isAncestor } from "../git/commits.js";
import { isDocsCommit } from "../git/docs-commit.js";
import { fetchCommit } from "../git/fetch.js";
import { moveBranch, PushRejected, remoteTip } from "../git/push.js";
import { gitOrNull } from "../git/run.js";
import { type DocsOffer, PAUSED, renderDocsRequest, TITLE, WITHDRAWN } from "../render/docs-request.js";
import { paragraphs } from "../render/markup.js";
import { ForgeUnavailable, type Note, type Project, type Write } from "./forge.js";
import { DOCS_BRANCH, type Proposal, type Proposals } from "./proposals.js";
import { type RefreshMarker, readRefreshMarker, writeRefreshMarker } from "./refresh-marker.js";

/** The marker and the text each take half of the 65,536 characters that GitHub allows, less room for `PAUSED`. */
const HALF_BODY = 32_000;

/** Where the documentation request is made. */
export interface Desk {
  /** A bare repository that holds `head`. */
  repo: string;
  project: Project;
  proposals: Proposals;
  /** The default branch, and the commit that it was at when the work began. */
  target: string;
  head: string;
  dryRun: boolean;
  note: Note;
}

/** The branch and its request, as they were found. */
export interface Standing {
  proposal: Proposal | null;
  marker: RefreshMarker | null;
  tip: string | null;
  /** `spent`: a person's commits, all of which have been merged. */
  holder: "nobody" | "codegloss" | "person" | "spent";
}

/** The default branch, ours or the request changed during the work, which is then out of date. */
export class Overtaken extends Error {}

export async function readStanding({ repo, project, proposals, head }: Desk): Promise<Standing> {
  const proposal = await proposals.latest();
  const found = { proposal, marker: readRefreshMarker(proposal?.body) };
  if (!(await remoteTip(repo, project.remote, DOCS_BRANCH))) return { ...found, tip: null, holder: "nobody" };
  const tip = await fetchCommit(repo, project.remote, `refs/heads/${DOCS_BRANCH}`, "docs");
  if (await isDocsCommit(repo, tip)) return { ...found, tip, holder: "codegloss" };
  const isSpent = proposal?.landed.includes(tip) || (await isAncestor(repo, tip, head));
  return { ...found, tip, holder: isSpent ? "spent" : "person" };
}

/** Git is asked too, since a forge may tell of the push before it marks the request as merged. */
export async function isOwnMerge(
  { repo }: Desk,
  { proposal, tip, holder }: Standing,
  commit: string,
): Promise<boolean> {
  if (proposal?.landed.includes(commit)) return true;
  const merged = await gitOrNull(repo, ["rev-parse", "--verify", "--quiet", `${commit}^2`]);
  return holder === "codegloss" && (tip === commit || tip === merged);
}

/** Says on the request, once, that it is no longer updated. */
export async function ensurePaused(desk: Desk, standing: Standing): Promise<void> {
  const { proposal } = standing;
  if (proposal?.state !== "open" || proposal.body === null || proposal.body.includes(PAUSED)) return;
  const wording = { target: proposal.target, body: paragraphs(proposal.body.trim(), PAUSED) };
  const run = (): Promise<void> => desk.proposals.edit(proposal.number, wording);
  await perform(desk, standing, [{ what: `say on ${proposal.url} that it is no longer updated`, run }]);
}

/** Closes our request and deletes our branch. Deleting the branch would close a person's request too. */
export async function ensureWithdrawn(desk: Desk, standing: Standing, kept: RefreshMarker): Promise<boolean> {
  const { proposal, holder } = standing;
  const open = proposal?.state === "open" ? proposal : null;
  if (open?.body === null) return false;
  const body = paragraphs(writeRefreshMarker({ ...kept, withdrawn: true }, HALF_BODY), WITHDRAWN);
  const writes: Write[] = [];
  if (open) writes.push({ what: `close ${open.url}`, run: () => desk.proposals.close(open.number, body) });
  if (holder === "codegloss") writes.push(moving(desk, standing, null));
  await perform(desk, standing, writes);
  return open !== null;
}

export interface Offered {
  status: "opened" | "updated" | "unchanged";
  url: string | null;
}

/** Leaves the branch at `commit`, with an open request. One that a person opened keeps its text. */
export async function ensureOffered(
  desk: Desk,
  standing: Standing,
  { commit, offer, marker }: { commit: string; offer: DocsOffer; marker: RefreshMarker },
): Promise<Offered> {
  const { proposals, target } = desk;
  const open = standing.proposal?.state === "open" ? standing.proposal : null;
  const body = paragraphs(writeRefreshMarker(marker, HALF_BODY), renderDocsRequest(offer, HALF_BODY));
  let url = open?.url ?? null;
  const writes = commit === standing.tip ? [] : [moving(desk, standing, commit)];
  if (!open) {
    const run = async (): Promise<void> => {
      ({ url } = await proposals.open(TITLE, { target, body }).catch(async (error: unknown) => {
        // The run for another push may just have opened it, and a forge refuses a second.
        const isTaken = !(error instanceof ForgeUnavailable) && (await proposals.latest())?.state === "open";
        throw isTaken ? new Overtaken() : error;
      }));
    };
    writes.push({ what: `open a request from ${DOCS_BRANCH} into ${target}`, run });
  } else if (open.body !== null && (open.body.replaceAll("\r", "").trim() !== body || open.target !== target)) {
    writes.push({ what: `edit ${open.url}`, run: () => proposals.edit(open.number, { target, body }) });
  }
  await perform(desk, standing, writes);
  return { status: !open ? "opened" : writes.length > 0 ? "updated" : "unchanged", url };
}

function moving({ repo, project }: Desk, { tip }: Standing, to: string | null): Write {
  const what = to ? `push the documentation to ${DOCS_BRANCH}` : `delete the branch ${DOCS_BRANCH}`;
  const run = (): Promise<void> =>
    moveBranch(repo, project.remote, DOCS_BRANCH, { from: tip, to }).catch(async (error: unknown) => {
      const hasMoved = error instanceof PushRejected && (await remoteTip(repo, project.remote, DOCS_BRANCH)) !== tip;
      throw hasMoved ? new Overtaken() : error;
    });
  return { what, run };
}

async function perform(desk: Desk, standing: Standing, writes: Write[]): Promise<void> {
  if (writes.length > 0 && !desk.dryRun && !(await isAsFound(desk, standing))) throw new Overtaken();
  for (const { what, run } of writes) {
    if (desk.dryRun) desk.note(`Would ${what}.`);
    else await run();
  }
}

async function isAsFound({ repo, project, proposals, target, head }: Desk, found: Standing): Promise<boolean> {
  if ((await remoteTip(repo, project.remote, target)) !== head) return false;
  if ((await remoteTip(repo, project.remote, DOCS_BRANCH)) !== found.tip) return false;
  const now = await proposals.latest();
  // The body holds the oldest push that the request answers for.
  return (["number", "state", "body"] as const).every((field) => now?.[field] === found.proposal?.[field]);
}
