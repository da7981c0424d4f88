import { expect, test } from '../../../../support/test.js';
import { PASSWORD, canSignIn, signIn } from '../../helpers.js';
import { type Call, F, P, answers, env, flag, get, names, ok, rollout, send, tags } from './api.js';

test.beforeEach(({ page }) => signIn(page));
const S = `${F}/stop-payments/environments/development/strategies`;
const constraint = (more = {}) => ({ contextName: 'userId', operator: 'IN', values: ['1'], ...more });
const hook = (url: string) => ({ provider: 'webhook', enabled: false, parameters: { url }, events: ['feature-created'] });
const future = '2098-01-01T00:00:00Z';

test('a viewer changes nothing', async ({ page, baseURL }) => {
  const id = (await env(page, 'dark-mode', 'development')).strategies[0].id;
  const link = (await flag(page, 'new-checkout')).links[0].id;
  const { secret } = (await get(page, 'api-tokens')).tokens[0];
  const data = await ok(page, 'POST', 'features-batch/export', { environment: 'development', features: ['dark-mode'] });
  const D = `${F}/dark-mode`, E = `${D}/environments/development`, features = ['dark-mode'];
  await signIn(page, 'viewer');
  const calls: Call[] = [
    ['POST', F, { name: 'x' }], ['PUT', D, { name: 'dark-mode' }], ['PATCH', D, [{ op: 'replace', path: '/stale', value: true }]], ['DELETE', D],
    ['POST', `${D}/clone`, { name: 'x' }], ['POST', `${E}/on`], ['POST', `${E}/off`], ['POST', `${E}/strategies`, rollout()],
    ['PUT', `${E}/strategies/${id}`, rollout()], ['PATCH', `${E}/strategies/${id}`, []], ['DELETE', `${E}/strategies/${id}`], ['POST', `${E}/strategies/set-sort-order`, [{ id, sortOrder: 2 }]],
    ['POST', `${P}/bulk_features/environments/development/off`, { features }], ['POST', `${P}/bulk_features/environments/production/on`, { features }],
    ['POST', `${P}/archive`, { features }], ['POST', `${P}/stale`, { features, stale: true }], ['POST', `${P}/revive`, { features: ['old-signup'] }], ['POST', `${P}/delete`, { features: ['old-signup'] }],
    ['POST', 'archive/revive/old-signup'], ['DELETE', 'archive/old-signup'],
    ['POST', 'features/dark-mode/tags', { type: 'simple', value: 'xx' }], ['PUT', 'features/dark-mode/tags', { addedTags: [], removedTags: [] }], ['DELETE', 'features/dark-mode/tags/simple/web'],
    ['PUT', `${P}/tags`, { features, tags: { addedTags: [], removedTags: [] } }],
    ['POST', `${D}/dependencies`, { feature: 'search-cache' }], ['DELETE', `${F}/express-pay/dependencies`], ['DELETE', `${F}/express-pay/dependencies/new-checkout`],
    ['POST', `${D}/link`, { url: baseURL }], ['PUT', `${F}/new-checkout/link/${link}`, { url: baseURL }], ['DELETE', `${F}/new-checkout/link/${link}`],
    ['POST', `${D}/lifecycle/complete`, { status: 'kept' }], ['POST', `${F}/search-cache/lifecycle/uncomplete`],
    ['POST', 'segments', { name: 'x', constraints: [] }], ['PUT', 'segments/3', { name: 'x', constraints: [] }], ['DELETE', 'segments/3'],
    ['POST', 'context', { name: 'xx' }], ['PUT', 'context/device', { name: 'device' }], ['DELETE', 'context/device'],
    ['POST', 'tag-types', { name: 'xx' }], ['PUT', 'tag-types/team', { description: 'x' }], ['DELETE', 'tag-types/team'],
    ['POST', 'strategies', { name: 'xx', parameters: [] }], ['PUT', 'strategies/byTenant', { parameters: [] }], ['DELETE', 'strategies/byTenant'], ['POST', 'strategies/byTenant/deprecate'],
    ['POST', 'addons', hook(baseURL!)], ['PUT', 'addons/1', hook(baseURL!)], ['DELETE', 'addons/1'], ['DELETE', 'metrics/applications/web-shop'],
    ['POST', 'api-tokens', { tokenName: 'x', type: 'backend', environment: 'development', projects: ['*'] }], ['GET', 'api-tokens'], ['DELETE', `api-tokens/${secret}`],
    ['GET', `${P}/api-tokens`], ['POST', `${P}/api-tokens`, { tokenName: 'x', type: 'backend', environment: 'development' }], ['DELETE', `${P}/api-tokens/${secret}`],
    ['POST', `${P}/environments/development/default-strategy`, rollout()],
  ];
  for (const call of calls) await answers(page, 403, ...call);
  expect((await send(page, 'POST', 'features-batch/import', { project: 'default', environment: 'development', data })).status()).toBe(403);
  expect((await flag(page, 'dark-mode')).favorite).toBe(false);
});

