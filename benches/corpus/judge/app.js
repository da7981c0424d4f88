// Starts an app of the corpus on freshly seeded data, and signs in as its suite does.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const CORPUS = resolve(import.meta.dirname, '..');
const RUN = join(CORPUS, 'run.sh');
export const CACHE = resolve(process.env.CORPUS_CACHE || join(CORPUS, '../../target/corpus'));

/** @param {string} url */
const answers = (url) =>
  fetch(url, { redirect: 'manual' }).then(
    () => true,
    () => false,
  );

export class App {
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #server;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.url = execFileSync(RUN, ['url', name], { encoding: 'utf8' }).trim();
  }

  async restart() {
    await this.stop();
    const server = spawn(RUN, ['serve', this.name], { stdio: 'ignore', detached: true });
    this.#server = server;
    while (!(await answers(this.url))) {
      if (server.exitCode !== null) throw new Error(`${this.name} did not start`);
      await sleep(100);
    }
    const setup = ['playwright', 'test', '-c', join(CORPUS, 'apps', this.name), '--project', 'setup', '--trace', 'off'];
    execFileSync('npx', setup, { env: { ...process.env, CORPUS_REUSE: '1' } });
  }

  async stop() {
    const server = this.#server;
    if (!server?.pid || server.exitCode !== null) return;
    this.#server = undefined;
    process.kill(-server.pid);
    await once(server, 'exit');
    while (await answers(this.url)) await sleep(100);
  }
}
