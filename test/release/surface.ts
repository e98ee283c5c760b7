// Describes what a build offers as flat lists, so that a later build can be checked to offer at least the same.

/** One run of each command that prints JSON, in the home that the release left behind. */
export const JSON_RUNS = {
  summary: ['summary', '--all', '--costs'],
  session: ['session', 'archived'],
  doctor: ['doctor'],
  scan: ['scan', '--sections'],
  check: ['check', '--budget', '1', '--base', 'HEAD'],
  audit: ['audit', '--demo', '--all'],
  trim: ['trim'],
  split: ['split', 'CLAUDE.md', '--section', 'Queues'],
  compare: ['compare', '--before', 'archived', '--after', 'logged'],
  estimate: ['estimate', 'CLAUDE.md'],
  replay: ['replay', '--demo'],
  count: ['count', 'CLAUDE.md'],
};

/** Every field's path, such as `totals.memory.sources[].name`. */
export function listFields(value, path = '') {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => listFields(item, `${path}[]`)))];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const field = path ? `${path}.${key}` : key;
    return [field, ...listFields(inner, field)];
  });
}

/** The flags in a command's help, and each value that one offers, such as `--by day`. */
export function listFlags(help) {
  return help.split(/\n(?= {2}-)/).flatMap((entry) => {
    const [, short, long] = /^ {2}(?:(-\w), )?(--[\w-]+)/.exec(entry) ?? [];
    if (!long) return [];
    const choices = /choices:((?:\s+"[^"]+",?)+)/.exec(entry)?.[1].match(/[\w-]+/g) ?? [];
    return [...(short ? [short] : []), long, ...choices.map((choice) => `${long} ${choice}`)];
  });
}