test('only an admin runs the instance, and a stranger reads nothing', async ({ page, request }) => {
  for (const who of ['editor', 'viewer']) {
    await signIn(page, who);
    const calls: Call[] = [
      ['GET', 'user-admin'], ['POST', 'user-admin', { email: 'x@example.com', rootRole: 1 }], ['PUT', 'user-admin/2', { rootRole: 1 }], ['DELETE', 'user-admin/5'],
      ['POST', 'user-admin/5/change-password', { password: `${PASSWORD}x` }], ['POST', 'user-admin/reset-password', { id: 'bob@example.com' }],
      ['GET', 'invite-link/tokens'], ['POST', 'invite-link/tokens', { name: 'x', expiresAt: future }], ['POST', 'maintenance', { enabled: true }],
      ['POST', 'ui-config/cors', { frontendApiOrigins: ['*'] }], ['PUT', 'feature-types/release/lifetime', { lifetimeDays: 3 }], ['POST', 'environments/production/off'],
    ];
    for (const call of calls) await answers(page, 403, ...call);
    expect((await get(page, 'user/tokens')).pats).toEqual([]);
    await send(page, 'DELETE', 'user/tokens/1');
  }
  await signIn(page);
  expect((await get(page, 'user/tokens')).pats).toHaveLength(1);
  for (const path of ['admin/projects', `admin/${F}`, 'admin/segments', 'client/features', 'frontend']) expect((await request.get(`/api/${path}`)).status()).toBe(401);
  await signIn(page, 'alice');
  await ok(page, 'POST', F, { name: 'mine' });
  await ok(page, 'POST', `${F}/mine/environments/production/on`);
  await ok(page, 'POST', 'segments', { name: 'mine', constraints: [] });
  await ok(page, 'POST', 'context', { name: 'mine' });
  await ok(page, 'POST', 'tag-types', { name: 'mine' });
  expect((await flag(page, 'mine')).createdBy.name).toBe('Alice');
  await ok(page, 'DELETE', `${F}/mine`);
  await send(page, 'POST', '/logout');
  await answers(page, 401, 'GET', 'user');
});

