const description = require("@octokit/openapi/generated/api.github.com.json");
const Ajv = require("ajv");
const addFormats = require("ajv-formats");

const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, logger: false }));

/** Inlines references, and drops the `nullable` without a `type` that OpenAPI 3.0 tolerates and Ajv does not. */
function resolved(node) {
  if (Array.isArray(node)) return node.map(resolved);
  if (!node || typeof node !== "object") return node;
  if (node.$ref) {
    const keys = node.$ref.split("/").slice(1);
    return resolved(keys.reduce((parent, key) => parent[key], description));
  }
  const entries = Object.entries(node).filter(([key]) => key !== "examples" && (key !== "nullable" || node.type));
  return Object.fromEntries(entries.map(([key, value]) => [key, resolved(value)]));
}

const FILLERS = { integer: 0, number: 0, boolean: false, array: [] };
const FORMATS = { uri: "https://example.org/", "date-time": "2026-01-01T00:00:00Z", email: "test@example.org" };

/** Adds the required fields that no test cares about. */
function filled(schema, value) {
  if (Array.isArray(value)) return value.map((item) => filled(schema.items, item));
  if (value === null || (value === undefined && schema.nullable)) return null;
  if (!schema.properties) return value ?? schema.enum?.[0] ?? FILLERS[schema.type] ?? FORMATS[schema.format] ?? "";
  const given = Object.keys(value ?? {}).filter((name) => value[name] !== undefined);
  const names = new Set([...(schema.required ?? []), ...given]);
  return Object.fromEntries([...names].map((name) => [name, filled(schema.properties[name], value?.[name])]));
}

const faultsOf = (schema, value) => (ajv.validate(schema, value) ? [] : [ajv.errorsText()]);
const operations = new Map();

/** GitHub's published description of a route, such as `GET /user`. */
exports.operationOf = (route) => {
  const [method, template] = route.split(" ");
  if (!operations.has(route)) operations.set(route, resolved(description.paths[template][method.toLowerCase()]));
  const { parameters = [], requestBody, responses } = operations.get(route);
  const bodySchema = requestBody?.content["application/json"].schema;
  const status = Object.keys(responses).find((code) => code.startsWith("2"));
  const replySchema = responses[status].content?.["application/json"].schema;
  return {
    status: Number(status),
    /** GitHub ignores fields that it does not know. Here they are faults, since they are mistakes. */
    requestFaults(query, body) {
      const unknown = [
        ...[...query.keys()].filter((name) => !parameters.some((known) => known.name === name && known.in === "query")),
        ...Object.keys(body ?? {}).filter((name) => !bodySchema?.properties[name]),
      ];
      return [...unknown.map((name) => `unknown field ${name}`), ...(bodySchema ? faultsOf(bodySchema, body) : [])];
    },
    reply(value) {
      if (!replySchema) return { json: undefined, faults: [] };
      const schema = replySchema.oneOf?.at(-1) ?? replySchema;
      const json = filled(schema, value);
      return { json, faults: faultsOf(schema, json) };
    },
  };
};
