// Splits a shell command into its pipelines, as far as its words tell. Nothing is run.
import { parse } from 'shell-quote';

export interface SimpleCommand {
  program: string;
  args: string[];
  /** The files that its output is redirected to. */
  outputs: string[];
}

export type Pipeline = SimpleCommand[];

const SEPARATORS = new Set([';', '&&', '||', '&', '(', ')']);
const PIPES = new Set(['|', '|&']);
/** Words that lead up to a command without being it. */
const LEADING_WORD = /^(?:\w+=.*|do|then|else|if|elif|while|time|sudo|command|\{|!)$/s;
const HEREDOC = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n[\s\S]*?(?:\n\s*\2(?=\n|$)|$)/g;
const ERROR_REDIRECT = /\s2>(?:&1|>?\s*\S*[^\s;|&])/g;
const MAX_UNROLLED_VALUES = 50;

function toCommand(words: readonly string[], outputs: string[]): SimpleCommand {
  const start = words.findIndex((word) => !LEADING_WORD.test(word));
  if (start < 0) {
    // An assignment that stands alone is kept, since a later word may use it.
    const assignment = words.find((word) => word.includes('=')) ?? '';
    return { program: assignment && 'export', args: [assignment], outputs };
  }
  const path = words[start] as string;
  return { program: path.slice(path.lastIndexOf('/') + 1).toLowerCase(), args: words.slice(start + 1), outputs };
}

const keepVariable = (name: string): string => `\${${name}}`;

/** Drops here-documents and comment lines. */
const joinLines = (script: string): string =>
  script
    .replace(HEREDOC, '$3')
    .replace(/^\s*#.*$/gm, '')
    .replace(/\\\r?\n/g, ' ');

function splitPipelines(command: string): Pipeline[] {
  const joined = command.includes('\n') || command.includes('#') ? joinLines(command) : command;
  const oneLine = (joined.includes('2>') ? joined.replace(ERROR_REDIRECT, ' ') : joined)
    .replaceAll('\r\n', '\n')
    .replaceAll('\n', ' ; ');
  const pipelines: Pipeline[] = [[]];
  let words: string[] = [];
  let outputs: string[] = [];
  let isOutput = false;
  // The parser is much slower when it is given a function.
  const tokens = parse(oneLine, oneLine.includes('$') ? keepVariable : undefined);
  for (const token of [...tokens, { op: ';' }]) {
    const word = typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined;
    const operator = typeof token !== 'string' && 'op' in token ? token.op : '';
    if (word !== undefined) (isOutput ? outputs : words).push(word);
    if (SEPARATORS.has(operator) || PIPES.has(operator)) {
      if (words.length > 0) pipelines.at(-1)?.push(toCommand(words, outputs));
      words = [];
      outputs = [];
    }
    if (SEPARATORS.has(operator)) pipelines.push([]);
    isOutput = operator === '>' || operator === '>>';
  }
  return pipelines.filter((pipeline) => pipeline.length > 0);
}

function substitute(pipeline: Pipeline, variables: ReadonlyMap<string, string>): Pipeline {
  const fill = (word: string): string => word.replace(/\$\{(\w+)\}/g, (whole, name) => variables.get(name) ?? whole);
  return pipeline.map(({ program, args, outputs }) => ({ program, args: args.map(fill), outputs: outputs.map(fill) }));
}

/** The pipelines in the order that they run, with variables filled in and `for` loops written out. */
export function parsePipelines(command: string, home: string): Pipeline[] {
  const written = splitPipelines(command);
  if (!command.includes('$') && !written.some((pipeline) => pipeline[0]?.program === 'for')) return written;
  const variables = new Map([['HOME', home]]);
  const expand = (pipelines: readonly Pipeline[], isInLoop: boolean): Pipeline[] => {
    const expanded: Pipeline[] = [];
    for (let at = 0; at < pipelines.length; at++) {
      const pipeline = substitute(pipelines[at] as Pipeline, variables);
      const { program, args } = pipeline[0] as SimpleCommand;
      const [, name, value = ''] = (program === 'export' && /^(\w+)=(.*)$/.exec(args[0] ?? '')) || [];
      if (name) variables.set(name, value);
      const end = program === 'for' ? pipelines.findIndex(([first], to) => to > at && first?.program === 'done') : -1;
      if (end < 0 || isInLoop) {
        expanded.push(pipeline);
        continue;
      }
      for (const item of args.slice(2, 2 + MAX_UNROLLED_VALUES)) {
        variables.set(args[0] ?? '', item);
        expanded.push(...expand(pipelines.slice(at + 1, end), true));
      }
      at = end;
    }
    return expanded;
  };
  return expand(written, false);
}