test('bad flags, strategies and dependencies are refused', async ({ page }) => {
  for (const name of ['dark-mode', 'old-signup']) {
    await answers(page, 409, 'POST', F, { name });
    await answers(page, 409, 'POST', 'features/validate', { name });
    await answers(page, 409, 'POST', `${F}/search-cache/clone`, { name });
  }
  for (const name of ['', 'a b', 'a/b', '..', 'x'.repeat(101)]) await answers(page, 400, 'POST', F, { name });
  await ok(page, 'POST', F, { name: 'x'.repeat(100) });
  for (const bad of [{ operator: 'NUM_EQ', value: 'x' }, { operator: 'SEMVER_EQ', value: '1.x' }, { operator: 'DATE_AFTER', value: 'x' }, { operator: 'NOPE' }, { contextName: 'region', values: ['mars'] }])
    await answers(page, 400, 'POST', S, rollout('5', { constraints: [constraint(bad)] }));
  const variant = (name, weight, weightType) => ({ name, weight, weightType, stickiness: 'default' });
  await answers(page, 400, 'POST', S, rollout('5', { variants: [variant('a', 600, 'fix'), variant('b', 600, 'fix'), variant('c', 0, 'variable')] }));
  await answers(page, 400, 'POST', S, rollout('5', { variants: [variant('a', 600, 'fix')] }));
  for (const name of ['s4', 's5', 's6']) await ok(page, 'POST', 'segments', { name, constraints: [] });
  const segments = (await get(page, 'segments')).segments.map((s) => s.id);
  await ok(page, 'POST', S, rollout('5', { segments: segments.slice(1) }));
  await answers(page, 400, 'POST', S, rollout('5', { segments }));
  const made = await ok(page, 'POST', S, rollout('100', { variants: [variant('a', 200, 'fix'), variant('b', 0, 'variable'), variant('c', 0, 'variable')] }));
  expect(Object.fromEntries(made.variants.map((v) => [v.name, v.weight]))).toEqual({ a: 200, b: 400, c: 400 });
  for (const [child, feature] of [['dark-mode', 'dark-mode'], ['dark-mode', 'express-pay'], ['new-checkout', 'dark-mode'], ['dark-mode', 'old-signup']])
    await answers(page, 403, 'POST', `${F}/${child}/dependencies`, { feature });
  await answers(page, 403, 'DELETE', `${F}/new-checkout`);
  await answers(page, 403, 'POST', `${P}/archive`, { features: ['new-checkout'] });
  await answers(page, 400, 'POST', `${F}/dark-mode/link`, { url: 'not a url' });
  for (const value of ['x', 'x'.repeat(51)]) await answers(page, 400, 'POST', 'features/dark-mode/tags', { type: 'simple', value });
  for (const value of ['xx', 'x'.repeat(50)]) await ok(page, 'POST', 'features/dark-mode/tags', { type: 'simple', value });
  await send(page, 'POST', `${P}/delete`, { features: ['dark-mode'] });
  await flag(page, 'dark-mode');
});

