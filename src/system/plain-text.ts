// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Makes a path or title safe to print: nothing in it can move the cursor, recolour the screen or reorder the line. */
export const plainText = (text: string): string =>
  text.replace(CONTROLS, (control) => (/\s/.test(control) ? ' ' : '\uFFFD'));

/** A word for a command that the user may paste into a shell. */
export const shellWord = (word: string): string =>
  /^(?:~\/)?[\w@%+=:,./-]+$/.test(word)
    ? word
    : word.startsWith('~/')
      ? `~/${shellWord(word.slice(2))}`
      : `'${word.replaceAll("'", `'\\''`)}'`;
