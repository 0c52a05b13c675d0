/** The level that stands for 0, as ONNX Runtime's MatMulNBits assumes. */
export const ZERO_LEVEL = 128;

/** Rounds each block to the nearest of 256 evenly spaced levels. A value is `(level - ZERO_LEVEL) * scale`. */
export function quantize(values: Float32Array, block: number): { levels: Uint8Array; scales: Float32Array } {
  const levels = new Uint8Array(values.length);
  const scales = new Float32Array(values.length / block);
  for (let start = 0; start < values.length; start += block) {
    let peak = 0;
    for (let at = start; at < start + block; at++) peak = Math.max(peak, Math.abs(values[at] as number));
    const inverse = peak === 0 ? 0 : (ZERO_LEVEL - 1) / peak;
    scales[start / block] = peak / (ZERO_LEVEL - 1);
    for (let at = start; at < start + block; at++) levels[at] = (values[at] as number) * inverse + ZERO_LEVEL + 0.5;
  }
  return { levels, scales };
}
