import { createHash, randomBytes } from "node:crypto";
import { filesOf, followLine, gitIn } from "../github/git.js";
import { Refusal } from "../github/routes.js";

/** `level` is the role in the project: 20 reports, 30 develops, 40 maintains. */
export const USERS = {
  bot: { id: 11, level: 30, bot: true },
  maintainer: { id: 12, level: 40 },
  developer: { id: 13, level: 30 },
  reporter: { id: 14, level: 20 },
  outsider: { id: 15 },
  otherBot: { id: 16, level: 40, bot: true },
  blocked: { id: 17, level: 40, state: "blocked" },
};

const missing = (what) => new Refusal(404, `404 ${what} Not Found`);
const badLine = () => new Refusal(400, '400 Bad request - Note {:line_code=>["must be a valid line code"]}');

/** Stricter than any version of GitLab, which each exempt some blocks. */
export function withoutQuickActions(state, body) {
  return body
    .replaceAll("\r", "")
    .trim()
    .replace(/^\/(merge|approve|close|label|assign|title)\b.*\n?/gim, (line) => {
      state.quickActions.push(line.trim());
      return "";
    });
}

/** Each line of a file's diff as `[old, new]`, with null on the side that lacks it. */
function linesOf({ dir }, { base_sha, head_sha, old_path, new_path }) {
  const patch = gitIn(dir, "diff", "-M", "--unified=100000", base_sha, head_sha, "--", old_path, new_path);
  const marks = [...(patch.split(/^@@.*\n/m)[1] ?? "").matchAll(/^[ +-]/gm)].map(([mark]) => mark);
  let [before, after] = [0, 0];
  return marks.map((mark) => [mark === "+" ? null : ++before, mark === "-" ? null : ++after]);
}

/** An added line has only `new_line`, a deleted one only `old_line`, and any other both. */
function isLineOfDiff(state, position) {
  const { old_line = null, new_line = null } = position;
  return linesOf(state, position).some(([before, after]) => before === old_line && after === new_line);
}

export function diffRefsOf({ dir, merge }) {
  const start_sha = gitIn(dir, "rev-parse", merge.target).trim();
  return { base_sha: gitIn(dir, "merge-base", start_sha, merge.head).trim(), start_sha, head_sha: merge.head };
}

/** After a push, a position moves to the new diff if its line is still there. Otherwise a system note says so. */
export function tracePositions(state) {
  for (const { notes } of state.discussions.filter(({ notes }) => notes[0].position)) {
    const { position } = notes[0];
    const moved = { ...position, ...state.refs };
    const { head_sha, new_path, new_line } = position;
    if (new_line) moved.new_line = followLine(state.dir, head_sha, state.merge.head, new_path, new_line);
    if (isLineOfDiff(state, moved)) for (const note of notes) note.position = moved;
    else notes.push(noteOf(state, USERS.developer, "changed this line in a later version", { system: true, position }));
  }
}

export function noteOf(state, user, body, fields = {}) {
  return { id: state.nextId++, body, author: { id: user.id }, system: false, ...fields };
}

export function startDiscussion(state, note) {
  state.discussions.push({ id: createHash("sha1").update(String(note.id)).digest("hex"), notes: [note] });
  return state.discussions.at(-1);
}

export function requestFieldsOf({ merge, project }) {
  return {
    iid: merge.iid,
    state: merge.state,
    draft: merge.draft,
    source_branch: "feature",
    target_branch: merge.target,
    source_project_id: merge.fork ? project.id + 1 : project.id,
    target_project_id: project.id,
  };
}

