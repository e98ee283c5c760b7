/** A code span, which is skipped; or the target of an inline link, a link definition or an HTML attribute. */
const LINK =
  /(`+)[^`]*\1|(\]\(\s*|^ {0,3}\[[^\]^][^\]]*\]:\s*|\b(?:src|href)=")(<[^>\n]*>|(?:[^\s()"]|\([^\s()]*\))+)/g;

const isLocal = (target: string): boolean => !/^(?:[a-z][a-z\d+.-]*:|[/\\~])/i.test(target);

/** Changes each link of a line that is relative or a bare fragment. `path` is empty for a bare fragment. */
export function mapLocalLinks(line: string, change: (path: string, fragment: string) => string): string {
  return line.replace(LINK, (whole, code: string | undefined, lead: string, written: string) => {
    const target = code ? '' : written.replace(/^<|>$/g, '');
    if (code || !isLocal(target)) return whole;
    const [, path = '', fragment = ''] = /^([^#]*)(.*)$/.exec(target) ?? [];
    return lead + written.replace(target, () => change(path, fragment));
  });
}

export function linkedPathsIn(line: string): string[] {
  const paths: string[] = [];
  mapLocalLinks(line, (path) => {
    try {
      if (path !== '') paths.push(decodeURIComponent(path));
    } catch {
      paths.push(path);
    }
    return path;
  });
  return paths;
}
