import { tipIn } from "../github/git.js";
import { Refusal } from "../github/routes.js";
import { withoutQuickActions } from "./routes.js";

/** The routes of the merge requests that are opened through the API. They are kept as the double of GitHub keeps its. */
export function proposalRoutesOf(state) {
  const { proposals, project } = state;
  const reply = (merge) => ({
    iid: merge.number,
    web_url: `${state.home}/-/merge_requests/${merge.number}`,
    state: merge.state === "open" ? "opened" : merge.state,
    description: merge.body,
    author: { id: merge.author },
    source_branch: merge.branch,
    target_branch: merge.target,
    source_project_id: project.id,
    target_project_id: project.id,
    sha: merge.head ?? tipIn(state.dir, merge.branch),
    merge_commit_sha: null,
    squash_commit_sha: merge.mergeCommit ?? null,
  });

  const at = "/projects/:project/merge_requests";
  return {
    [`GET ${at}`]: ({ query }) =>
      proposals
        .filter(({ branch }) => branch === query.get("source_branch"))
        .map(reply)
        .filter((merge) => ["all", merge.state].includes(query.get("state")))
        .reverse(),
    [`POST ${at}`]: ({ user, body: { source_branch: branch, target_branch: target, title, description } }) => {
      if (user.level < 30) throw new Refusal(403, "403 Forbidden");
      if (!tipIn(state.dir, branch)) throw new Refusal(400, "source_branch does not exist");
      if (proposals.some((merge) => merge.state === "open" && merge.branch === branch && merge.target === target)) {
        throw new Refusal(409, "Another open merge request already exists for this source branch");
      }
      const body = withoutQuickActions(state, description);
      proposals.push({ number: 8 + proposals.length, state: "open", author: user.id, branch, target, title, body });
      return reply(proposals.at(-1));
    },
    [`PUT ${at}/:iid`]: ({ iid, body: { description, target_branch, state_event } }) => {
      const merge = proposals.find(({ number }) => number === Number(iid));
      merge.body = withoutQuickActions(state, description);
      merge.target = target_branch ?? merge.target;
      if (state_event === "close") merge.state = "closed";
      return reply(merge);
    },
  };
}