test('bad settings are refused', async ({ page, baseURL }) => {
  const cases: [number, ...Call][] = [
    [409, 'POST', 'segments', { name: 'beta-testers', constraints: [] }], [409, 'PUT', 'segments/3', { name: 'beta-testers', constraints: [] }], [409, 'POST', 'segments/validate', { name: 'beta-testers' }],
    [400, 'POST', 'segments', { name: '', constraints: [] }], [409, 'DELETE', 'segments/1'],
    [400, 'POST', 'segments', { name: 'big', constraints: [constraint({ values: Array.from({ length: 1001 }, (_, i) => `${i}`) })] }],
    [409, 'POST', 'context', { name: 'region' }], [409, 'POST', 'context/validate', { name: 'region' }], [400, 'POST', 'context', { name: 'a b' }], [409, 'DELETE', 'context/region'],
    [400, 'POST', 'context', { name: 'twice', legalValues: [{ value: 'a' }, { value: 'a' }] }], [400, 'POST', 'context', { name: 'long', legalValues: [{ value: 'a'.repeat(101) }] }],
    [409, 'POST', 'tag-types', { name: 'team' }], [400, 'POST', 'tag-types', { name: 'a b' }], [400, 'POST', 'tag-types', { name: 'a' }], [400, 'POST', 'tag-types', { name: 'abc', color: 'red' }],
    [409, 'POST', 'strategies', { name: 'byTenant', parameters: [] }], [400, 'POST', 'strategies', { name: 'a b', parameters: [] }],
    [400, 'POST', 'user-admin', { email: 'bob@example.com', rootRole: 3 }], [400, 'POST', 'user-admin', { email: 'BOB@example.com', rootRole: 3 }], [400, 'POST', 'user-admin', { email: 'nope', rootRole: 3 }], [400, 'POST', 'user-admin', { rootRole: 3 }],
    [400, 'PUT', 'user-admin/5', { email: 'nope', rootRole: 3 }],
    [400, 'PUT', 'feature-types/release/lifetime', { lifetimeDays: -1 }], [400, 'POST', 'ui-config/cors', { frontendApiOrigins: ['not an origin'] }],
    [400, 'POST', 'addons', { ...hook(baseURL!), parameters: {} }], [400, 'POST', 'addons', { ...hook(baseURL!), provider: 'nope' }],
    [409, 'POST', 'user/tokens', { description: 'Deploy script', expiresAt: future }], [400, 'POST', 'user/tokens', { description: 'old', expiresAt: '2020-01-01T00:00:00Z' }], [400, 'POST', 'user/tokens', { description: '', expiresAt: future }],
    [403, 'POST', 'api-tokens', { tokenName: 'x', type: 'backend', environment: 'nope', projects: ['*'] }],
  ];
  for (const [status, ...call] of cases) await answers(page, status, ...call);
  for (const password of ['Sh0rt-pw', 'no-upper-case-123', 'NO-LOWER-CASE-123', 'No-digits-in-here', 'NoSymbolsHere123']) {
    await answers(page, 400, 'POST', 'user-admin/5/change-password', { password });
    await answers(page, 400, 'POST', 'user/change-password', { password, confirmPassword: password, oldPassword: PASSWORD });
  }
  const password = 'Another-good-1357';
  await answers(page, 400, 'POST', 'user/change-password', { password, confirmPassword: `${password}x`, oldPassword: PASSWORD });
  await answers(page, 401, 'POST', 'user/change-password', { password, confirmPassword: password, oldPassword: 'wrong' });
  await answers(page, 400, 'POST', 'user/change-password', { password: PASSWORD, confirmPassword: PASSWORD, oldPassword: PASSWORD });
  for (let i = 0; i < 9; i++) await ok(page, 'POST', 'user/tokens', { description: `t${i}`, expiresAt: future });
  await answers(page, 403, 'POST', 'user/tokens', { description: 'eleventh', expiresAt: future });
});

test('search filters, sorts and pages', async ({ page }) => {
  const find = (query: string) => get(page, `search/features?${query}`);
  for (const [query, expected] of Object.entries({
    'query=PAY': 'express-pay premium-reports stop-payments', 'query=spreadsheet': 'legacy-export', 'query=dark,legacy': 'dark-mode legacy-export',
    'type=IS:experiment': 'button-colour', 'type=IS_NOT:release': 'button-colour premium-reports search-cache stop-payments', 'type=IS_ANY_OF:permission,operational': 'premium-reports search-cache',
    'tag=INCLUDE:team:design': 'button-colour dark-mode', 'tag=INCLUDE_ALL_OF:team:design,simple:web': 'dark-mode', 'tag=INCLUDE_ANY_OF:team:design,simple:web': 'button-colour dark-mode new-checkout',
    'tag=EXCLUDE_IF_ANY_OF:team:design,team:payments': 'legacy-export premium-reports search-cache', 'tag=DO_NOT_INCLUDE:team:payments': 'button-colour dark-mode legacy-export premium-reports search-cache',
    'segment=INCLUDE:beta-testers': 'new-checkout', 'state=IS:stale': 'legacy-export', 'createdBy=IS:2': 'button-colour dark-mode legacy-export',
    'createdAt=IS_BEFORE:2025-03-03': 'dark-mode new-checkout', 'createdAt=IS_ON_OR_AFTER:2025-03-07': 'legacy-export search-cache',
    'archived=IS:true': 'old-signup summer-banner', 'lifecycle=IS:live': 'new-checkout premium-reports', 'status[]=production:enabled': 'new-checkout premium-reports search-cache',
  })) {
    const found = await find(query);
    expect.soft(names(found.features).sort().join(' '), query).toBe(expected);
    expect.soft(found.total, query).toBe(expected.split(' ').length);
  }
  const second = await find('sortBy=name&sortOrder=desc&limit=3&offset=3');
  expect([second.total, ...names(second.features)]).toEqual([8, 'new-checkout', 'legacy-export', 'express-pay']);
});

