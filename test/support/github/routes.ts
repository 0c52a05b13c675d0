import { filesOf, followLine, hunkOf, isInHunk } from "./git.js";

export class Refusal extends Error {
  constructor(
    readonly status,
    message,
    readonly errors?,
  ) {
    super(message);
  }
}

const unprocessable = (reason) => new Refusal(422, "Unprocessable Entity", [reason]);
export const userOf = (login) => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });

function found(list, id) {
  const item = list.find((candidate) => candidate.id === Number(id));
  if (!item) throw new Refusal(404, "Not Found");
  return item;
}

function checkedBody(body) {
  if (!body?.trim()) throw unprocessable("Body can't be blank");
  if (body.length > 65_536) throw unprocessable("Body is too long (maximum is 65536 characters)");
  return body.trim();
}

/** GitHub's description demands `start_side` with `start_line`. */
function checkRange(patch, { line, side, start_line, start_side }) {
  if (!start_side) throw unprocessable("Pull request review thread start side must be given with the start line");
  if (start_side === side && start_line >= line) {
    throw unprocessable("Pull request review thread start line must precede the end line.");
  }
  if (hunkOf(patch, start_side, start_line) !== hunkOf(patch, side, line)) {
    throw unprocessable("Pull request review thread start line must be part of the same hunk as the line.");
  }
}

/** The REST routes of one repository with one pull request. Any token that may write can edit anyone's comment. */
export function routesOf(state) {
  const { pull } = state;
  const files = (head) =>
    filesOf(state.dir, pull.base, head).map((file) =>
      state.withoutPatch.includes(file.filename) ? { ...file, patch: undefined } : file,
    );
  const isPending = (review) => review.state === "PENDING";
  const visible = () =>
    state.inline.filter(({ review }) => !state.reviews.some((r) => r.id === review && isPending(r)));
  const remove = (list, id) => void list.splice(list.indexOf(found(list, id)), 1);

  const commentReply = (fragment) => (comment) => ({
    id: comment.id,
    node_id: `C_${comment.id}`,
    body: comment.body,
    user: comment.login === null ? null : userOf(comment.login),
    html_url: `${state.home}/pull/${pull.number}#${fragment}${comment.id}`,
  });
  const issueReply = commentReply("issuecomment-");
  const inlineReply = (comment) => ({
    ...commentReply("discussion_r")(comment),
    path: comment.path,
    side: comment.side,
    line: lineNow(state, comment) ?? undefined,
    original_line: comment.line,
    ...(comment.start_line && {
      start_line: lineNow(state, comment) && lineNow(state, { ...comment, line: comment.start_line }),
      start_side: comment.start_side,
      original_start_line: comment.start_line,
    }),
    in_reply_to_id: comment.replyTo,
  });
  const reviewReply = (review) => ({ ...commentReply("pullrequestreview-")(review), state: review.state });

  /** All or nothing, and without naming the culprit. */
  function addReview(login, { commit_id = pull.head, event, body = "", comments = [] }) {
    if (state.reviews.some((review) => isPending(review) && review.login === login)) {
      throw unprocessable("User can only have one pending review per pull request");
    }
    const diff = files(commit_id);
    const checked = comments.map(({ path, line, side = "RIGHT", start_line, start_side, body }) => {
      const patch = diff.find((file) => file.filename === path)?.patch;
      if (!isInHunk(patch, side, line) || state.unresolvable.includes(path)) {
        throw unprocessable("Line could not be resolved");
      }
      if (start_line !== undefined) checkRange(patch, { line, side, start_line, start_side });
      return { path, line, side, start_line, start_side, body: checkedBody(body), login, commit: commit_id };
    });
    const review = { id: state.nextId++, login, body, state: event ? "COMMENTED" : "PENDING" };
    state.reviews.push(review);
    state.inline.push(...checked.map((comment) => ({ ...comment, id: state.nextId++, review: review.id })));
    return review;
  }

  const repository = "/repos/{owner}/{repo}";
  const pulls = `${repository}/pulls/{pull_number}`;
  const inline = `${repository}/pulls/comments/{comment_id}`;
  const conversation = `${repository}/issues/{issue_number}/comments`;
  const comment = `${repository}/issues/comments/{comment_id}`;
  return {
    "GET /user": ({ login }) => {
      if (login.endsWith("[bot]")) throw new Refusal(403, "Resource not accessible by integration");
      return userOf(login);
    },
    [`GET ${repository}/collaborators/{username}/permission`]: ({ username }) => {
      const role = state.roles[decodeURIComponent(username)];
      if (!role) throw new Refusal(404, `${username} is not a user`);
      const permission = { maintain: "write", triage: "read" }[role] ?? role;
      return { permission, role_name: role, user: userOf(username) };
    },
    [`GET ${repository}/branches/{branch}`]: ({ branch }) => {
      const name = decodeURIComponent(branch);
      return { name, commit: { author: {}, committer: {} }, protected: state.protectedBranches.includes(name) };
    },
    [`GET ${pulls}`]: () => pullReply(state),
    [`GET ${pulls}/files`]: () => {
      if (state.diffTooSlow) throw new Refusal(state.diffTooSlow, "Sorry, this diff is taking too long to generate.");
      return files(pull.head);
    },
    [`GET ${pulls}/comments`]: () => visible().map(inlineReply),
    [`POST ${pulls}/comments`]: ({ login, body }) => {
      addReview(login, { commit_id: body.commit_id, event: "COMMENT", comments: [body] });
      return inlineReply(state.inline.at(-1));
    },
    [`POST ${pulls}/comments/{comment_id}/replies`]: ({ login, comment_id, body }) => {
      const root = found(state.inline, comment_id);
      if (root.replyTo) throw unprocessable("Replies to replies are not supported");
      state.inline.push({ ...root, id: state.nextId++, login, body: checkedBody(body.body), replyTo: root.id });
      return inlineReply(state.inline.at(-1));
    },
    [`GET ${pulls}/reviews`]: ({ login }) =>
      state.reviews.filter((review) => !isPending(review) || review.login === login).map(reviewReply),
    [`POST ${pulls}/reviews`]: ({ login, body }) => {
      if (body.event === "COMMENT") checkedBody(body.body);
      return reviewReply(addReview(login, body));
    },
    [`GET ${pulls}/reviews/{review_id}/comments`]: ({ review_id }) =>
      state.inline.filter(({ review }) => review === Number(review_id)).map(inlineReply),
    [`DELETE ${pulls}/reviews/{review_id}`]: ({ review_id }) => {
      const review = found(state.reviews, review_id);
      if (!isPending(review)) throw unprocessable("Can not delete a non-pending pull request review");
      remove(state.reviews, review.id);
      for (const { id } of state.inline.filter((draft) => draft.review === review.id)) remove(state.inline, id);
      return reviewReply(review);
    },
    [`GET ${inline}`]: ({ comment_id }) => inlineReply(found(state.inline, comment_id)),
    [`PATCH ${inline}`]: ({ comment_id, body }) =>
      inlineReply(Object.assign(found(state.inline, comment_id), { body: checkedBody(body.body) })),
    [`DELETE ${inline}`]: ({ comment_id }) => remove(state.inline, comment_id),
    [`GET ${conversation}`]: () => state.conversation.map(issueReply),
    [`POST ${conversation}`]: ({ login, body }) => {
      state.conversation.push({ id: state.nextId++, login, body: checkedBody(body.body) });
      return issueReply(state.conversation.at(-1));
    },
    [`GET ${comment}`]: ({ comment_id }) => issueReply(found(state.conversation, comment_id)),
    [`PATCH ${comment}`]: ({ comment_id, body }) =>
      issueReply(Object.assign(found(state.conversation, comment_id), { body: checkedBody(body.body) })),
    [`DELETE ${comment}`]: ({ comment_id }) => remove(state.conversation, comment_id),
  };
}

