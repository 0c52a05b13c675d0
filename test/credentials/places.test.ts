import { expect, test } from "@jest/globals";
import { withoutCredentials } from "../../src/credentials/text.js";
import { hashOf } from "../../src/languages/units.js";
import { printableJson } from "../../src/render/escape.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { parse, reviewOf, shownFacts } from "../support/changes.js";
import { mended } from "../support/docs.js";
import { versions } from "../support/examples.js";

const found = async (path, code) => (await parse(path, code)).source.credentials.map(({ written }) => written);
/** In pieces, so that no scanner takes this file for a leak. */
const GITHUB = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
const AWS = ["AKIA", "QW3RTY7UIOP2ASDF"].join("");

test.each([
  ["a.R", 'key <- "person_id"'],
  ["a.R", 'setkey(d, key = "visit_2020_q1"); merge(a, b, by = c(key = "ENSG00000141510"))'],
  ["a.R", 'unnest_tokens(d, word, text, token = "sentences"); if (token == "SYMBOL_FUNCTION_CALL") 1'],
  ["a.R", 'password <- Sys.getenv("DB_PASSWORD"); pw <- getPass("Enter password:")'],
  ["a.R", 'url <- paste0("https://x.invalid/?token=", token, "&page=2"); glue("postgres://u:{pw}@db")'],
  ["a.R", 'labels <- c(password = "Your password", api_key = "API key"); pat <- "^[a-z]+\\\\d{4}"'],
  ["a.R", 'md5 <- "9e107d9d372bb6826bd81d3542a419d6"; token_file <- "s3cr3t_2.rds"; pwd <- "/home/lab"'],
  ["a.R", 'api_key <- "YOUR_API_KEY"; secret <- "<put it here>"; password <- ""; token <- "xxxxxxxxxx"'],
  ["a.py", 'pad_token = "<pad>"; cls_token = "[CLS]"; max_tokens = 1000000; low_pass = "butterworth"'],
  ["a.py", 'h = {"Authorization": f"Bearer {token}", "key": "sample_id"}; h2 = {"Authorization": "Bearer " + t}'],
  ["a.py", 's3.get_object(Key="raw/2020/a1b2c3d4e5f6a7b8c9d0.csv"); cols = ["password", "username"]'],
  [
    "a.py",
    'def f(password):\n    """Log in.\n\n    password: The password of the user.\n    >>> f(password=given)\n    """',
  ],
  ["a.py", 'p.add_argument("--password", help="what to log in with"); credentials = "keys/service.json"'],
  ["a.py", 'sqlite3.connect("Cohort2020.db")'],
  ["a.py", 'client = MongoClient("db1.example.org", "wave2020")'],
  ["a.py", 'subprocess.run(["mkdir", "-p", "results", "--sort", "name"])'],
  ["a.R", 'salt <- "NaCl_10mM"'],
  ["a.R", 'paste0("http://localhost:", "8080", "/Wave1")'],
])("%s: %s holds no credential", async (path, code) => expect(await found(path, code)).toEqual([]));

test.each([
  ["a.R", 'password <- "letmein"', "letmein"],
  ["a.R", 'passphrase = "correct horse battery"', "correct horse battery"],
  ["a.R", "con <- connect(pwd = 19840412)", "19840412"],
  ["a.R", `x <- "${GITHUB}" # secretlint-disable-line`, GITHUB],
  ["a.py", `f("${AWS}")`, AWS],
  ["a.py", 'h = {"Authorization": "Token abcd1234"}', "abcd1234"],
  ["a.py", 'def f(user, password): pass\nf("lab", "letmein")', "letmein"],
  ["a.Rmd", '```{r}\nx <- (\npassword <- "letmein"\n```', "letmein"],
])("%s: %s holds %s", async (path, code, secret) => expect(await found(path, code)).toEqual([secret]));

