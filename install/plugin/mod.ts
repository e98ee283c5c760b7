// A mod that runs inside Claude Code and only displays the live line, since a plugin cannot set the status line.
// It has no access to Node. The client reads this code to see what it calls, so each call on `$` is spelled out.
import { mentionsBundle, NODE_IS_MISSING, STATUS_LINE_BUNDLE } from '../bundles.js';

/** The parts of the client's mod interface that are used here. */
interface Engine {
  plugin: { root: string };
  clock: { after(ms: number, work: () => unknown): unknown };
  process: {
    run(argv: string[], options: { stdin: string; env?: Record<string, string> }): Promise<{ stdout: string }>;
  };
  session: { id(): Promise<string>; root(): Promise<string>; model(): Promise<string>; surface(): Promise<unknown> };
  settings: { read(): Promise<{ statusLine?: { command?: string } }> };
  ui: { invalidate(event: 'ui.render'): void; resolve(event: Event): { Text: unknown } };
}

interface Event {
  transcript_path?: string;
  props?: { hasSurvey?: boolean };
}

/** The client's own function that makes an element. */
declare const h: (tag: unknown, props: object, text: string) => unknown;

type Hook = ($: Engine, event: Event, next: (event: Event) => Promise<unknown>) => unknown;

interface On {
  (name: string, hook: Hook): void;
  (name: string, matcher: Record<string, string>, hook: Hook): void;
}

/** The client writes a reply to the transcript a moment after it announces it. */
const SETTLE_MS = 400;

let line = '';
let transcriptPath: string | undefined;
let isUpdateWaiting = false;

async function readLine($: Engine): Promise<string> {
  const command = (await $.settings.read()).statusLine?.command;
  const isInstalled = mentionsBundle(command, STATUS_LINE_BUNDLE) || command?.includes('memtoll statusline');
  if (isInstalled || !(await $.session.surface())) return '';
  const [id, cwd, model] = [await $.session.id(), await $.session.root(), await $.session.model()];
  const drawing = $.process.run(['node', `${$.plugin.root}/kit/${STATUS_LINE_BUNDLE}`], {
    stdin: JSON.stringify({ session_id: id, transcript_path: transcriptPath, cwd, model: { id: model } }),
    env: { NO_COLOR: '1' },
  });
  return (await drawing.catch(() => ({ stdout: NODE_IS_MISSING }))).stdout.trim();
}

/** Nothing waits for the line, and a failure only hides it. */
function scheduleUpdate($: Engine, event: Event): void {
  transcriptPath = event.transcript_path ?? transcriptPath;
  if (isUpdateWaiting) return;
  isUpdateWaiting = true;
  $.clock.after(SETTLE_MS, async () => {
    isUpdateWaiting = false;
    line = await readLine($).catch(() => '');
    $.ui.invalidate('ui.render');
  });
}

export function register(on: On): void {
  on('classic.SessionStart', ($, event, next) => {
    scheduleUpdate($, event);
    return next(event);
  });
  on('classic.PostToolBatch', ($, event, next) => {
    scheduleUpdate($, event);
    return next(event);
  });
  on('classic.Stop', ($, event, next) => {
    scheduleUpdate($, event);
    return next(event);
  });
  on('ui.render', { component: 'AbovePrompt' }, ($, event, next) =>
    line === '' || event.props?.hasSurvey ? next(event) : h($.ui.resolve(event).Text, { dimColor: true }, line),
  );
}
