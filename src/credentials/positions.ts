import { calleeName, dottedName, nodesOf, type Syntax } from "../languages/syntax.js";
import type { Suspicion } from "./names.js";

// Credentials that no name announces, since they are passed by position.

/** A value, the name that holds it, and the most that this name may say. */
export type Slot = [name: string | undefined, value: Syntax | undefined, most?: Suspicion];

/** Calls that take a password, each with its place among the arguments. */
const PASSWORD_AT: [RegExp, number][] = [
  [
    /\b((syn)?login|authenticate|(HTTP)?(Basic|Digest|Proxy)Auth|basic_auth|HttpNtlmAuth|(cx_Oracle|oracledb)\.connect)$/i,
    1,
  ],
  [/\b((MySQLdb|pymysql|pymssql)\.connect|FTP(_TLS)?|odbcConnect|key_set_with_value)$/, 2],
  [/\breq_auth_basic$/, -1],
];
/** Calls that may take one anywhere after a host or a user, and those that take a service's key. */
const CONNECTS = /(connect(ion)?|dbPool|Gateway|API|Client|Session|setAccountInfo)$/i;
const TAKES_KEY = /^(login|register_\w+|redcap\w+|Project|Census|Fred|Github|googlemaps)$/;
/** An address whose password is put in by code. */
const OPEN_ADDRESS = /:\/\/[^\s/@]*:((%s|\{\w*\})@|$)/;

/** It has what people are made to put in a password, and is no host, path or name of a database. */
function isLikePassword({ type, value }: Syntax): boolean {
  const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value);
  return type === "string" && !/[\s/:]|\.[a-z]/.test(value) && (isMixed || /[!#$&*?]/.test(value));
}

const asPasswords = (nodes: Syntax[]): Slot[] => nodes.filter(isLikePassword).map((node) => ["password", node, "odd"]);

/** `given` are the call's arguments with no keyword. */
export function slotsByPosition(call: Syntax, given: Syntax[]): Slot[] {
  const callee = calleeName(call) ?? "";
  const place = PASSWORD_AT.find(([pattern]) => pattern.test(dottedName(call.children[0]) ?? callee))?.[1];
  const connects = CONNECTS.test(callee);
  return [
    ...(place !== undefined && given.length > 1 ? [["password", given.at(place)] satisfies Slot] : []),
    ...(connects ? asPasswords(given.slice(1)) : []),
    ...(TAKES_KEY.test(callee) ? given.map((value): Slot => ["key", value]) : []),
  ];
}

/** `"postgresql://lab:" + "…" + "@host"`, and the same by a format. */
export function slotsInAddress(node: Syntax): Slot[] {
  const isOpen = (part: Syntax | undefined): boolean => part?.type === "string" && OPEN_ADDRESS.test(part.value);
  const isJoined = node.children.some((part) => isOpen(part) || isOpen(part.children[0]));
  return isJoined ? asPasswords(nodesOf(node)) : [];
}

/** `["psql", "--password", "…"]` */
export function slotsInCommand(words: Syntax[]): Slot[] {
  return words.flatMap(({ type, value }, at): Slot[] => {
    const next = words[at + 1];
    if (type !== "string" || !value.startsWith("-") || next?.type !== "string" || next.value.startsWith("-")) return [];
    if (/^(-u|--user)$/.test(value)) return /^[^\s:]+:\S+$/.test(next.value) ? [["password", next, "odd"]] : [];
    return value === "-p" ? asPasswords([next]) : [[value, next, "odd"]];
  });
}
