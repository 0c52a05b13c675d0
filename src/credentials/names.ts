// Whether a value is a credential, given the name that holds it. The less the name says, the more the value must.

export const MASK = "[credential]";

/**
 * - `any`: whatever is no placeholder, as under `password`;
 * - `odd`: what is no word, as under `token`, which a parser has too;
 * - `random`: what no person made up, as under `key`, which a table has too.
 */
export type Suspicion = "any" | "odd" | "random";

const PURPOSES =
  "api|access|secret|private|auth|authorization|licen[sc]e|subscription|app|consumer|encryption|signing|account|client|service|developer|ssh";
const ISSUERS = "bearer|refresh|session|bot|oauth|personal|github|gitlab|gh|slack|hf|redcap|qualtrics|zenodo|osf";
/** With the words of German, Dutch, French, Spanish and Portuguese. */
const PASSWORD =
  "pass ?w(or)?ds?|pass ?phrase|\\b(user)?pwd|passwort|kennwort|wachtwoord|mot de passe|contrasena|\\bsenha";
/** Each is matched against the end of a name whose words are joined by spaces. */
const NAMES: [Suspicion, RegExp][] = [
  ["any", new RegExp(`(${PASSWORD}|secret|\\bauthorization|\\b(${PURPOSES}) ?keys?)$`)],
  [
    "any",
    new RegExp(
      `(\\b(${PURPOSES}|${ISSUERS}) ?token|\\b(github|gitlab|gh) pat|\\b(db|sql|pg|s?ftp|smtp|mail|user|admin|root) ?(pass|pw))$`,
    ),
  ],
  ["odd", /(token|apikey|\b(pass|pw|auth|oauth|bearer|jwt|cookies?|creds?|credentials?|passcode))$/],
  ["random", /(keys?|\b(tokens|secrets|pat|sig|signature|appid|api|sas|salt|pepper|mdp))$/],
];
/** After these words, a name holds the same kind of thing. */
const QUALIFIER =
  /( (prod|production|dev|test|staging|live|old|new|default|backup|admin|value|val|str|string|text|plain|raw|db|v?\d+|[a-z]))+$/;
/** After these, it holds something about a credential. */
const ABOUT =
  / (file|filename|path|dir|url|uri|endpoint|name|names|col|column|field|id|type|kind|env|var|variable|hash|sha\d*|md5|prompt|label|header|pattern|regex|format|prefix|method|mode)$/;

function wordsOf(name: string): string {
  const parted = name.replace(/([a-z])(?=[A-Z])|([A-Za-z])(?=\d+$)/g, "$1$2 ");
  return (parted.toLowerCase().match(/[a-z\d]+/g) ?? []).join(" ");
}

const LONGEST_NAME = 80;
/** Every name that may hold a credential has one of these. */
export const HINT =
  /pass|pw|secret|auth|key|token|pat|bearer|jwt|cookie|cred|sig|api|appid|sas|salt|pepper|mdp|kennw|wachtw|sen[ah]/i;

export function suspicionOf(name: string): Suspicion | undefined {
  if (name.length > LONGEST_NAME || !HINT.test(name)) return undefined;
  const words = wordsOf(name).replace(QUALIFIER, "");
  const ending = (text: string): Suspicion | undefined => NAMES.find(([, pattern]) => pattern.test(text))?.[0];
  const own = ending(words);
  if (own || ABOUT.test(words)) return own;
  // As in `api_key_census`.
  const starts = [...words.matchAll(/ /g)].map(({ index }) => ending(words.slice(0, index)));
  return starts.includes("any") ? "odd" : starts.includes("odd") ? "random" : undefined;
}

/** What stands before the secret in an `Authorization` header. */
export const SCHEME = /^(bearer|basic|token|digest|bot|api-?key)(\s+|$)/i;
const TEMPLATE =
  /^(<.*>|\[.*\]|\$?\{.*\}|\$\(.*\)|\$[A-Z_]+|%(\(\w+\))?s|%[A-Z_]+%|(.)\3*|\W+)$|\{\w*\}|\[credential\]/s;
const VARIABLE = /^[A-Z]+(_[A-Z]+)*_(KEY|TOKEN|SECRET|PASSWORD|PASS|PWD|PAT)$/;
const STANDS_IN = /^(none|null|true|false|n\/a|unset|unknown|required|optional|string|text|character)$/;
const INSTRUCTS = /\b(your|here|insert|enter|placeholder|redacted)\b|^(your|insert)/;
const NAMES_ITSELF =
  /^((my|the|a|x|api|access|auth|client|user|db) ?)*(password|passwd|pwd|pass|secret|token|key|authorization)$/;
const PLACE =
  /^(~|\.\.?)?\/[\w./ -]*$|^[A-Za-z]:[\\/]|^\w+:\/\/|\.(json|txt|pem|key|p12|rds|ya?ml|[ct]sv|env|ini|cfg|rda|parquet|xlsx?|gz|zip|png|pdf|html?|py|r)$/i;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Such as `person_id`, `SYMBOL_SUB`, `camelCase` and `wave_2020`. */
const WORDS = /^(?:(?:[a-z]+|[A-Z]+|[a-z]*(?:[A-Z][a-z]+)+|\d{1,4})(?:[_./:+-]+|$))+$/;
const LONGEST_VALUE = 10_000;

function isPlaceholder(value: string): boolean {
  if (value.length < 4 || TEMPLATE.test(value) || VARIABLE.test(value)) return true;
  if (PLACE.test(value) && !(value.startsWith("/") && /^[^._ -]{30,}$/.test(value) && isRandom(value))) return true;
  const words = wordsOf(value);
  if (
    /\s/.test(value) &&
    (/[.:?]\s*$/.test(value) || value.split(/\s+/).length > 6 || /\b(password|key|token|secret)s?\b/.test(words))
  )
    return true;
  return (
    STANDS_IN.test(value.toLowerCase()) || NAMES_ITSELF.test(words) || (INSTRUCTS.test(words) && !/\d/.test(value))
  );
}

/** It is no word or name, so wherever else it stands, it is the same secret. */
export function isOdd(value: string): boolean {
  return value.length >= 6 && /^[!-~]+$/.test(value) && !WORDS.test(value) && !/[\\^|*[\](){}<>]{2}|^\^/.test(value);
}

export function isRandom(value: string): boolean {
  if (UUID.test(value)) return true;
  const mixes = (run: string): boolean => {
    const turns = run.match(/\d(?=\D)|\D(?=\d)/g)?.length ?? 0;
    const cases = run.match(/[a-z][A-Z]/g)?.length ?? 0;
    return (
      (turns >= 2 && run.length >= 16) ||
      (turns >= 4 && run.length >= 10) ||
      (run.length >= 20 && (turns >= 1 || cases >= run.length / 5))
    );
  };
  return /^[\w.+/=~:-]+$/.test(value) && value.split(/[^A-Za-z\d+/]/).some((run) => mixes(run) && !WORDS.test(run));
}

export function isCredential(suspicion: Suspicion | undefined, value: string): boolean {
  if (!suspicion || value.length > LONGEST_VALUE || isPlaceholder(value)) return false;
  return suspicion === "any" || isRandom(value) || (suspicion === "odd" && value.length >= 8 && isOdd(value));
}

/** The one of two that asks more of the value. */
export function atMost(suspicion: Suspicion | undefined, most: Suspicion): Suspicion | undefined {
  const order = ["random", "odd", "any"];
  return suspicion && (order.indexOf(suspicion) < order.indexOf(most) ? suspicion : most);
}
