import { randomBytes } from 'node:crypto';

/** A name that no earlier run has used. */
export function unique(name: string, separator = ' '): string {
  return `${name}${separator}${randomBytes(3).toString('hex')}`;
}
