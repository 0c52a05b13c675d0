import { expect, test } from "@jest/globals";
import { schema as published } from "@octokit/graphql-schema";
import { buildClientSchema, graphql } from "graphql";
import { connect } from "../../support/github/connect.js";
import { startGitHub } from "../../support/github/double.js";

const schema = buildClientSchema(published.json as any);

/** What GitHub would answer if it held the double's data: it validates the query, its variables and the data's types. */
const executed = ({ query, variables, reply }) =>
  graphql({ schema, source: query, variableValues: variables, rootValue: reply.data });

test("every GraphQL query, and the double's reply to it, fits GitHub's published schema", async () => {
  const github = await startGitHub({}, {});
  github.pageSize = 1;
  for (const line of [1, 2]) github.add("inline", { login: "github-actions[bot]", path: "a.R", side: "RIGHT", line });
  await connect(github).forge.threads();

  // The account, and two pages of threads.
  expect(github.queries.map(({ variables }) => variables?.after)).toEqual([undefined, null, "1"]);
  for (const asked of github.queries) expect(await executed(asked)).toEqual(asked.reply);

  const [, threads] = github.queries;
  const { errors } = await executed({ ...threads, query: threads.query.replace("isOutdated", "isStale") });
  expect(errors).toMatchObject([{ message: expect.stringContaining("isStale") }]);
});