test('the playground follows constraints, segments and parents', async ({ page }) => {
  const on = async (environment: string, context = {}) =>
    names((await ok(page, 'POST', 'playground/advanced', { environments: [environment], projects: '*', context: { appName: 'x', ...context } })).features.filter((f) => f.environments[environment][0].isEnabled)).sort();
  expect(await on('production', { userId: '101', plan: 'pro' })).toEqual(['new-checkout', 'premium-reports', 'search-cache']);
  expect(await on('production', { userId: '9', plan: 'free' })).toEqual(['search-cache']);
  expect(await on('development')).toContain('express-pay');
  await ok(page, 'POST', `${F}/new-checkout/environments/development/off`);
  expect(await on('development')).not.toContain('express-pay');
  const { id } = await ok(page, 'POST', S, rollout('100'));
  await ok(page, 'POST', `${F}/stop-payments/environments/development/on`);
  for (const [rule, yes, no] of [
    [{ operator: 'NOT_IN', values: ['a'] }, 'b', 'a'], [{ values: ['a'], inverted: true }, 'b', 'a'], [{ operator: 'STR_STARTS_WITH', values: ['ab'], caseInsensitive: true }, 'ABc', 'cab'],
    [{ operator: 'STR_ENDS_WITH', values: ['ab'] }, 'cab', 'cAB'], [{ operator: 'STR_CONTAINS', values: ['ab'] }, 'cabc', 'c'], [{ operator: 'NUM_GT', value: '5' }, '6', '5'], [{ operator: 'NUM_GTE', value: '5' }, '5', '4'],
    [{ operator: 'NUM_LT', value: '5' }, '4', '5'], [{ operator: 'NUM_LTE', value: '5' }, '5', '6'], [{ operator: 'SEMVER_GT', value: '1.2.0' }, '1.10.0', '1.2.0'],
  ] as const) {
    await ok(page, 'PUT', `${S}/${id}`, rollout('100', { constraints: [constraint(rule)] }));
    expect.soft(await on('development', { userId: yes }), JSON.stringify(rule)).toContain('stop-payments');
    expect.soft(await on('development', { userId: no }), JSON.stringify(rule)).not.toContain('stop-payments');
  }
});

test('a clone carries everything over', async ({ page }) => {
  await ok(page, 'POST', `${F}/new-checkout/clone`, { name: 'copy', replaceGroupId: true });
  expect(await flag(page, 'copy')).toMatchObject({ description: 'Checkout on a single page', type: 'release' });
  expect(await env(page, 'copy', 'production')).toMatchObject({ enabled: false, strategies: [{ title: 'Beta testers first', segments: [1], parameters: { groupId: 'copy' } }, { constraints: [{ values: ['europe'] }], parameters: { rollout: '25' } }] });
  await ok(page, 'POST', `${F}/express-pay/clone`, { name: 'child' });
  expect((await flag(page, 'child')).dependencies).toMatchObject([{ feature: 'new-checkout' }]);
});

