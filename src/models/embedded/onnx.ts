import protobuf from "protobufjs";

/** The part of ONNX's schema that a decoder needs. The field numbers are those of onnx.proto. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated OperatorSet operatorSets = 8; }
  message OperatorSet { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float real = 2; optional int64 whole = 3; repeated int64 wholes = 8;
    optional int32 kind = 20;
  }
  message Tensor {
    repeated int64 shape = 1; optional int32 type = 2; repeated float reals = 4; repeated int64 wholes = 7;
    optional string name = 8; repeated Pair external = 13; optional int32 location = 14;
  }
  message Pair { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; optional Shape shape = 2; }
  message Shape { repeated Size sizes = 1; }
  message Size { optional int64 fixed = 1; optional string symbol = 2; }
`;

export const TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7 } as const;
const ATTRIBUTE_KINDS = { real: 1, whole: 2, wholes: 7 } as const;
const EXTERNAL = 1;
const OPERATOR_SETS = [
  { domain: "", version: 17 },
  { domain: "com.microsoft", version: 1 },
];

type Shape = (number | string)[];
/** A bare number is a whole one. */
type Attributes = Record<string, number | number[] | { real: number }>;

/** Values are known by their names, which every method returns. */
export interface GraphBuilder {
  input(name: string, type: keyof typeof TYPES, shape: Shape): string;
  output(name: string, value: string, shape: Shape): void;
  wholes(...values: number[]): string;
  real(value: number): string;
  /** A constant whose bytes lie in a file beside the graph. */
  stored(type: "float32" | "uint8", shape: number[], file: string, offset: number): string;
  /** The operator is `Name`, or `domain:Name` outside the standard set. */
  apply(operator: string, inputs: string[], attributes?: Attributes): string;
  encode(): Uint8Array;
}

export function buildGraph(): GraphBuilder {
  const graph: Record<"nodes" | "constants" | "inputs" | "outputs", object[]> = {
    nodes: [],
    constants: [],
    inputs: [],
    outputs: [],
  };
  const constant = (tensor: object): string => {
    const name = `constant${graph.constants.length}`;
    graph.constants.push({ name, ...tensor });
    return name;
  };
  return {
    input(name, type, shape) {
      graph.inputs.push(describe(name, type, shape));
      return name;
    },
    output(name, value, shape) {
      graph.nodes.push({ operator: "Identity", inputs: [value], outputs: [name] });
      graph.outputs.push(describe(name, "float32", shape));
    },
    wholes: (...wholes) => constant({ type: TYPES.int64, shape: [wholes.length], wholes }),
    real: (value) => constant({ type: TYPES.float32, reals: [value] }),
    stored(type, shape, location, offset) {
      const length = shape.reduce((a, b) => a * b, type === "uint8" ? 1 : 4);
      const external = Object.entries({ location, offset, length }).map(([key, value]) => ({ key, value: `${value}` }));
      return constant({ type: TYPES[type], shape, external, location: EXTERNAL });
    },
    apply(qualified, inputs, attributes = {}) {
      const [operator, domain] = qualified.split(":").reverse();
      const output = `${operator}${graph.nodes.length}`;
      graph.nodes.push({ operator, domain, inputs, outputs: [output], attributes: listed(attributes) });
      return output;
    },
    encode() {
      const model = { irVersion: 8, operatorSets: OPERATOR_SETS, graph: { name: "decoder", ...graph } };
      return protobuf.parse(SCHEMA).root.lookupType("Model").encode(model).finish();
    },
  };
}

function describe(name: string, type: keyof typeof TYPES, shape: Shape): object {
  const sizes = shape.map((size) => (typeof size === "number" ? { fixed: size } : { symbol: size }));
  return { name, type: { tensor: { type: TYPES[type], shape: { sizes } } } };
}

function listed(attributes: Attributes): object[] {
  return Object.entries(attributes).map(([name, value]) => {
    if (typeof value === "number") return { name, kind: ATTRIBUTE_KINDS.whole, whole: value };
    if (Array.isArray(value)) return { name, kind: ATTRIBUTE_KINDS.wholes, wholes: value };
    return { name, kind: ATTRIBUTE_KINDS.real, real: value.real };
  });
}
