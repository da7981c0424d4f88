// The seed data. It goes in through Unleash's API, but for the first user and the dates.
const PASSWORD = 'Bugs-demo-2468';
const PROJECT = '/api/admin/projects/default';
const SPLASHES = [
  'operators',
  'release-management-v3',
  'impact-metrics-safeguards',
  'personalDashboardKeyConcepts',
  'onboarding-checklist',
  'onboarding-checklist-eligibility-decided',
];

/** @type {(contextName: string, ...values: string[]) => object} */
const oneOf = (contextName, ...values) => ({ contextName, operator: 'IN', values, inverted: false, caseInsensitive: false });

/** @type {(percent: number, more?: object) => object} */
const rollout = (percent, more) => ({ name: 'flexibleRollout', parameters: { rollout: String(percent), stickiness: 'default' }, ...more });

/** @type {(name: string, weight: number, value: string) => object} */
const variant = (name, weight, value) => ({ name, weight, weightType: 'variable', stickiness: 'default', payload: { type: 'string', value } });

/** @type {{ name: string, type: string, description: string, by?: string, tags?: string[], on?: string[], strategies?: Record<string, object[]> }[]} */
const FLAGS = [
  {
    name: 'new-checkout',
    type: 'release',
    description: 'Checkout on a single page',
    tags: ['team:payments', 'simple:web'],
    on: ['development', 'production'],
    strategies: {
      development: [rollout(100)],
      production: [rollout(100, { title: 'Beta testers first', segments: [1] }), rollout(25, { title: 'Quarter of Europe', constraints: [oneOf('region', 'europe')] })],
    },
  },
  {
    name: 'dark-mode',
    type: 'release',
    description: 'Dark colours for the shop',
    by: 'editor',
    tags: ['team:design', 'simple:web'],
    on: ['development'],
    strategies: { development: [rollout(100)], production: [rollout(50)] },
  },
  {
    name: 'button-colour',
    type: 'experiment',
    description: 'Blue or green buy button',
    by: 'editor',
    tags: ['team:design'],
    on: ['development'],
    strategies: { development: [rollout(100, { variants: [variant('blue', 500, '#0000ff'), variant('green', 500, '#00ff00')] })] },
  },
  {
    name: 'express-pay',
    type: 'release',
    description: 'Pay with one click',
    tags: ['team:payments'],
    on: ['development'],
    strategies: { development: [rollout(100)] },
  },
  {
    name: 'premium-reports',
    type: 'permission',
    description: 'Reports for paying customers',
    on: ['development', 'production'],
    strategies: { development: [rollout(100, { constraints: [oneOf('plan', 'pro', 'enterprise')] })], production: [rollout(100, { segments: [2] })] },
  },
  { name: 'stop-payments', type: 'kill-switch', description: 'Stops all card payments', tags: ['team:payments'] },
  {
    name: 'search-cache',
    type: 'operational',
    description: 'Keeps search results for a minute',
    on: ['production'],
    strategies: { production: [{ name: 'default', parameters: {} }] },
  },
  { name: 'legacy-export', type: 'release', description: 'The old spreadsheet export', by: 'editor' },
  { name: 'summer-banner', type: 'release', description: 'Banner of the summer sale' },
  { name: 'old-signup', type: 'experiment', description: 'The former sign-up form' },
];

/** @type {{ appName: string, environment: string, sdkVersion: string, counts: Record<string, number[]> }[]} */
const APPLICATIONS = [
  {
    appName: 'web-shop',
    environment: 'development',
    sdkVersion: 'unleash-client-node:6.6.0',
    counts: { 'new-checkout': [120, 30], 'dark-mode': [45, 5], 'button-colour': [80, 0] },
  },
  {
    appName: 'web-shop',
    environment: 'production',
    sdkVersion: 'unleash-client-node:6.6.0',
    counts: { 'new-checkout': [200, 600], 'search-cache': [500, 0], 'misspelt-flag': [0, 7] },
  },
  {
    appName: 'billing-service',
    environment: 'production',
    sdkVersion: 'unleash-client-python:6.2.0',
    counts: { 'new-checkout': [50, 150], 'premium-reports': [30, 70], 'removed-flag': [0, 3] },
  },
];

/**
 * @param {string} url
 * @param {any} services Unleash's services.
 * @param {any} database Its Knex instance.
 * @param {() => Promise<void>} settle Waits until the events so far have had their effects.
 */
