import { expect } from "@jest/globals";
import { examplesOf, once, R_PACKAGE, testIn, versions } from "../support/examples.js";

// The documented call gives the same result on both sides, so only a variation of it shows each of these changes.

const R = {
  ...R_PACKAGE,
  "R/labels.R": `#' @examples
#' label_hour()(as.POSIXct("2020-01-01 12:00", tz = "UTC"))
label_hour <- function() {
  function(x) format(x, "%H:%M"«¦, tz = "UTC"»)
}

#' @examples
#' middle(c(2, 8))
middle <- function(x) {
  «mean(x)¦if (x[2] > x[1]) mean(x) else x[1]»
}
`,
};

const inR = once(() => examplesOf(...versions(R)));

testIn("R")("a returned function is called with a time in another zone", async () => {
  const [example] = (await inR()).unit("label_hour").examples;
  expect(example).toMatchObject({ differs: true, call: expect.stringMatching(/New_York|Tokyo/) });
});

testIn("R")("a vector of another length that now fails is found", async () => {
  expect((await inR()).unit("middle").examples[0]).toMatchObject({ verdict: "fails" });
});

testIn("Python")("an odd format string that now fails is found", async () => {
  const source = `def weight(grams, format="%.1f"):
    """Writes a weight.

    >>> weight(20, format="%.2f")
    '20.00 g'
    """
«¦    if float(format % grams) >= 1e6:
        return "over a tonne"
»    return format % grams + " g"
`;
  const { unit } = await examplesOf(...versions({ "weights.py": source }));
  const failing = unit("weight").examples.filter(({ verdict }) => verdict === "fails");
  expect(failing.map(({ call }) => call)).toContainEqual(expect.stringContaining("format="));
});
