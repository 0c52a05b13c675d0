import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { readSafetensors } from "../../src/models/embedded/safetensors.js";
import { UnusableModel } from "../../src/models/embedded/source.js";

const RUNS = { seed: 9, numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

function fileOf(header, data) {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, data]);
}

const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);

/** The values count up through the file, and the header lists the tensors backwards. */
const models = fc.array(fc.array(fc.nat(4), { maxLength: 3 }), { minLength: 1, maxLength: 4 }).map((shapes) => {
  let count = 0;
  const entries = shapes.map((shape, index) => {
    count += sizeOf(shape);
    return [`t${index}`, { dtype: "F32", shape, data_offsets: [4 * (count - sizeOf(shape)), 4 * count] }] as const;
  });
  const values = Array.from({ length: count }, (_, index) => index);
  return { header: Object.fromEntries(entries.reverse()), values, data: Buffer.from(Float32Array.from(values).buffer) };
});

async function valuesIn(file, chunkBytes = 64) {
  async function* chunks() {
    for (let at = 0; at < file.length; at += chunkBytes) yield file.subarray(at, at + chunkBytes);
  }
  const values = [];
  for await (const slab of readSafetensors("model.safetensors", chunks())) values.push(...slab.values);
  return values;
}

test("a whole file gives its values however it arrives, and one that is cut or padded is refused", () =>
  fc.assert(
    fc.asyncProperty(
      models,
      fc.integer({ min: 3, max: 200 }),
      fc.nat(),
      async ({ header, values, data }, chunkBytes, cut) => {
        const file = fileOf(header, data);
        expect(await valuesIn(file, chunkBytes)).toEqual(values);
        await expect(valuesIn(file.subarray(0, cut % file.length))).rejects.toThrow(UnusableModel);
        await expect(valuesIn(Buffer.concat([file, Buffer.of(0)]), chunkBytes)).rejects.toThrow(UnusableModel);
      },
    ),
    { ...RUNS, numRuns: RUNS.numRuns / 5 },
  ));

const size = fc.constantFrom(0, 1, 2, 2 ** 29, 2 ** 31, 2 ** 40, -1, 0.5);
const claims = fc.oneof(
  fc.array(size, { maxLength: 2 }).map((shape) => ({ dtype: "F32", shape, data_offsets: [0, 4 * sizeOf(shape)] })),
  fc.record({ dtype: fc.constantFrom("F16", "BF16", "I8"), shape: fc.array(size), data_offsets: fc.array(size) }),
  fc.jsonValue(),
);
const headers = fc.oneof(
  fc.dictionary(fc.constantFrom("t", "u", "__proto__", "__metadata__"), claims, { maxKeys: 2 }),
  fc.jsonValue(),
);
const spoilt = fc.oneof(
  fc.tuple(models, fc.nat(), fc.nat(255)).map(([{ header, data }, at, byte]) => {
    const file = fileOf(header, data);
    return file.fill(byte, at % file.length, (at % file.length) + 1);
  }),
  fc.tuple(headers, fc.uint8Array()).map(([header, data]) => fileOf(header, data)),
);

test("any other header is read or refused, and no memory is set aside on its word", async () => {
  const huge = fileOf({ t: { dtype: "F32", shape: [2 ** 40], data_offsets: [0, 2 ** 42] } }, Buffer.of());
  await fc.assert(
    fc.asyncProperty(spoilt, async (file) => {
      const outcome = await valuesIn(file).catch((error) => error);
      if (Array.isArray(outcome)) expect(2 * outcome.length).toBeLessThan(file.length);
      else expect(outcome).toBeInstanceOf(UnusableModel);
    }),
    { ...RUNS, examples: [[huge]] },
  );
});
