// Turns the flat buffers of `src/result.rs` into the result that the manual describes.

/**
 * Gives `target` a field for each builder, which is called when that field is first read.
 * @param {object} target
 * @param {Record<string, () => unknown>} builders
 */
function withLazyFields(target, builders) {
  for (const [key, build] of Object.entries(builders)) {
    /** @param {unknown} value */
    const settle = (value) => {
      Reflect.defineProperty(target, key, { value, writable: true });
      return value;
    };
    Object.defineProperty(target, key, { get: () => settle(build()), set: settle, enumerable: true, configurable: true });
  }
  return target;
}

/** @param {PackedNames} names */
function readNames({ bytes, ends }) {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return Array.from(ends, (end, index) => decoder.decode(bytes.subarray(ends[index - 1] ?? 0, end)));
}

/**
 * @template From, To
 * @param {Record<string, From>} record
 * @param {(value: From) => To} change
 */
function mapValues(record, change) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/**
 * Gives the public form of a packed result, or of a list of them.
 * @param {Packed | Packed[]} packed
 * @returns {object}
 */
export function readResult(packed) {
  if (Array.isArray(packed)) return packed.map(readResult);
  const { label, runs, steps, timing, warnings, swept, grade, output, firstChoice, choiceAction } = packed;
  const actions = readNames(packed.actions);
  /**
   * @template Row
   * @param {() => Row} emptyRow
   * @param {(row: Row, choice: number) => void} add
   */
  const byState = (emptyRow, add) =>
    Array.from(packed.values, (_, state) => {
      const row = emptyRow();
      for (let choice = firstChoice[state]; choice < firstChoice[state + 1]; choice++) add(row, choice);
      return row;
    });
  /** @param {Uint8Array} best */
  const readPolicy = (best) =>
    byState(
      () => /** @type {string[]} */ ([]),
      (row, choice) => best[choice] && row.push(actions[choiceAction[choice]]),
    );
  const policyCount = packed.bestByStepsLeft.length / choiceAction.length;
  const policies = () =>
    Array.from({ length: policyCount }, (_, index) => readPolicy(packed.bestByStepsLeft.subarray(index * choiceAction.length)));
  const summary = mapValues(packed.summaries, ({ mean, low, high }) => ({ mean: mean[0], low: low[0], high: high[0] }));
  return withLazyFields(
    {
      ...{ label, actions, runs, steps, timing, warnings },
      ...(packed.startValue !== undefined && { start_value: packed.startValue }),
      ...(swept && { sweep: { ...swept, summary } }),
      ...(output !== undefined && { output, grade: JSON.parse(grade ?? "null") }),
    },
    {
      states: () => readNames(packed.states).slice(0, packed.values.length),
      values: () => Array.from(packed.values),
      q: () =>
        byState(
          () => Array(actions.length).fill(null),
          (row, choice) => (row[choiceAction[choice]] = packed.q[choice] ?? null),
        ),
      policy: () => readPolicy(packed.best),
      ...(policyCount > 0 && { policies }),
      ...(packed.regrets.length > 0 && { regrets: () => Array.from(packed.regrets) }),
      curves: () => mapValues(packed.curves, (curve) => mapValues(curve, (list) => Array.from(list))),
    },
  );
}
