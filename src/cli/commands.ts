import { auditCommand } from '../commands/audit/command.js';
import { checkCommand } from '../commands/check/command.js';
import { compareCommand } from '../commands/compare/command.js';
import { configCommand } from '../commands/config/command.js';
import { countCommand } from '../commands/count/command.js';
import { doctorCommand } from '../commands/doctor/command.js';
import { estimateCommand } from '../commands/estimate/command.js';
import { exportCommand } from '../commands/export/command.js';
import { installCommand } from '../commands/install/command.js';
import { recallCommand } from '../commands/recall/command.js';
import { replayCommand } from '../commands/replay/command.js';
import { scanCommand } from '../commands/scan/command.js';
import { sessionCommand } from '../commands/session/command.js';
import { splitCommand } from '../commands/split/command.js';
import { statuslineCommand } from '../commands/statusline/command.js';
import { summaryCommand } from '../commands/summary/command.js';
import { trialCommand } from '../commands/trial/command.js';
import { trimCommand } from '../commands/trim/command.js';
import { undoCommand } from '../commands/undo/command.js';
import { uninstallCommand } from '../commands/uninstall/command.js';
import type { CommandDefinition } from '../terminal/define-command.js';

/** Every command, under its heading in `--help`. */
export const COMMANDS: Record<string, CommandDefinition[]> = {
  Everyday: [summaryCommand, sessionCommand, scanCommand, installCommand, doctorCommand],
  Cutting: [trimCommand, auditCommand, splitCommand, undoCommand, trialCommand, compareCommand],
  More: [
    checkCommand,
    exportCommand,
    estimateCommand,
    recallCommand,
    replayCommand,
    countCommand,
    configCommand,
    statuslineCommand,
    uninstallCommand,
  ],
};