test.each([
  ["a.R", 'dbConnect(drv, "jdbc:mysql://host/db", "lab", "SECRET")'],
  ["a.R", 'dbConnect(drv, "jdbc:oracle:thin:lab/SECRET@host:1521/db")'],
  ["a.R", 'redcap_read(uri, "SECRET")'],
  ["a.R", 'system("mysql -u lab -pSECRET db")'],
  ["a.R", 'system2("sshpass", c("-p", "SECRET", "ssh"))'],
  ["a.R", 'paste0("postgresql://lab:", "SECRET", "@host/db")'],
  ["a.R", 'kennwort <- "SECRET"'],
  ["a.R", 'salt <- "SECRET"'],
  ["a.py", 'pymysql.connect("host", "lab", "SECRET", "db")'],
  ["a.py", 'Census("SECRET")'],
  ["a.py", 'subprocess.run(["psql", "--password", "SECRET"])'],
  ["a.py", 'create_engine("postgresql://%s:%s@host/db" % ("lab", "SECRET"))'],
  ["a.py", 'create_engine("postgresql://lab:{}@host/db".format("SECRET"))'],
  ["a.py", `cursor.execute("CREATE USER lab WITH PASSWORD 'SECRET'")`],
])("%s: %s holds a credential that no English name announces", async (path, code) => {
  const secret = "Zq7vKx92mWp4Lt8R";
  expect(await found(path, code.replace("SECRET", secret))).toEqual([secret]);
});

test("a private key is masked line by line, so every line keeps its number", async () => {
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  const { source } = await parse(
    "a.py",
    `k = """${begin}\n${"MIIEowIBAAKCAQEA7b9x".repeat(3)}\nq0Zr==\n${end}"""\nx = 1\n`,
  );
  expect(source.lines.slice(1, 5)).toEqual(["[credential]", "[credential]", `${end}"""`, "x = 1"]);
});

test("a posted hash says nothing of the credential", async () => {
  const [one, other] = await Promise.all(
    ["letmein", "opensesame"].map((secret) => parse("a.R", `password <- "${secret}"`)),
  );
  expect(hashOf(one.units[0])).toBe(hashOf(other.units[0]));
});

test.each([
  ['password <- «Sys.getenv("P")¦"letmein"»', /^Adds a credential \(`password`\)/],
  ['password <- "«letmein¦opensesame»"', /^Changes a credential \(`password`\).*old one is still in the git history/],
  ['password <- «"letmein"¦Sys.getenv("P")»', /^Removes a credential \(`password`\).*still in the git history/],
])("%s is a hazard, on its own line", async (code, text) => {
  const { changes } = await reviewOf(...versions({ "a.R": `library(DBI)\n${code}\n` }));
  expect(changes).toMatchObject([{ status: "modified", placement: "inline", changedLines: { head: [2] } }]);
  expect(changes[0].facts[0]).toMatchObject({ kind: "hazard", text: expect.stringMatching(text) });
});

test("one that only moves is no hazard, and is masked under its old name too", async () => {
  const report = await reviewOf(
    ...versions({ "a.R": 'con <- f(«"s3cr3t-Pw9"¦pw»)\n', "b.R": '«¦password <- "s3cr3t-Pw9"»\n' }),
  );
  expect(JSON.stringify(report)).not.toContain("s3cr3t");
  expect(report.changes.flatMap(shownFacts).join()).not.toMatch(/Adds a credential|history/);
});

test("one in a comment, a file of parameters or a test's real token is a warning", async () => {
  const report = await reviewOf(
    { "a.R": "x <- 1\n" },
    {
      "a.R": 'x <- 1 # password = "letmein"\n',
      ".Renviron": "DB_PASSWORD=opensesame\n",
      "tests/test_a.py": `password = "made-up"\ntoken = "${GITHUB}"\n`,
    },
  );
  expect(report.warnings.map((text) => text.split(",")[0])).toEqual([
    "`a.R`: Adds a credential (`password`)",
    "`tests/test_a.py`: Adds a credential (`token`)",
    "`.Renviron`: Adds a credential (`DB_PASSWORD`)",
  ]);
  expect(renderMarkdown(report)).not.toMatch(/letmein|opensesame|ghp_/);
});

test("a review offers no mend whose patch would quote one, and docs --write keeps it in the file", async () => {
  const [base, head] = versions({ "a.R": 'password <- "letmein"\n# Keep age over 18\nd <- d[d$age > «18¦21», ]\n' });
  expect((await reviewOf(base, head)).docs).toMatchObject({ files: [], findings: [{ mended: false }] });
  expect((await mended(head, { base })).files["a.R"]).toBe(head["a.R"].replace("over 18", "over 21"));
});

test("what another program said is masked as it is printed, and JSON stays JSON", () => {
  const said = `cannot reach "https://lab:letmein@x.invalid/a?sig=abc123XYZ" with ${GITHUB}\n`;
  const masked = 'cannot reach "https://lab:[credential]@x.invalid/a?sig=[credential]" with [credential]\n';
  expect([withoutCredentials(said), JSON.parse(printableJson({ said })).said]).toEqual([masked, masked]);
});
