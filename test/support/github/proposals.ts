import { gitIn, tipIn } from "./git.js";
import { Refusal, userOf } from "./routes.js";

const invalid = (message) => new Refusal(422, "Validation Failed", [{ message }]);

/** The routes of the pull requests that are opened through the API. */
export function proposalRoutesOf(state) {
  const { proposals, fullName } = state;
  const side = (ref, sha) => ({ ref, sha, repo: { full_name: fullName } });
  const reply = (pull) => ({
    number: pull.number,
    html_url: `${state.home}/pull/${pull.number}`,
    state: pull.state === "open" ? "open" : "closed",
    body: pull.body,
    user: userOf(pull.login),
    merged_at: pull.state === "merged" ? "2026-01-01T00:00:00Z" : null,
    merge_commit_sha: pull.mergeCommit ?? null,
    head: side(pull.branch, pull.head ?? tipIn(state.dir, pull.branch) ?? ""),
    base: side(pull.target, tipIn(state.dir, pull.target)),
  });
  function checkBody(body = "") {
    if (body.length > 65_536) throw invalid("body is too long (maximum is 65536 characters)");
  }

  const pulls = "/repos/{owner}/{repo}/pulls";
  return {
    [`GET ${pulls}`]: ({ query }) =>
      proposals
        .filter(({ branch }) => query.get("head") === `${fullName.split("/")[0]}:${branch}`)
        .map(reply)
        .filter((pull) => pull.state === query.get("state"))
        .reverse(),
    [`POST ${pulls}`]: ({ login, body: { head, base, title, body } }) => {
      if (login === "github-actions[bot]" && !state.actionsMayOpen) {
        throw new Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.");
      }
      checkBody(body);
      if (!tipIn(state.dir, head) || !gitIn(state.dir, "rev-list", `${base}..${head}`)) {
        throw invalid(`No commits between ${base} and ${head}`);
      }
      if (proposals.some((pull) => pull.state === "open" && pull.branch === head && pull.target === base)) {
        throw invalid(`A pull request already exists for ${head}.`);
      }
      proposals.push({ number: 8 + proposals.length, state: "open", login, branch: head, target: base, title, body });
      return reply(proposals.at(-1));
    },
    [`PATCH ${pulls}/{pull_number}`]: ({ pull_number, body: { base, ...fields } }) => {
      const pull = proposals.find(({ number }) => number === Number(pull_number));
      checkBody(fields.body);
      if (base && pull.state !== "open") throw invalid("Cannot change the base branch of a closed pull request.");
      return reply(Object.assign(pull, fields, base && { target: base }));
    },
  };
}
