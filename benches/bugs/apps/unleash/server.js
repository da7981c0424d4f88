// Runs Unleash and its PostgreSQL: node server.js [--seed] -- POSTGRES_COMMAND...
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { seed } from './seed.js';

const UNLIMITED = 1_000_000;
const { values, positionals } = parseArgs({ options: { seed: { type: 'boolean' } }, allowPositionals: true });
const port = Number(process.env.PORT);
const url = `http://127.0.0.1:${port}`;

// A socket's path has room for 107 bytes, which a folder in the cache may exceed.
const sockets = mkdtempSync('/tmp/unleash-');
chmodSync(sockets, 0o1733);
process.on('exit', () => rmSync(sockets, { recursive: true, force: true }));

const settings = [
  'listen_addresses=',
  'port=5432',
  `unix_socket_directories=${sockets}`,
  'unix_socket_permissions=0700',
  'fsync=off',
  'synchronous_commit=off',
  'full_page_writes=off',
  'jit=off',
  'timezone=UTC',
];
const postgres = spawn(positionals[0], [...positionals.slice(1), ...settings.flatMap((setting) => ['-c', setting])], { stdio: 'inherit' });
postgres.on('exit', (code) => process.exit(code ?? 1));
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
  process.on(signal, () => postgres.kill('SIGINT'));
}

function postgresIsReady() {
  try {
    return readFileSync('postgres/postmaster.pid', 'utf8').includes('\nready');
  } catch {
    return false;
  }
}

const { start } = await import(pathToFileURL(join(process.env.APP_HOME ?? '', 'node_modules/unleash-server/dist/lib/server-impl.js')).href);
while (!postgresIsReady()) {
  await sleep(50);
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Keeps a reset and the announcing of events apart.
 * @param {() => Promise<unknown>} job
 */
function inTurn(job) {
  const result = queue.then(job);
  queue = result.catch(console.error);
  return result;
}

// Unleash is not installed where this file is type-checked.
/** @type {any} */
let database;

const { services } = await start({
  db: { host: sockets, port: 5432, user: 'unleash', password: '', database: 'postgres', ssl: false, pool: { min: 4, max: 8 } },
  server: { host: '127.0.0.1', port, unleashUrl: url, disableCompression: true, serverMetrics: false, gracefulShutdownEnable: false },
  authentication: { createAdminUser: false },
  versionCheck: { enable: false },
  clientFeatureCaching: { enabled: false },
  // Saving a webhook looks up its host's name, so webhooks point at this server's address.
  allowListIntegration: ['127.0.0.1'],
  rateLimiting: {
    createUserMaxPerMinute: UNLIMITED,
    simpleLoginMaxPerMinute: UNLIMITED,
    authenticationMaxPerMinute: UNLIMITED,
    passwordResetMaxPerMinute: UNLIMITED,
    searchFeaturesMaxPerMinute: UNLIMITED,
  },
  // Its jobs would change the data in the middle of a test.
  disableScheduler: true,
  /** @type {(app: any, config: any, services: any, db: any) => void} */
  preHook(app, _config, _services, db) {
    database = db;
    app.post('/bench/reset', (/** @type {any} */ _request, /** @type {any} */ response) => {
      inTurn(reset).then(
        () => response.end(),
        (error) => response.status(500).send(String(error)),
      );
    });
  },
});

// Integrations can be set up, but are handed no event, so they send nothing.
services.addonService.fetchAddonConfigs = async () => [];

async function idle() {
  const deadline = Date.now() + 5000;
  do {
    await sleep(5);
  } while (database.client.pool.numUsed() > 0 && Date.now() < deadline);
}

async function announce() {
  await services.eventAnnouncerService.publishUnannouncedEvents();
}

async function reset() {
  // The last test's requests may still be at work.
  await idle();
  await database.raw('CALL seeded.restore()');
  services.maintenanceService.resolveMaintenance.clear();
  services.sessionService.resolveMaxSessions.clear();
  await Promise.all([
    services.apiTokenService.fetchActiveTokens(),
    services.apiTokenV2Service.fetchActiveTokens(),
    services.frontendApiService.fetchFrontendSettings(),
  ]);
}

if (values.seed) {
  await seed(url, services, database, async () => {
    await idle();
    await announce();
    await idle();
  });
  await database.raw(readFileSync(join(import.meta.dirname, 'snapshot.sql'), 'utf8'));
  await database.destroy();
  postgres.kill('SIGINT');
  await once(postgres, 'exit');
} else {
  await inTurn(reset);
  // A flag's lifecycle follows the announced events.
  for (;;) {
    await sleep(200);
    await inTurn(announce).catch(() => {});
  }
}
