import { readFileSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gunzipSync, inflateRawSync } from 'node:zlib';

/** The entries of a zip file, by its central directory. */
function unzip(zip: Buffer): Buffer[] {
  const entries = [];
  const end = zip.lastIndexOf('PK\x05\x06');
  for (let at = zip.readUInt32LE(end + 16); at < end; at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32)) {
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const data = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    entries.push(zip.readUInt16LE(at + 10) === 0 ? data : inflateRawSync(data));
  }
  return entries;
}

/** Some bytes, and all that is packed or encoded in them. */
export function layersOf(bytes: Buffer): Buffer[] {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 8) return layersOf(gunzipSync(bytes));
  if (bytes.subarray(0, 4).toString('latin1') === 'PK\x03\x04') return unzip(bytes).flatMap(layersOf);
  const encoded = bytes.toString('latin1').match(/[A-Za-z0-9+/]{24,}/g) ?? [];
  return [bytes, ...encoded.flatMap((text) => layersOf(Buffer.from(text, 'base64')))];
}

/** Each file below a folder by its path, as its layers. Its name is one of them. */
export function filesIn(folder: string): Map<string, Buffer[]> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path), [Buffer.from(relative(folder, path)), ...layersOf(readFileSync(path))]]));
}

/** The spellings of a secret, and each part of it that could not turn up by chance. */
function tracesOf(secret: string): string[] {
  const parts = secret.split(/[^A-Za-z0-9]+/).filter((part) => part.length >= 6 && !/^(PRIVATE|eyJhbGciOiJIUzI1NiJ9)$/.test(part));
  return [secret, encodeURIComponent(secret), ...parts.flatMap((part) => [part.slice(0, 12), part.slice(-12)])];
}

/** Says which secrets are in which files. */
export function leaks(secrets: Record<string, string>, files: Map<string, Buffer[]>): string[] {
  const isIn = (secret: string, layers: Buffer[]) => tracesOf(secret).some((trace) => layers.some((layer) => layer.includes(trace)));
  return [...files].flatMap(([file, layers]) => Object.keys(secrets).filter((name) => isIn(secrets[name], layers)).map((name) => `${name} in ${file}`));
}
