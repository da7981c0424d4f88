// Usage: pack.js OUTPUT_FOLDER [BINARY]. Packs othello-coverage, and this platform's package around a binary.
import { execSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64', 'win32-x64'];

const [output, binary] = process.argv.slice(2).map((path) => resolve(path));
const source = join(import.meta.dirname, 'othello-coverage');
const version = readFileSync(join(import.meta.dirname, '../Cargo.toml'), 'utf8').match(/^version = "(.*)"/m)?.[1];
const manifest = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));

/** @param {object} content Its package.json. @param {(folder: string) => void} fill */
function pack(content, fill) {
  const folder = mkdtempSync(join(tmpdir(), 'othello-pack-'));
  fill(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify(content, null, 2));
  const name = execSync('npm pack --silent', { cwd: folder, encoding: 'utf8' }).trim();
  copyFileSync(join(folder, name), join(output, name));
  rmSync(folder, { recursive: true });
  console.log(join(output, name));
}

mkdirSync(output, { recursive: true });
const optionalDependencies = Object.fromEntries(PLATFORMS.map((platform) => [`${manifest.name}-${platform}`, version]));
pack({ ...manifest, version, optionalDependencies }, (folder) => cpSync(source, folder, { recursive: true }));
if (binary) {
  const { platform, arch } = process;
  const description = `The binary of ${manifest.name} for ${platform} on ${arch}`;
  // Yarn would otherwise keep the binary in a zip, where it cannot run.
  const own = { name: `${manifest.name}-${platform}-${arch}`, version, description, os: [platform], cpu: [arch], preferUnplugged: true };
  pack(own, (folder) => copyFileSync(binary, join(folder, basename(binary))));
}
