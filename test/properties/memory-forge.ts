import { ForgeUnavailable } from "../../src/forges/forge.js";

/**
 * A request on a forge that lives in memory, so that a property can publish thousands of times. It keeps a body as
 * forges do, trimmed and as UTF-8. A thread is outdated once its line has had other text.
 */
export function memoryForge(path, base: string[]) {
  let serial = 0;
  const state = {
    head: "0",
    lines: base,
    threads: [],
    comments: [],
    writes: [],
    /** Lines that take no comment, whatever the diff says. */
    refuses: new Set(),
    /** The write of this number goes through, and then seems to fail. */
    failsAt: -1,
    push(lines) {
      for (const thread of state.threads) thread.outdated ||= lines[thread.at - 1] !== state.lines[thread.at - 1];
      Object.assign(state, { lines, head: String(++serial) });
    },
  };
  const kept = (body) => Buffer.from(body.trim()).toString();
  const made = (body) => ({ id: String(++serial), url: `https://forge.test/${serial}`, body: kept(body) });
  const wrote = (what) => {
    if (state.writes.push(what) === state.failsAt) throw new ForgeUnavailable("502");
  };
  const editIn = (list) => async (id, body) => {
    state[list].find((item) => item.id === id).body = kept(body);
    wrote(`edit ${list} ${id}`);
  };
  const deleteIn = (list) => async (id) => {
    state[list] = state[list].filter((item) => item.id !== id);
    wrote(`delete ${list} ${id}`);
  };
  const forge: any = {
    number: 7,
    maxBodyLength: 65_536,
    request: async () => ({ head: state.head, targetBranch: "main", open: true }),
    async diff() {
      const changed = state.lines.flatMap((line, index) => (line === base[index] ? [] : index + 1));
      const spans = changed.map((line) => [line - 3, line + 3]);
      return [{ path, basePath: path, added: changed, deleted: changed, spans }];
    },
    threads: async () => state.threads.map((thread) => ({ ...thread, line: thread.outdated ? null : thread.at })),
    comments: async () => state.comments.map((comment) => ({ ...comment })),
    async openThreads(_head, drafts) {
      const refused = drafts.filter(({ anchor }) => state.refuses.has(anchor.line));
      for (const { anchor, body } of drafts.filter((draft) => !refused.includes(draft))) {
        state.threads.push({ ...made(body), at: anchor.line, outdated: false, resolved: false, answered: false });
      }
      wrote(`open ${drafts.map(({ anchor }) => anchor.line)}`);
      return refused;
    },
    async addComment(body) {
      state.comments.push(made(body));
      wrote("add comments");
      return state.comments.at(-1);
    },
    editThread: editIn("threads"),
    deleteThread: deleteIn("threads"),
    editComment: editIn("comments"),
    deleteComment: deleteIn("comments"),
  };
  return Object.assign(state, { forge });
}
