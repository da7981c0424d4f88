import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Othello keeps a private file for each workspace among the temporary files. The run gets a folder for these, and removes it. */
export default function useTemporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'othello-tests-'));
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
