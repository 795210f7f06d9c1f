/** "1 case", "2,000 cases". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

const QUOTED_CHARACTERS = 80;

/** Users' text, short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text);
}

/** Like `quote`, but keeps the end, where the file's own name is. */
export function quotePath(path: string): string {
  return JSON.stringify(path.length > QUOTED_CHARACTERS ? `…${path.slice(-QUOTED_CHARACTERS)}` : path);
}