/** As on GitHub, `base.sha` stays where the branch was when the request was opened. */
export function pullReply({ pull, fullName }) {
  return {
    number: pull.number,
    state: pull.state,
    head: {
      sha: pull.head,
      ref: pull.branch ?? "feature",
      repo: { full_name: pull.fork ? "outsider/survey" : fullName },
    },
    base: { sha: pull.baseWhenOpened, ref: pull.base, repo: { full_name: fullName } },
  };
}

/** Null once the comment is outdated. */
function lineNow({ dir, pull }, { commit, path, side, line, start_line = line }) {
  if (!commit || commit === pull.head) return line;
  if (side === "RIGHT") {
    const range = Array.from({ length: Math.max(1, line - start_line + 1) }, (_, above) => line - above);
    const followed = range.map((each) => followLine(dir, commit, pull.head, path, each));
    return followed.includes(null) ? null : followed[0];
  }
  const patch = filesOf(dir, pull.base, pull.head).find((file) => file.filename === path)?.patch;
  return isInHunk(patch, side, line) ? line : null;
}

/** Answers the two queries that codegloss makes. It matches them by text, and test/forges/github/graphql.test.ts checks both sides. */
export function graphqlReply(state, login, { query, variables }) {
  if (/\bviewer\b/.test(query)) return { data: { viewer: { login } } };
  const threads = state.inline.filter((comment) => !comment.replyTo);
  const start = Number(variables.after ?? 0);
  const end = start + Math.min(state.pageSize, Number(/reviewThreads\(first: (\d+)/.exec(query)[1]));
  const nodes = threads.slice(start, end).map((comment) => ({
    isResolved: comment.resolved ?? false,
    isOutdated: lineNow(state, comment) === null,
    comments: { nodes: [{ id: `C_${comment.id}` }] },
  }));
  const pageInfo = { hasNextPage: end < threads.length, endCursor: String(end) };
  return { data: { repository: { pullRequest: { reviewThreads: { pageInfo, nodes } } } } };
}
