const SCRIPT = /([\w@.-]+\.(?:[cm]?[jt]s|sh|bash|zsh|py|rb|pl|ps1|cmd|exe|md|txt|json))["']?(?:\s|;|$)/;

/** Names a hook by its event and script. The rest of a command line may be private, so it is never kept. */
export function hookName(event: string, command: string): string {
  const program = /^(?:\w+=\S*\s+)*(?:"([^"]*)"|'([^']*)'|(\S+))/.exec(command.trim())?.slice(1).join('') ?? '';
  const programName = /(?:^|[\\/])([a-z][\w.-]*)$/.exec(program)?.[1];
  const printsItsWords = programName === 'echo' || programName === 'printf';
  const detail = (printsItsWords ? undefined : SCRIPT.exec(command.slice(0, 2000))?.[1]) ?? programName;
  return detail ? `hook:${event} ${detail}` : `hook:${event}`;
}
