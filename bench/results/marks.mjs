// An analysis is one text, in which `--- PATH` starts a file and `# %%` a notebook's next cell.
// `«!label:old¦new»` marks an edit that changes a result, and `«=label:old¦new»` a harmless one.
const MARK = /«([!=]\w+):([^¦]*)¦([^»]*)»/g;

/** The files with the `applied` edits made, and where each mark then lies. An empty mark has no lines. */
export function render(source, applied = []) {
  const files = {};
  const places = [];
  for (const section of source.split(/^--- (?=\S)/m).slice(1)) {
    const [path] = section.split("\n", 1);
    const marked = section.slice(path.length + 1);
    const fill = (text) => text.replace(MARK, (_, label, old, edited) => (applied.includes(label) ? edited : old));
    for (const { 0: mark, 1: label, index } of marked.matchAll(MARK)) {
      const [above, own] = [fill(marked.slice(0, index)), fill(mark)];
      const first = above.split("\n").length;
      const lines = own.split("\n").flatMap((line, offset) => (line.trim() ? [first + offset] : []));
      const block = `${path}:${above.split(/\n\n|# %%\n/).length}`;
      places.push({ label, path, lines, block, cell: above.split("# %%\n").length });
    }
    files[path] = fill(marked);
  }
  return { files, places };
}

export function notebook(text) {
  const cells = text.split("# %%\n").map((code) => ({
    cell_type: "code",
    execution_count: null,
    metadata: {},
    outputs: [],
    source: code.trimEnd().split(/(?<=\n)/),
  }));
  const kernelspec = { display_name: "Python 3", language: "python", name: "python3" };
  return `${JSON.stringify({ cells, metadata: { kernelspec }, nbformat: 4, nbformat_minor: 4 }, null, 1)}\n`;
}
