import { Lexer } from 'marked';

export const withoutComments = (html: string): string => html.replace(/<!--[\s\S]*?-->/g, '');
export const isCommentBlock = (raw: string): boolean => raw.trimStart().startsWith('<!--') && raw.includes('-->');

/** Removes comments that stand as blocks of their own. Those inside a paragraph, a list or code are sent. */
export function stripComments(markdown: string): string {
  return new Lexer({ gfm: false })
    .lex(markdown)
    .map(({ type, raw }) => {
      if (type !== 'html' || !isCommentBlock(raw)) return raw;
      const rest = withoutComments(raw);
      return rest.trim() === '' ? '' : rest;
    })
    .join('');
}
