import { expect } from "@jest/globals";
import { ranOn, testWithPython } from "../support/results.js";

const TOTAL = 'print("Total:", «2¦1 + 1»)\n';
const within = (limits, code) => ranOn({ "a.py": TOTAL + code }, { results: { limits } });
const causeIn = (report) => report.item("python a.py").notes[0].cause;

testWithPython()("a step that passes the limit on memory is stopped, and the results are incomplete", async () => {
  // It waits until it is stopped, so the machine's speed does not matter.
  const report = await within({ memoryBytes: 50e6 }, 'import signal\nx = b"x" * 60_000_000\nsignal.pause()\n');
  expect(report.results.verdict).toBe("incomplete");
  expect(report.markdown).toContain("it passed the sandbox's limit on memory.");
});

for (const [how, code] of Object.entries({
  "one file, which is cut short on one side": 'open("o.csv", "w").write("a\\n" + "1\\n" * «10¦600_000»)\n',
  "many files, and then ends well": 'for i in range(3):\n    open(f"o{i}.txt", "w").write("x" * 400_000)\n',
  "a temporary file": 'import tempfile\nwith tempfile.TemporaryFile("w") as f:\n    f.write("x" * 1_200_000)\n',
})) {
  testWithPython()(`the limit on disk is named, and no file compared, where a step writes ${how}`, async () => {
    const report = await within({ diskBytes: 1e6 }, code);
    expect(report.results.verdict).toBe("incomplete");
    expect(causeIn(report)).toEqual({ why: "disk" });
    expect(report.items.filter(({ name }) => name.startsWith("o"))).toEqual([]);
  });
}

testWithPython()("a change in a file past the limit on files is still seen", async () => {
  const report = await within(
    { files: 2 },
    'for i in range(4):\n    open(f"o{i}.txt", "w").write(str(min(i, «2¦3»)))\n',
  );
  expect(report.changed).toEqual(["*: changed"]);
});
