// Writes all the bugs of an app into its installed files, switched off: node plant.js APP
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bugsOf } from './bugs.js';
import { CACHE, switchFolder } from './paths.js';

const app = process.argv[2];
const home = join(CACHE, 'apps', app);
const originals = join(home, 'unplanted');

if (existsSync(originals)) {
  cpSync(originals, home, { recursive: true });
  rmSync(originals, { recursive: true });
}

// A model's desk gets the app as its makers wrote it.
for (const bug of process.env.BUGS_UNPLANTED ? [] : await bugsOf(app)) {
  for (const { file, at, put } of bug.edits) {
    const path = join(home, file);
    cpSync(path, join(originals, file), { force: false });
    const parts = readFileSync(path, 'utf8').split(at);
    if (parts.length !== 2) {
      throw new Error(`${bug.id}: ${file} has ${JSON.stringify(at)} ${parts.length - 1} times, and not once.`);
    }
    writeFileSync(path, parts.join(put.split('$&').join(at)));
  }
}

mkdirSync(switchFolder(app), { recursive: true });
writeFileSync(join(switchFolder(app), 'active'), '');
writeFileSync(join(switchFolder(app), 'reached'), '');
