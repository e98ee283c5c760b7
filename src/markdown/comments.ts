import { Lexer, type Token } from 'marked';

export const withoutComments = (html: string): string => html.replace(/<!--[\s\S]*?-->/g, '');
export const isCommentBlock = (raw: string): boolean => raw.trimStart().startsWith('<!--') && raw.includes('-->');

/**
 * Removes comments that stand as blocks of their own. Those inside a paragraph, a list or code are sent.
 * marked stays at 17, whose blocks end where the client's do.
 */
export function stripComments(markdown: string): string {
  const lexer = new Lexer({ gfm: false });
  // A lexer that remembers link definitions drops a repeated one, which the client sends.
  lexer.tokens.links = new Proxy({}, { set: () => true });
  const tokens = lexer.lex(markdown);
  const isComment = (token: Token): boolean => token.type === 'html' && isCommentBlock(token.raw);
  if (!tokens.some(isComment)) return markdown;
  return tokens
    .map((token) => (isComment(token) ? withoutComments(token.raw).replace(/^\s*$/, '') : token.raw))
    .join('');
}
