import { expect } from "@jest/globals";
import { once } from "../support/examples.js";
import { ranOn, survey, testWithPython } from "../support/results.js";

const test = testWithPython("statsmodels", "sklearn", "matplotlib");

const tightened = once(() =>
  ranOn({
    "data/d.csv": survey(),
    "README.md": "Run it:\n\n    python src/fit.py data/d.csv \\\n      results\n",
    "src/clean.py": "def adults(d):\n    return d[d.age >= «18¦21»]\n",
    "src/fit.py": `import sys

import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

from clean import adults


def main(source, folder):
    d = adults(pd.read_csv(source))
    print(smf.ols("mood ~ sleep", data=d).fit().summary())
    difference = stats.ttest_ind(d.mood[d.happy == 1], d.mood[d.happy == 0])
    X = d[["sleep", "age"]]
    tree = DecisionTreeClassifier(max_depth=2).fit(X, d.happy)
    accuracy = round(tree.score(X, d.happy), 3)
    print(f"Accuracy: {accuracy}")
    d.describe().to_pickle(f"{folder}/summary.pkl")
    plt.plot([1, 2])
    plt.savefig(f"{folder}/fixed.pdf")
    plt.figure()
    plt.hist(d.age)
    plt.show()
    return difference


if __name__ == "__main__":
    main(*sys.argv[1:])
`,
  }),
);

test("a script is run with its README's arguments, and a fit that is never assigned is seen", async () => {
  const report = await tightened();
  expect(report.results.ran).toEqual(["python src/fit.py data/d.csv results"]);
  const fit = report.items[0];
  expect(fit).toMatchObject({
    kind: "model",
    path: "src/fit.py",
    line: 14,
    notes: [{ type: "sign" }, { type: "significance", term: "sleep" }],
  });
  expect(report.value(fit.name, "n")).toEqual([200, 150]);
  expect(report.causesOf(fit.name)).toEqual(["adults"]);
});

test("tests, scores and figures are compared", async () => {
  const report = await tightened();
  expect(report.changed).toEqual(
    expect.arrayContaining(["difference: changed", "accuracy: changed", "tree: changed", "plot 1: changed"]),
  );
  expect(report.item("results/fixed.pdf").status).toBe("same");
  const [before] = report.value("accuracy", "value");
  expect(report.markdown).toContain(`\`Accuracy: ${before}\``);
  expect(report.results.isUnseeded).toBe(true);
});

test("a plot that was shown is not drawn into the next, and can still be saved", async () => {
  const report = await ranOn({
    "a.py":
      'import matplotlib.pyplot as plt\n\nplt.plot([1, «2¦3», 1])\nplt.show()\nplt.savefig("first.png")\nplt.plot([5, 6])\nplt.show()\n',
    "tools/index.py": 'import glob\n\nprint(glob.glob("*"))\n',
  });
  expect(report.results.ran).toEqual(["python a.py"]);
  expect(report.changed).toEqual(["first.png: changed", "plot 1: changed"]);
  expect(report.item("plot 2").status).toBe("same");
});

testWithPython("pandas")("a notebook is run after the script that feeds it, and its own cell is blamed", async () => {
  const cells = [
    "import pandas as pd\n%matplotlib inline\nd = pd.read_csv('../work/clean.csv')",
    "unused = «1¦2»",
    "d = d[d.age >= «18¦21»]",
    "d.mood.mean()",
  ];
  const report = await ranOn({
    "d.csv": survey(),
    "z_clean.py": "import pandas as pd\n\npd.read_csv('d.csv').to_csv('work/clean.csv', index=False)\n",
    "notebooks/n.ipynb": JSON.stringify({
      metadata: {},
      cells: cells.map((source) => ({ cell_type: "code", source })),
    }),
  });
  expect(report.results.ran).toEqual(["python z_clean.py", "notebooks/n.ipynb"]);
  expect(report.item("d.mood.mean()")).toMatchObject({ status: "changed", cell: 4, values: [{ name: "value" }] });
  expect(report.gist).toContain("because of the edit at cell 3 of `n.ipynb`");
});

testWithPython("pandas")("any Python that a command starts is watched, whatever its PYTHONPATH", async () => {
  const report = await ranOn(
    {
      "d.csv": survey(),
      "lib/lab.py":
        "import pandas as pd\n\n\ndef load():\n    d = pd.read_csv('d.csv')\n    d = d.query('age >= «18¦21»')\n    return d\n",
      "go.py": "import lab\n\nprint('Rows:', len(lab.load()))\n",
      "all.sh": "PYTHONPATH=lib python3 go.py\n",
    },
    { run: ["sh all.sh"] },
  );
  expect(report.value("d", "rows")).toEqual([200, 150]);
  expect(report.markdown).toContain("| `Rows: 200` | `Rows: 150` |");
});
