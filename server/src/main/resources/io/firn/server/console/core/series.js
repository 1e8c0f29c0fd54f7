// Turns a result's rows into the series of a chart.

import { approximate, toText } from "./json.js";
import { toMillis } from "./scale.js";

const MOST_SERIES = 8;
const MOST_ROWS = 10_000;
const MOST_BARS = 200;

export const isNumeric = ({ type }) => /^(BIGINT|DECIMAL|DOUBLE)/.test(type);

const isTime = ({ type }) => /^(DATE|TIMESTAMP)/.test(type);

/** Times along the bottom if there are any, else labels; numbers up the side. */
export function suggestChart({ columns }) {
  const find = (test) => columns.findIndex(test);
  const label = find((column) => /^(VARCHAR|BOOLEAN)/.test(column.type));
  const time = find(isTime);
  const x = [time, label, 0].find((index) => index >= 0);
  const y = columns.findLastIndex(isNumeric);
  const split = time >= 0 && columns.length === 3 ? label : -1;
  return { kind: time >= 0 ? "line" : label >= 0 ? "bar" : "scatter", x, y, split };
}

/**
 * Gives `slots` along the bottom, each with its `label`, `position` and a value for some of the
 * `names`, and how many rows were `drawn`. Rows are never added up: one that repeats gets a new slot.
 */
export function toSeries(result, { kind, x, y, split }) {
  const column = result.columns[x];
  const continuous = kind !== "bar" && (isTime(column) || isNumeric(column));
  const names = [];
  const slots = [];
  const slotOf = new Map();
  let drawn = 0;
  for (let index = 0; index < Math.min(result.length, MOST_ROWS); index++) {
    const row = result.row(index);
    const label = toText(row[x]);
    const name = split < 0 ? result.columns[y].name : toText(row[split]);
    const series = names.includes(name) ? names.indexOf(name) : names.length;
    const position = !continuous
      ? slots.length
      : isTime(column)
        ? toMillis(row[x])
        : approximate(row[x]);
    const isNew = slotOf.get(label)?.values[series] !== undefined || !slotOf.has(label);
    const fits = series < MOST_SERIES && (continuous || !isNew || slots.length < MOST_BARS);
    if (fits && Number.isFinite(position) && Number.isFinite(approximate(row[y]))) {
      if (isNew) {
        slots.push({ label, position, values: [] });
        slotOf.set(label, slots.at(-1));
      }
      names[series] = name;
      slotOf.get(label).values[series] = row[y];
      drawn++;
    }
  }
  slots.sort((one, other) => one.position - other.position);
  return { names, slots, drawn, continuous, time: isTime(column) };
}