test('switches, strategies and the archive keep each other in step', async ({ page }) => {
  await ok(page, 'POST', `${P}/environments/development/default-strategy`, rollout('35'));
  await ok(page, 'POST', `${F}/stop-payments/environments/development/on`);
  const { strategies } = await env(page, 'stop-payments', 'development');
  expect(strategies).toMatchObject([{ parameters: { rollout: '35' } }]);
  expect((await env(page, 'stop-payments', 'production')).enabled).toBe(false);
  await ok(page, 'DELETE', `${S}/${strategies[0].id}`);
  expect(await env(page, 'stop-payments', 'development')).toMatchObject({ enabled: false, strategies: [] });
  const order = (await env(page, 'new-checkout', 'production')).strategies.map((s, i) => ({ id: s.id, sortOrder: 1 - i }));
  await ok(page, 'POST', `${F}/new-checkout/environments/production/strategies/set-sort-order`, order);
  expect((await env(page, 'new-checkout', 'production')).strategies[0].title).toBe('Quarter of Europe');
  await ok(page, 'DELETE', `${F}/premium-reports`);
  expect((await get(page, `${P}/status`)).lifecycleSummary).toMatchObject({ live: { currentFlags: 1 }, archived: { currentFlags: 3 } });
  expect((await get(page, 'projects')).projects[0].featureCount).toBe(7);
  await ok(page, 'POST', 'archive/revive/premium-reports');
  expect((await flag(page, 'premium-reports')).environments).toMatchObject([{ enabled: false }, { enabled: false }]);
  await ok(page, 'DELETE', `${F}/express-pay`);
  expect((await flag(page, 'new-checkout')).children).toEqual([]);
  await ok(page, 'DELETE', 'features/dark-mode/tags/simple/web');
  expect(await tags(page, 'dark-mode')).toEqual(['team:design']);
  expect(await tags(page, 'new-checkout')).toEqual(['simple:web', 'team:payments']);
  const { events } = await get(page, 'search/events?feature=IS:premium-reports&type=IS_ANY_OF:feature-archived,feature-revived');
  expect(events).toMatchObject([{ type: 'feature-revived', createdBy: 'manager@example.com' }, { type: 'feature-archived' }]);
  const byEditor = await get(page, 'search/events?createdBy=IS:2&type=IS:feature-created');
  expect(byEditor.events.map((e) => e.featureName)).toEqual(['legacy-export', 'button-colour', 'dark-mode']);
  expect(byEditor.total).toBe(3);
});

test('tokens reach only what they are for', async ({ page, request }) => {
  const { tokens } = await get(page, 'api-tokens');
  const secret = (name) => tokens.find((t) => t.tokenName === name).secret;
  const read = (path, authorization) => request.get(`/api/${path}`, { headers: { authorization } });
  const { features } = await (await read('client/features', secret('shop-production'))).json();
  expect(features).toHaveLength(8);
  expect(names(features.filter((f) => f.enabled)).sort()).toEqual(['new-checkout', 'premium-reports', 'search-cache']);
  expect((await read('admin/projects', secret('shop-production'))).status()).toBe(403);
  expect((await read('client/features', secret('shop-browser'))).status()).toBe(403);
  await signIn(page, 'viewer');
  const pat = await ok(page, 'POST', 'user/tokens', { description: 'mine', expiresAt: future });
  expect((await read('admin/projects', pat.secret)).status()).toBe(200);
  expect((await read('admin/user-admin', pat.secret)).status()).toBe(403);
  await ok(page, 'DELETE', `user/tokens/${pat.id}`);
  expect((await read('admin/projects', pat.secret)).status()).toBe(401);
});

test('reset and invite links work only while they are valid', async ({ page, request }) => {
  const { resetPasswordUrl } = await ok(page, 'POST', 'user-admin/reset-password', { id: 'bob@example.com' });
  const token = new URL(resetPasswordUrl).searchParams.get('token'), password = 'Another-good-1357';
  expect((await request.post('/auth/reset/password', { data: { token, password } })).ok()).toBe(true);
  expect((await request.post('/auth/reset/password', { data: { token, password: `${password}x` } })).ok()).toBe(false);
  const { secret } = await ok(page, 'POST', 'invite-link/tokens', { name: 'default', expiresAt: future });
  const join = (name) => request.post(`/invite/${secret}/signup`, { data: { name, email: `${name}@example.com`, password } });
  expect(await (await join('carol')).json()).toMatchObject({ rootRole: 3 });
  await ok(page, 'PUT', `invite-link/tokens/${secret}`, { enabled: false });
  expect((await join('dave')).ok()).toBe(false);
  expect(await canSignIn(page, 'bob', PASSWORD)).toBe(false);
  expect(await canSignIn(page, 'bob', password)).toBe(true);
});
