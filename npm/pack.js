// Usage: pack.js OUTPUT_FOLDER BINARIES_FOLDER
// Packs othello-coverage into one tarball that depends on nothing, so that a lock file holds on every platform.
// BINARIES_FOLDER has a folder for each platform, named as Node names it: linux-x64/othello, win32-x64/othello.exe.
import { execSync, spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const ROOT = join(import.meta.dirname, '..');
const SOURCE = join(import.meta.dirname, 'othello-coverage');

/** The web address of this repository: the one that GitHub Actions builds, or else the clone's origin. A local origin has none. */
function repositoryUrl() {
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;
  if (GITHUB_SERVER_URL && GITHUB_REPOSITORY) return `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;
  const origin = spawnSync('git', ['remote', 'get-url', 'origin'], { cwd: ROOT, encoding: 'utf8' }).stdout?.trim() ?? '';
  // Git also takes `user@host:path` for an SSH address.
  const address = origin.replace(/^([^@/]+@[^:/]+):/, 'ssh://$1/');
  if (!/^(https?|ssh):\/\//.test(address)) return undefined;
  // The address may hold a token, which must not be published.
  const { protocol, host, hostname, pathname } = new URL(address);
  return (protocol === 'ssh:' ? `https://${hostname}` : `${protocol}//${host}`) + pathname.replace(/(\.git)?\/?$/, '');
}

/** The package.json of the source, with what only the build knows. */
function manifest() {
  const version = readFileSync(join(ROOT, 'Cargo.toml'), 'utf8').match(/^version = "(.*)"/m)?.[1];
  const url = repositoryUrl();
  const links = url && { repository: { type: 'git', url: `git+${url}.git`, directory: 'npm/othello-coverage' }, homepage: `${url}#readme` };
  return { ...JSON.parse(readFileSync(join(SOURCE, 'package.json'), 'utf8')), version, ...links };
}

/** @param {string} binaries @param {string} destination */
function copyBinaries(binaries, destination) {
  for (const platform of readdirSync(binaries).filter((name) => !name.startsWith('.'))) {
    const name = platform.startsWith('win32-') ? 'othello.exe' : 'othello';
    mkdirSync(join(destination, platform), { recursive: true });
    copyFileSync(join(binaries, platform, name), join(destination, platform, name));
    // A file loses this right on its way through a workflow's artifact.
    chmodSync(join(destination, platform, name), 0o755);
  }
}

const [output, binaries] = process.argv.slice(2).map((path) => resolve(path));
if (!binaries) throw new Error('Usage: pack.js OUTPUT_FOLDER BINARIES_FOLDER');
const folder = mkdtempSync(join(tmpdir(), 'othello-pack-'));
try {
  cpSync(SOURCE, folder, { recursive: true });
  copyBinaries(binaries, join(folder, 'binaries'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest(), null, 2));
  const name = execSync('npm pack --silent', { cwd: folder, encoding: 'utf8' }).trim();
  mkdirSync(output, { recursive: true });
  copyFileSync(join(folder, name), join(output, name));
  console.log(join(output, name));
} finally {
  rmSync(folder, { recursive: true });
}
