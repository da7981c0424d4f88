// Makes a desk, which is a project in which a model extends an app's middling suite, and keeps what the model wrote:
//   desk.js open APP NAME [--othello] [--no-source]
//   desk.js keep APP NAME
// README.md describes the method.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { BENCH, CACHE } from './support/paths.js';

const ROOT = resolve(BENCH, '../..');
/** Desks lie outside the repository, with an installation of their own, so that a model comes across no bug and no stronger suite. */
const TOP = join(tmpdir(), 'othello-desks');
/** @type {Record<string, { port: number, source: string }>} */
const APPS = {
  ihatemoney: { port: 4531, source: 'ihatemoney' },
  unleash: { port: 4532, source: 'node_modules/unleash-server' },
  pretalx: { port: 4533, source: 'pretalx' },
};

const { values: flags, positionals } = parseArgs({ options: { othello: { type: 'boolean' }, 'no-source': { type: 'boolean' } }, allowPositionals: true });
const [command, app, name] = positionals;
if (!['open', 'keep'].includes(command) || !Object.hasOwn(APPS, app) || !name) throw new Error('Usage: desk.js open|keep APP NAME');
const suites = join(BENCH, 'apps', app);
const desk = join(TOP, 'desks', `${app}-${name}`);

/** @param {string} file @param {string} text @param {number} [mode] */
function write(file, text, mode) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode });
}

/** @param {string} target @param {string} path */
function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

function copyTheSuite() {
  const fromTheDesk = (/** @type {string} */ file) => readFileSync(join(suites, file), 'utf8').replaceAll('../../support/', file === 'helpers.ts' ? './support/' : 'support/');
  write(join(desk, 'helpers.ts'), fromTheDesk('helpers.ts'));
  for (const file of readdirSync(join(suites, 'middling'))) write(join(desk, 'tests', file), fromTheDesk(join('middling', file)));
  for (const file of ['config.ts', 'paths.js', 'test.ts']) cpSync(join(BENCH, 'support', file), join(desk, 'support', file));
  cpSync(join(ROOT, 'fixtures/support/chromium.js'), join(TOP, 'fixtures/support/chromium.js'));
  for (const folder of [TOP, desk]) write(join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
  const own = "outputDir: 'test-results', reporter: 'list', testDir: 'tests', projects: undefined";
  write(join(desk, 'playwright.config.ts'), `import { suites } from './support/config.js';\n\nexport default { ...suites('${app}'), ${own} };\n`);
  const variables = `BUGS_UNPLANTED=1 BUGS_CACHE='${join(TOP, 'target/bugs')}' BUGS_PORT=${APPS[app].port}`;
  write(join(desk, 'app.sh'), `#!/bin/sh\n${variables} exec '${join(BENCH, 'app.sh')}' "$@"\n`, 0o755);
}

function installPackages() {
  for (const path of ['@playwright/test', 'playwright', 'playwright-core', '.bin/playwright']) link(join(ROOT, 'node_modules', path), join(desk, 'node_modules', path));
  if (!flags.othello) return;
  const folder = join(desk, 'node_modules/othello-coverage');
  cpSync(join(ROOT, 'npm/othello-coverage'), folder, { recursive: true });
  cpSync(join(ROOT, 'target/release/othello'), join(folder, 'binaries', `${process.platform}-${process.arch}`, 'othello'));
  for (const program of ['othello', 'othello-coverage']) link(join(folder, `${program}.js`), join(desk, 'node_modules/.bin', program));
  write(join(desk, 'othello.yml'), 'drafts:\n  allow: [write, delete]\ncoverage_threshold:\n  target_percentage: 100\n');
  execFileSync('npx', ['othello-coverage', 'skill'], { cwd: desk });
}

function brief() {
  // The paragraphs on the switch are for the author of the bugs.
  const paragraphs = readFileSync(join(suites, 'README.md'), 'utf8').split(/\n\n(?=[^-])/).filter((text) => !text.includes('planted('));
  /** @type {Record<string, string>} */
  const parts = {
    desk,
    url: `http://127.0.0.1:${APPS[app].port}`,
    source: flags['no-source'] ? "You do not have the app's source." : "The app's source is in `source/`, which you may read.",
    othello: flags.othello ? '- The team uses Othello. Start with `.claude/skills/othello/SKILL.md`, and then the plan in `othello-out/test-instructions/` that ends in `.md`.\n' : '',
    app: paragraphs.join('\n\n').replaceAll(`$home/${APPS[app].source}`, 'source'),
  };
  return readFileSync(join(BENCH, 'desk/brief.md'), 'utf8').replace(/\{(\w+)\}/g, (_, key) => parts[key]);
}

function open() {
  if (existsSync(desk)) throw new Error(`${desk} is there already.`);
  copyTheSuite();
  installPackages();
  execFileSync(join(desk, 'app.sh'), ['install', app], { stdio: ['ignore', 'ignore', 'inherit'] });
  // pretalx draws random names and ids as it is seeded, and a test may expect them.
  if (app === 'pretalx') cpSync(join(CACHE, 'seeded', app), join(TOP, 'target/bugs/seeded', app), { recursive: true });
  if (!flags['no-source']) link(join(TOP, 'target/bugs/apps', app, APPS[app].source), join(desk, 'source'));
  console.log(brief());
}

function keep() {
  const kept = join(suites, 'agents', name);
  rmSync(kept, { recursive: true, force: true });
  cpSync(join(desk, 'tests'), kept, { recursive: true });
  for (const file of readdirSync(join(suites, 'middling'))) rmSync(join(kept, file));
  for (const file of readdirSync(kept, { recursive: true, encoding: 'utf8' }).filter((own) => own.endsWith('.ts'))) {
    const text = readFileSync(join(kept, file), 'utf8');
    const top = '../'.repeat(file.split('/').length);
    write(join(kept, file), text.replaceAll(`'${top}support/`, `'${top}../../../support/`).replaceAll(`'${top}helpers`, `'${top}../helpers`));
  }
}

if (command === 'open') open();
else keep();