export async function seed(url, services, database, settle) {
  /** @type {(headers: object) => (method: string, path: string, body?: unknown) => Promise<Response>} */
  const client = (headers) => async (method, path, body) => {
    const response = await fetch(url + path, { method, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) });
    if (!response.ok) {
      throw new Error(`${method} ${path}: ${await response.text()}`);
    }
    return response;
  };

  /** @type {Record<string, ReturnType<typeof client>>} */
  const users = {};
  for (const [name, rootRole] of Object.entries({ Manager: 'Admin', Editor: 'Editor', Viewer: 'Viewer', Alice: 'Editor', Bob: 'Viewer' })) {
    const email = `${name.toLowerCase()}@example.com`;
    await services.userService.createUser({ name, email, password: PASSWORD, rootRole });
    const login = await client({})('POST', '/auth/simple/login', { username: email, password: PASSWORD });
    // The session is stored after the headers have gone out, and before the body ends.
    await login.text();
    const send = client({ cookie: login.headers.getSetCookie()[0].split(';')[0] });
    for (const splash of SPLASHES) {
      await send('POST', `/api/admin/splash/${splash}`);
    }
    await send('POST', '/api/admin/feedback', { feedbackId: 'pnps', neverShow: true });
    users[name.toLowerCase()] = send;
  }
  const send = users.manager;

  await send('POST', '/api/admin/tag-types', { name: 'team', description: 'The team that owns the flag' });
  await send('POST', '/api/admin/tag-types', { name: 'quarter', description: 'When the work is due' });
  await send('POST', '/api/admin/context', {
    name: 'region',
    description: 'Where the customer lives',
    legalValues: [{ value: 'europe', description: 'EU and EEA' }, { value: 'americas' }, { value: 'asia' }],
  });
  await send('POST', '/api/admin/context', { name: 'plan', description: 'The subscription plan', stickiness: true });
  await send('POST', '/api/admin/context', { name: 'device', description: 'Phone, tablet or desktop' });
  await send('POST', '/api/admin/segments', { name: 'beta-testers', description: 'Signed up for previews', constraints: [oneOf('userId', '101', '102', '103')] });
  await send('POST', '/api/admin/segments', { name: 'paying-customers', description: 'On a paid plan', constraints: [oneOf('plan', 'pro', 'enterprise')] });
  await send('POST', '/api/admin/segments', { name: 'asian-market', description: 'Customers in Asia', constraints: [oneOf('region', 'asia')] });
  await send('POST', '/api/admin/strategies', {
    name: 'byTenant',
    description: 'On for the listed tenants',
    parameters: [{ name: 'tenants', type: 'list', description: 'Names of tenants', required: true }],
  });
  await send('POST', '/api/admin/addons', {
    provider: 'webhook',
    description: 'Tells the release log',
    enabled: false,
    parameters: { url: `${url}/hooks/releases` },
    events: ['feature-created', 'feature-archived'],
    projects: [],
    environments: [],
  });

  for (const { name, type, description, by = 'manager', tags = [], on = [], strategies = {} } of FLAGS) {
    await users[by]('POST', `${PROJECT}/features`, { name, type, description });
    for (const [tagType, value] of tags.map((tag) => tag.split(':'))) {
      await users[by]('POST', `/api/admin/features/${name}/tags`, { type: tagType, value });
    }
    for (const [environment, list] of Object.entries(strategies)) {
      for (const strategy of list) {
        await users[by]('POST', `${PROJECT}/features/${name}/environments/${environment}/strategies`, strategy);
      }
    }
    for (const environment of on) {
      await users[by]('POST', `${PROJECT}/features/${name}/environments/${environment}/on`);
    }
  }
  await settle();
  await send('POST', `${PROJECT}/features/express-pay/dependencies`, { feature: 'new-checkout' });
  await send('POST', `${PROJECT}/features/new-checkout/link`, { url: 'https://docs.example.com/checkout', title: 'Design notes' });
  await send('POST', `${PROJECT}/features/dark-mode/favorites`);
  await send('POST', `${PROJECT}/stale`, { features: ['legacy-export'], stale: true });
  await send('POST', `${PROJECT}/archive`, { features: ['summer-banner', 'old-signup'] });
  await send('POST', '/api/admin/user/tokens', { description: 'Deploy script', expiresAt: '2099-01-01T00:00:00Z' });

  /** @type {Record<string, string>} */
  const secrets = {};
  for (const [tokenName, type, environment] of [
    ['shop-browser', 'frontend', 'production'],
    ['shop-development', 'backend', 'development'],
    ['shop-production', 'backend', 'production'],
  ]) {
    const response = await send('POST', '/api/admin/api-tokens', { tokenName, type, environment, projects: ['default'] });
    secrets[environment] = (await response.json()).secret;
  }
  const now = new Date();
  for (const { appName, environment, sdkVersion, counts } of APPLICATIONS) {
    const sdk = client({ authorization: secrets[environment] });
    const instanceId = `${appName}-${environment}-1`;
    const toggles = Object.fromEntries(Object.entries(counts).map(([name, [yes, no]]) => [name, { yes, no }]));
    await sdk('POST', '/api/client/register', { appName, instanceId, sdkVersion, strategies: ['default', 'flexibleRollout'], started: now, interval: 15000 });
    await services.clientInstanceService.bulkAdd();
    await sdk('POST', '/api/client/metrics', { appName, instanceId, bucket: { start: now, stop: now, toggles } });
    await settle();
  }
  await services.clientInstanceService.bulkAdd();
  await services.clientMetricsServiceV2.bulkAdd();
  await services.lastSeenService.store();
  await services.unknownFlagsService.flush();
  await settle();
  await send('POST', `${PROJECT}/features/search-cache/lifecycle/complete`, { status: 'kept' });

  for (const [index, { name }] of FLAGS.entries()) {
    await database('features').where({ name }).update({ created_at: new Date(Date.UTC(2025, 2, index + 1, 12)) });
  }
  await database.raw(`UPDATE users SET created_at = timestamp '2025-02-01 12:00' + id * interval '1 day' WHERE id > 0`);
  await database('unleash_session').delete();
  await services.featureToggleService.updatePotentiallyStaleFeatures();
  await services.projectService.statusJob();
  await services.projectHealthService.setHealthRating();
  await settle();
}
