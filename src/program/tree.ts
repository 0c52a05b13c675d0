import type { Import } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import type { Syntax } from "../languages/syntax.js";
import type { Binding, Formal } from "./binder.js";
import type { Entry } from "./catalogue/entry.js";
import type { Evaluation, Role } from "./catalogue/traits.js";

// The typed tree. Both languages are lowered to it, with names resolved and arguments bound. A node's span is that of
// the code as written, for quoting.

export interface Literal extends Span {
  kind: "literal";
  /** `nothing` is `NULL` or `None`, and `missing` is `NA` or `NaN`. */
  type: "string" | "number" | "true" | "false" | "nothing" | "missing" | "other";
  value: string;
}

export interface Variable extends Span {
  kind: "variable";
  name: string;
  /** A function around it binds the name. */
  isLocal: boolean;
  /** Its name as written, where it now goes by its place but a column may have that name too. */
  exposedAs?: string;
}

/** A name in a package or a module, under whatever prefix or alias: `dplyr::lag`, `np.pi`. */
export interface Export extends Span {
  kind: "export";
  /** A module has its dots, and a module itself has no name. */
  module: string;
  name: string;
  /** The variable that an import must have bound. */
  through: Variable | undefined;
}

export interface Member extends Span {
  kind: "member";
  object: Node;
  name: string;
  operator: string;
  /** If its object is a table, it is a column, and none of the table's own attributes. */
  mayBeColumn: boolean;
}

/** A function call, a method call or brackets. What a pipe or a method's object gives is the first argument. */
export interface Call extends Span {
  kind: "call";
  style: "function" | "method" | "brackets";
  /** Of a function call. */
  callee: Node | undefined;
  /** As written, without prefix or object. Empty if what is called has no name. */
  name: string;
  /** The library's function that it means. */
  entry: Entry | undefined;
  /** `sure` of the entry; or an `unknown package` may mask it; or it is a `guess` from the name alone. */
  certainty: "sure" | "unknown package" | "guess";
  arguments: Argument[];
  /** Undefined where the formals are not known. */
  signature: { formals: Formal[]; binding: Binding } | undefined;
  /** Its own code, without the steps before it. */
  own: Span;
  /** The pipe that feeds it, if that is a function which a package must supply. */
  pipe: Variable | undefined;
  /** The type of a join, where the code settles it. */
  joins?: string;
  /** Other things are written the same way, so only another version of it can confirm its job. */
  isDoubtful?: boolean;
  /** Of a method that many objects have: the call as the library's, for when another version of it shows that it is. */
  confirmed?(): Call;
  /** The code that it came from, for those who rewrite it. */
  written: Syntax;
}

export interface Argument extends Span {
  kind: "argument";
  keyword: string;
  spreads: boolean;
  /** Absent in an empty slot, as in `d[1, ]`. */
  value: Node | undefined;
  formal: Formal | undefined;
  role: Role | undefined;
  evaluation: Evaluation;
  /** It stands before the call: it is piped in, indexed, or the method's object. */
  isSubject: boolean;
  /** It spells out what the formal's default is. */
  isDefault: boolean;
  /** The shape of its code as written, where that names a column or a term. */
  verbatim: string | undefined;
}

/** A run of one operator. `~` makes a formula. */
export interface Operation extends Span {
  kind: "operation";
  operator: string;
  operands: Node[];
  /** The operator's function, if it is one that the code or a package defines. */
  definition?: Variable;
}

/** A string with values in it. Each part is a string, or a slot that is an `Other`. */
export interface Template extends Span {
  kind: "template";
  parts: Node[];
}

export interface Collection extends Span {
  kind: "collection";
  type: "list" | "tuple" | "set" | "dictionary";
  items: Node[];
}

export interface Pair extends Span {
  kind: "pair";
  key: Node;
  value: Node;
}

export interface Comprehension extends Span {
  kind: "comprehension";
  type: string;
  element: Node;
  clauses: ({ variable: Node; over: Node } | { condition: Node })[];
}

export interface Parameter extends Span {
  kind: "parameter";
  /** As written, with its stars. */
  name: string;
  default: Node | undefined;
  annotation: Annotation | undefined;
}

/** It is compared as written, and not evaluated. */
export interface Annotation extends Span {
  shape: string;
}

export interface Lambda extends Span {
  kind: "function";
  parameters: Parameter[];
  /** Lowered when it is first asked for. */
  readonly body: Block;
  decorators: Node[];
  annotation: Annotation | undefined;
  isAsync: boolean;
  /** The names that it binds, and its code as written. */
  locals: ReadonlySet<string>;
  written: Syntax;
}

export interface Class extends Span {
  kind: "class";
  bases: Node[];
  decorators: Node[];
  body: Block;
}

/** A definition is one too, with a function or a class for its value. */
export interface Assignment extends Span {
  kind: "assignment";
  target: Node;
  /** Absent where it only declares, or removes. */
  value: Node | undefined;
  /** `set`, `remove`, or the operator of an update: `+` for `+=`. */
  how: string;
  /** It sets a variable of the code around its function. */
  isOuter: boolean;
  annotation?: Annotation;
}

export interface Block extends Span {
  kind: "block";
  statements: Node[];
}

export interface Branch extends Span {
  kind: "branch";
  condition: Node;
  body: Block;
  otherwise: Block | undefined;
  /** Its body runs whenever the file is run as a script. */
  isMain?: boolean;
}

export interface Loop extends Span {
  kind: "loop";
  variable: Node | undefined;
  /** What it goes over, or with no variable, its condition. */
  head: Node | undefined;
  body: Block;
  otherwise: Block | undefined;
}

/** Any other statement with bodies: `with`, `try`, `match`, and their clauses. */
export interface Compound extends Span {
  kind: "compound";
  label: string;
  heads: Node[];
  body: Block;
  clauses: Compound[];
  /** Its body `always` runs, or `perhaps`, or is `tried`, so that a failure in it is expected. */
  runs: "always" | "perhaps" | "tried";
}

export interface Exit extends Span {
  kind: "exit";
  how: "return" | "raise" | "yield" | "break" | "continue";
  value: Node | undefined;
  /** It is the last expression of an R function. */
  isImplicit: boolean;
}

export interface Imports extends Span {
  kind: "imports";
  names: (Import & Span)[];
}

/** Code whose value only depends on its parts. */
export interface Other extends Span {
  kind: "other";
  label: string;
  parts: Node[];
}

export type Node =
  | Literal
  | Variable
  | Export
  | Member
  | Call
  | Argument
  | Operation
  | Template
  | Collection
  | Pair
  | Comprehension
  | Parameter
  | Lambda
  | Class
  | Assignment
  | Block
  | Branch
  | Loop
  | Compound
  | Exit
  | Imports
  | Other;