/** The routes of one project with one merge request. */
export function routesOf(state) {
  const { merge } = state;
  const files = () => filesOf(state.dir, state.refs.base_sha, merge.head);
  const userOf = (id): any => Object.values(USERS).find((user) => user.id === Number(id));

  function textOf(body) {
    const text = withoutQuickActions(state, body);
    if (!text || text.length > 1_000_000) throw new Refusal(400, "400 Bad request - Note is blank or too long");
    for (const [fence, above] of text.matchAll(/^`{3,}suggestion:-(\d+)/gm)) {
      if (Number(above) > 100) state.violations.push(`GitLab would apply ${fence} to only 100 lines above`);
    }
    return text;
  }
  function checkPosition(position) {
    const { position_type, old_path, new_path } = position;
    const isOfDiff = Object.entries(state.refs).every(([name, sha]) => position[name] === sha);
    if (position_type !== "text" || !isOfDiff || state.lateReads > 0) throw badLine();
    const file = files().find(({ filename }) => filename === new_path);
    if (!file || old_path !== (file.previous_filename ?? new_path)) throw badLine();
    if (state.tooLarge.includes(new_path) || state.refusing.includes(new_path)) throw badLine();
    if (!isLineOfDiff(state, position)) throw badLine();
    const ends = position.line_range ? [position.line_range.start, position.line_range.end] : [];
    const lineCode = new RegExp(`^${createHash("sha1").update(new_path).digest("hex")}_\\d+_\\d+$`);
    if (!ends.every((end) => lineCode.test(end?.line_code))) throw badLine();
  }
  function discussion(id) {
    const found = state.discussions.find((candidate) => candidate.id === id);
    if (!found) throw missing("Discussion");
    return found;
  }
  function changeable({ note: id, discussion: within, user }) {
    const holder = (within ? [discussion(within)] : state.discussions).find(({ notes }) =>
      notes.some((note) => note.id === Number(id)),
    );
    if (!holder) throw missing("Note");
    const note = holder.notes.find((candidate) => candidate.id === Number(id));
    if (note.author.id !== user.id && user.level < 40) throw new Refusal(403, "403 Forbidden");
    return { holder, note };
  }
  const edit = (call) => Object.assign(changeable(call).note, { body: textOf(call.body.body) });
  function remove(call) {
    const { holder, note } = changeable(call);
    holder.notes.splice(holder.notes.indexOf(note), 1);
    if (holder.notes.length === 0) state.discussions.splice(state.discussions.indexOf(holder), 1);
  }

  const at = "/projects/:project/merge_requests/:iid";
  return {
    "GET /user": ({ user }) => ({ id: user.id, username: `user-${user.id}`, state: "active", bot: user.bot ?? false }),
    "GET /version": () => ({ version: state.version }),
    "GET /personal_access_tokens/self": ({ writes }) => ({ scopes: [writes ? "api" : "read_api"] }),
    "GET /users/:id": ({ id }) => ({ state: "active", bot: false, ...userOf(id), level: undefined }),
    "GET /projects/:project": () => state.project,
    "GET /projects/:project/members/all/:id": ({ id }) => {
      if (!userOf(id)?.level) throw missing("Member");
      return { id: Number(id), access_level: userOf(id).level };
    },
    "GET /projects/:project/repository/branches/:name": ({ name }) => ({ name, protected: name === "main" }),
    [`GET ${at}`]: () => ({
      ...requestFieldsOf(state),
      sha: merge.head,
      diff_refs: state.lateReads-- > 0 ? state.earlierRefs : state.refs,
    }),
    [`GET ${at}/diffs`]: ({ query }) => {
      const [major, minor] = state.version.split(".").map(Number);
      if (major * 100 + minor < 1507) throw new Refusal(404, "404 Not Found");
      if (Number(query.get("per_page")) > 30) throw new Refusal(500, "500 Internal Server Error");
      return (state.lateReads > 0 ? [] : files()).map(({ filename, previous_filename, patch }) => {
        const [collapsed, too_large] = [state.collapsed, state.tooLarge].map((paths) => paths.includes(filename));
        const diff = collapsed || too_large || !patch ? "" : `${patch}\n`;
        return { old_path: previous_filename ?? filename, new_path: filename, diff, collapsed, too_large };
      });
    },
    [`GET ${at}/discussions`]: () => state.discussions,
    [`POST ${at}/discussions`]: ({ user, body: { body, position } }) => {
      checkPosition(position);
      return startDiscussion(state, noteOf(state, user, textOf(body), { position, resolved: false }));
    },
    [`GET ${at}/discussions/:discussion`]: (call) => discussion(call.discussion),
    [`POST ${at}/discussions/:discussion/notes`]: (call) => {
      const { notes } = discussion(call.discussion);
      notes.push(noteOf(state, call.user, textOf(call.body.body), { position: notes[0].position }));
      return notes.at(-1);
    },
    [`PUT ${at}/discussions/:discussion/notes/:note`]: edit,
    [`DELETE ${at}/discussions/:discussion/notes/:note`]: remove,
    [`POST ${at}/notes`]: ({ user, body }) => startDiscussion(state, noteOf(state, user, textOf(body.body))).notes[0],
    "POST /projects/:project/uploads": ({ body: { file } }) => {
      if (!file?.name) throw new Refusal(400, "file is invalid");
      const url = `/uploads/${randomBytes(16).toString("hex")}/${file.name}`;
      state.uploads.set(url, file.content);
      return { id: state.nextId++, url, full_path: `/-/project/${state.project.id}${url}`, markdown: `![](${url})` };
    },
    [`PUT ${at}/notes/:note`]: edit,
    [`DELETE ${at}/notes/:note`]: remove,
  };
}
