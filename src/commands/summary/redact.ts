import type { Figures, PartFigures } from '../../figures/figures.js';
import type { Summary } from '../../figures/summary.js';
import { plural } from '../../system/format-numbers.js';
import { baseName } from '../../system/paths.js';

export interface Redactor {
  project(path: string): string;
  source(name: string): string;
  summary(summary: Summary): Summary;
}

/** Every Claude Code user has these, so they give nothing away. */
const COMMON_NAMES = new Set(['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'MEMORY.md']);

const STAND_INS = new Map([
  ['mcp:', 'mcp:server'],
  ['capture:', 'capture:folder'],
  ['skill:', 'skill:name'],
  ['agent:', 'agent:name'],
  ['style:', 'style:name'],
]);

/** Replaces names with numbered stand-ins, the same one each time. Numbers, unlike hashes, cannot be guessed back. */
export function createRedactor(): Redactor {
  const seen = new Map<string, Map<string, number>>();
  const numbered = (label: string, secret: string): string => {
    const known = seen.get(label) ?? new Map<string, number>();
    seen.set(label, known.set(secret, known.get(secret) ?? known.size + 1));
    return `${label} ${known.get(secret)}`;
  };
  const project = (path: string): string => numbered('project', path);
  const source = (name: string): string => {
    if (name.startsWith('framing:')) return name;
    const family = /^(skill|agent):([^:]+):/.exec(name);
    if (family) return `${family[1]}:${numbered('plugin', `plugin:${family[2]}`)}:${numbered('name', name)}`;
    const label = /^hook:\w+/.exec(name)?.[0] ?? STAND_INS.get(name.slice(0, name.indexOf(':') + 1));
    return numbered(label ?? (COMMON_NAMES.has(baseName(name)) ? baseName(name) : 'file'), name);
  };
  const hideOrigin = (origin?: string): string | undefined =>
    origin?.startsWith('plugin:') ? `plugin:${numbered('plugin', origin)}` : origin;
  const part = (whole: PartFigures): PartFigures => ({
    ...whole,
    sources: whole.sources.map((each) => ({ ...each, name: source(each.name), origin: hideOrigin(each.origin) })),
  });
  const figures = <Row extends Figures>(row: Row): Row => ({
    ...row,
    memory: part(row.memory),
    extensions: part(row.extensions),
  });
  const summary = (whole: Summary): Summary => ({
    ...whole,
    // Any warning can quote a path, a model or a setting.
    warnings:
      whole.warnings.length === 0
        ? []
        : [`${plural(whole.warnings.length, 'warning is', 'warnings are')} hidden. Run without --redact to read them.`],
    totals: figures(whole.totals),
    sessions: whole.sessions.map((row) => ({ ...figures(row), project: project(row.project), title: null })),
    days: whole.days.map(figures),
    projects: whole.projects.map((row) => ({ ...figures(row), project: project(row.project) })),
    pluginCalls: whole.pluginCalls.map((calls) => ({ ...calls, name: numbered('plugin', `plugin:${calls.name}`) })),
    nextStep:
      whole.nextStep?.project === undefined
        ? whole.nextStep
        : { ...whole.nextStep, project: undefined, source: source(whole.nextStep.source ?? '') },
  });
  return { project, source, summary };
}
