import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../../../support/test.js';

const FOLDER = join(import.meta.dirname, 'recorded');
const VOLATILE = new Set(['avgTimeToProdCurrentWindow', 'averageDays', 'seenAt', 'lastSeenAt', 'ip', 'userAgent', 'inviteLink', 'imageUrl', 'createdByImageUrl']);

/** Takes out what changes from run to run: times, random ids, secrets and the order of lists. */
export function steady(value: any): any {
  if (typeof value === 'string') {
    return value
      .replace(/\b(?!2025|2099|2098|2020)\d{4}-\d\d-\d\d(T[\d:.]+(Z|\+00:00)?)?/g, '<time>')
      .replace(/\b2099-01-01T[\d:.]+Z/g, '2099-01-01')
      .replace(/[0-9a-f]{8}-[0-9a-f-]{27}|\b[0-9A-Z]{26}\b|[0-9a-f]{32,}/g, '<id>')
      .replace(/127\.0\.0\.1:\d+/g, '<host>');
  }
  if (Array.isArray(value)) return value.map(steady).sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  if (value && typeof value === 'object') {
    return Object.fromEntries(Object.keys(value).sort().filter((key) => !VOLATILE.has(key)).map((key) => [steady(key), steady(value[key])]));
  }
  return value;
}

/** Compares values, in order, with those in `recorded/`. Run with RECORD=1 to write them anew. */
export function recording() {
  const file = join(FOLDER, `${test.info().title.replace(/\W+/g, '-')}.json`);
  const known = process.env.RECORD ? [] : JSON.parse(readFileSync(file, 'utf8'));
  let index = 0;
  return (label: string, value: unknown) => {
    const entry = JSON.parse(JSON.stringify({ label: steady(label), value: steady(value) }));
    if (!process.env.RECORD) return expect(entry, label).toEqual(known[index++]);
    known.push(entry);
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(file, `[\n${known.map((item: unknown) => JSON.stringify(item)).join(',\n')}\n]\n`);
  };
}
