import { HerdError } from "../base/errors";
import { oneLine } from "../base/text";

// Bun.cron.parse is not used, as it parts from cron: it takes 5/10, reads */2 as a restricted day where cron reads a
// star, and moves a time that the clocks skip by the whole gap.

export interface Cron {
  /** In numbers only, which every cron reads alike. */
  text: string;
  minutes: number[];
  hours: number[];
  days: number[];
  months: number[];
  weekdays: number[];
  /** With neither day field starting with a star, a date that matches one of them is enough. */
  eitherDay: boolean;
  /** With neither minute nor hour starting with a star, it runs once however the clocks change. */
  fixedTime: boolean;
}

interface Field {
  name: string;
  min: number;
  max: number;
  words?: string[];
}

const FIELDS: Field[] = [
  { name: "minute", min: 0, max: 59 },
  { name: "hour", min: 0, max: 23 },
  { name: "day of the month", min: 1, max: 31 },
  { name: "month", min: 1, max: 12, words: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { name: "day of the week", min: 0, max: 7, words: "sun mon tue wed thu fri sat sun".split(" ") },
];

const NICKNAMES = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
]);

const LONGEST = 400;

export function parseCron(expression: string): Cron {
  const given = expression.trim().toLowerCase();
  if (given.length > LONGEST) throw badCron(expression, `it is longer than ${LONGEST} characters`);
  const words = (NICKNAMES.get(given) ?? given).split(/[ \t]+/);
  if (words.length !== FIELDS.length) throw badCron(expression, `it needs 5 fields, and has ${words.length}`);
  const fields = FIELDS.map((field, index) =>
    (words[index] ?? "").split(",").map((item) => parseItem(item, field, expression)),
  );
  const values = fields.map((items) => [...new Set(items.flatMap((item) => item.values))].sort((a, b) => a - b));
  const [minutes = [], hours = [], days = [], months = [], weekdays = []] = values;
  const [anyMinute, anyHour, anyDay, , anyWeekday] = words.map((word) => word.startsWith("*"));
  return {
    text: fields.map((items) => items.map(({ text }) => text).join(",")).join(" "),
    ...{ minutes, hours, days, months, weekdays: weekdays.map((day) => day % 7) },
    eitherDay: !anyDay && !anyWeekday,
    fixedTime: !anyMinute && !anyHour,
  };
}

export function badCron(expression: string, why: string): HerdError {
  return new HerdError(
    "usage",
    `${JSON.stringify(oneLine(expression, 60))} is not a schedule: ${why}.`,
    'Give minute, hour, day, month and weekday in quotes, such as "0 2 * * *" or "*/15 9-17 * * mon-fri"; or @daily.',
  );
}

function parseItem(item: string, field: Field, expression: string): { text: string; values: number[] } {
  const { name, min, max, words = [] } = field;
  const [matched, first, last, step] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item) ?? [];
  if (!matched) throw badCron(expression, `cron cannot read ${JSON.stringify(oneLine(item, 20))} as a ${name}`);
  const number = (word: string, from: number): number => {
    // Sunday is both 0 and 7, so that fri-sun is a range.
    const named = words.includes(word, from - min) ? words.indexOf(word, from - min) : words.indexOf(word);
    const value = /^\d+$/.test(word) ? Number(word) : named + min;
    if (value >= min && value <= max) return value;
    const names = words.length > 0 ? ` or ${words[0]} to ${words[words.length === 8 ? 6 : 11]}` : "";
    throw badCron(expression, `the ${name} is ${min} to ${max}${names}, not ${word}`);
  };
  const from = first ? number(first, min) : min;
  const to = last ? number(last, from) : first ? from : max;
  const by = Number(step ?? 1);
  if (to < from) throw badCron(expression, `the range ${item} runs backwards; write it as two, with a comma`);
  if (step && first && !last) throw badCron(expression, `a step needs a range, such as ${from}-${max}/${step}`);
  if (by < 1 || by > max) throw badCron(expression, `a step in the ${name} is 1 to ${max}, not ${step}`);
  return {
    text: (first ? String(from) : "*") + (last ? `-${to}` : "") + (step ? `/${by}` : ""),
    values: Array.from({ length: Math.floor((to - from) / by) + 1 }, (_, index) => from + index * by),
  };
}
