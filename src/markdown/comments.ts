import type { Token } from 'marked';
import { lex } from './lex.js';

export const withoutComments = (html: string): string =>
  html.replace(/<!--[\s\S]*?(-->|$)/g, (comment, end: string) => (end ? '' : comment));
export const isCommentBlock = (raw: string): boolean => raw.trimStart().startsWith('<!--') && raw.includes('-->');

/**
 * Removes comments that stand as blocks of their own. Those inside a paragraph, a list or code are sent.
 * marked stays at 17, whose blocks end where the client's do.
 */
export function stripComments(markdown: string): string {
  const tokens = lex(markdown, { gfm: false });
  const isComment = (token: Token): boolean => token.type === 'html' && isCommentBlock(token.raw);
  if (!tokens.some(isComment)) return markdown;
  return tokens
    .map((token) => (isComment(token) ? withoutComments(token.raw).replace(/^\s*$/, '') : token.raw))
    .join('');
}
