import { expect, test } from '../../../../support/test.js';
import { PASSWORD, canSignIn, signIn } from '../../helpers.js';
import { recording } from './recorded.js';

const P = 'projects/default';
const F = `${P}/features`;
const S = (flag: string, env = 'production') => `${F}/${flag}/environments/${env}`;
const rule = (contextName: string, values: string[], more = {}) => ({ contextName, operator: 'IN', values, ...more });
const rollout = (percent: string, more = {}) => ({ name: 'flexibleRollout', parameters: { rollout: percent, stickiness: 'default', groupId: 'g' }, constraints: [], ...more });
const variant = (name: string, weight = 0, weightType = 'variable') => ({ name, weight, weightType, stickiness: 'default' });

/** Each call's status and body is compared with the recorded answer. */
function scenario(title: string, steps: (api: any) => Promise<void>, user = 'manager') {
  test(title, async ({ page, request, baseURL }) => {
    await signIn(page, user);
    const check = recording();
    const send = async (method: string, path: string, data?: unknown, token?: string) => {
      const response = await (token ? request : page.request).fetch(path.startsWith('/') ? path : `/api/admin/${path}`, { method, data, headers: token ? { Authorization: token } : { 'Content-Type': 'application/json' } });
      return { status: response.status(), body: await response.json().catch(() => null) };
    };
    const call = (method: string) => async (path: string, data?: unknown, token?: string) => {
      const { status, body } = await send(method, path, data, token);
      check(`${method} ${path}`, { status, body: status < 400 ? body : body?.name });
      return body;
    };
    const read = async (path: string) => (await send('GET', path)).body;
    const status = async (method: string, path: string, data?: unknown, token?: string) => check(`${method} ${path}`, (await send(method, path, data, token)).status);
    const before = user === 'manager' ? (await read('search/events?limit=1')).total : 0;
    await steps({ get: call('GET'), post: call('POST'), put: call('PUT'), patch: call('PATCH'), del: call('DELETE'), send, read, status, check, page, baseURL });
    if (user === 'manager') {
      await signIn(page);
      const { events, total } = await read('search/events?limit=100');
      check('new events', events.slice(0, total - before).map(({ id, summary, ...event }: any) => event));
    }
  });
}

scenario('seeded flags', async ({ get, read }) => {
  for (const { name } of (await get('search/features?sortBy=name')).features) {
    await get(`${F}/${name}`);
    await get(`${F}/${name}/lifecycle`);
    await get(`features/${name}/tags`);
    await get(`${F}/${name}/parents`);
  }
  await get('search/features?archived=IS:true');
  await get(F);
});

scenario('seeded figures', async ({ get, read, check }) => {
  for (const path of [`${P}/overview`, `${P}/status`, `${P}/flag-creators`, `${P}/applications`, `${P}/api-tokens`, `${P}/dependencies`, 'projects', 'environments', 'environments/project/default', 'feature-types', 'strategies', 'segments', 'segments/1/strategies', 'context', 'context/region/strategies', 'context/plan/strategies', 'tags', 'tags/team', 'tag-types', 'user-admin', 'user-admin/admin-count', 'user-admin/search?q=ali', 'user/profile', 'personal-dashboard', 'metrics/applications', 'metrics/applications?query=bill', 'metrics/applications?limit=1&offset=1', 'metrics/applications/web-shop/overview', 'metrics/instances/web-shop/environment/production', 'client-metrics/features/new-checkout']) await get(path);
  const { instanceId, sum, timestamp, versionOSS, edgeInstanceUsage, licensedUsers, clientApps, activeUsers, previousDayMetricsBucketsCount, ...statistics } = await read('instance-admin/statistics');
  check('statistics', statistics);
  check('metrics', (await read('client-metrics/features/new-checkout/raw?hoursBack=48')).data.filter((hour: any) => hour.yes + hour.no));
});

scenario('flag search', async ({ read, check, post }) => {
  await post(`${F}/stop-payments/favorites`);
  for (const query of ['query=PAY', 'query=spreadsheet', 'query=dark,cache', 'query=team:design', 'query=nothing', 'type=IS:release', 'type=IS_NOT:release', 'type=IS_ANY_OF:experiment,permission', 'type=IS_NONE_OF:experiment,release', 'state=IS:stale', 'state=IS:active', 'state=IS_NOT:stale', 'state=IS:potentially-stale', 'state=IS_ANY_OF:stale,potentially-stale', 'tag=INCLUDE:team:payments', 'tag=DO_NOT_INCLUDE:team:payments', 'tag=INCLUDE_ALL_OF:team:payments,simple:web', 'tag=INCLUDE_ANY_OF:team:design,simple:web', 'tag=EXCLUDE_IF_ANY_OF:team:design,simple:web', 'tag=EXCLUDE_ALL:team:design,simple:web', 'segment=INCLUDE:beta-testers', 'segment=DO_NOT_INCLUDE:beta-testers', 'segment=INCLUDE_ANY_OF:beta-testers,paying-customers', 'createdBy=IS:2', 'createdBy=IS_NOT:2', 'createdAt=IS_BEFORE:2025-03-04', 'createdAt=IS_ON_OR_AFTER:2025-03-04', 'lifecycle=IS:live', 'lifecycle=IS:initial', 'lifecycle=IS:pre-live', 'lifecycle=IS:completed', 'project=IS_NOT:default', 'archived=IS:true&sortBy=name', 'limit=3', 'limit=3&offset=3', 'limit=3&offset=6', 'sortBy=name', 'sortBy=name&sortOrder=desc', 'sortBy=createdAt&sortOrder=desc', 'sortBy=type', 'sortBy=environment:production', 'sortBy=name&favoritesFirst=true', 'type=IS:release&tag=INCLUDE:team:payments']) {
    const { features, total } = await read(`search/features?${query}`);
    check(query, `${total}: ${features?.map((flag: any) => flag.name)}`);
  }
});

scenario('event search', async ({ read, check }) => {
  for (const query of ['limit=5', 'limit=5&offset=5', 'feature=IS:dark-mode', 'feature=IS_ANY_OF:dark-mode,express-pay', 'type=IS:feature-created', 'type=IS:feature-archived', 'createdBy=IS:2', 'environment=IS:production', 'project=IS:default', 'query=asian', 'to=IS:2020-01-01', 'from=IS:2098-01-01']) {
    const { events, total } = await read(`search/events?${query}`);
    check(query, { total, events: events?.map((event: any) => `${event.type} ${event.featureName} ${event.createdBy} ${event.environment}`) });
  }
});

scenario('creating and editing flags', async ({ get, post, put, patch, del }) => {
  for (const name of ['', 'a b', 'a/b', '..', 'dark-mode', 'x'.repeat(101), 'x'.repeat(100)]) {
    await post('features/validate', { name, projectId: 'default' });
    await post(F, { name });
  }
  await post(F, { name: 'odd', type: 'unknown' });
  await post(F, { name: 'gift', type: 'experiment', description: 'Gifts', impressionData: true, tags: [{ type: 'team', value: 'design' }] });
  await get('features/gift/tags');
  await put(`${F}/gift`, { name: 'gift', type: 'permission', description: '', impressionData: false });
  await get(`${F}/gift`);
  for (const value of [true, false]) {
    await patch(`${F}/gift`, [{ op: 'replace', path: '/stale', value }]);
    await get(`${F}/gift`);
  }
  await del(`${F}/dark-mode/favorites`);
  await get(`${F}/dark-mode`);
  await post(`${P}/stale`, { features: ['gift', 'dark-mode'], stale: true });
  await post(`${P}/stale`, { features: ['legacy-export'], stale: false });
  await get('search/features?state=IS:stale');
});

scenario('cloning', async ({ get, post }) => {
  for (const [flag, replaceGroupId] of [['new-checkout', true], ['button-colour', false], ['express-pay', true]]) {
    await post(`${F}/${flag}/clone`, { name: `${flag}-2`, replaceGroupId });
    await get(`${F}/${flag}-2`);
    await get(`features/${flag}-2/tags`);
  }
  await post(`${F}/dark-mode/clone`, { name: 'new-checkout' });
  await post(`${F}/dark-mode/clone`, { name: 'a b' });
});

scenario('archiving and reviving', async ({ get, post, del }) => {
  await post(`${P}/archive/validate`, { features: ['new-checkout'] });
  await del(`${F}/new-checkout`);
  await post(`${P}/archive`, { features: ['new-checkout'] });
  await del(`${F}/premium-reports`);
  await post(F, { name: 'premium-reports' });
  await post(`${S('premium-reports')}/on`);
  await get('segments');
  await get('context');
  await get(`${P}/overview`);
  await post('archive/revive/premium-reports');
  await get(`${F}/premium-reports`);
  await post(`${P}/archive`, { features: ['dark-mode', 'express-pay', 'search-cache', 'legacy-export'] });
  await get(`${F}/new-checkout`);
  await post(`${P}/revive`, { features: ['dark-mode', 'express-pay'] });
  await post(`${P}/delete`, { features: ['search-cache', 'button-colour'] });
  await del('archive/legacy-export');
  await get('search/features');
  await get('search/features?archived=IS:true');
});

scenario('strategies of a flag', async ({ get, post, put, patch, del, read, check }) => {
  const at = `${S('stop-payments')}/strategies`;
  const a = await post(at, rollout('30', { title: 'A', segments: [1, 3], constraints: [rule('region', ['asia'], { inverted: true })], variants: [variant('a', 200, 'fix'), variant('b'), variant('c'), variant('d')] }));
  const b = await post(at, { name: 'default', title: 'B' });
  await post(`${at}/set-sort-order`, [{ id: a.id, sortOrder: 1 }, { id: b.id, sortOrder: 0 }]);
  check('order', (await read(`${F}/stop-payments`)).environments[1].strategies.map((item: any) => item.title).join());
  await put(`${at}/${a.id}`, rollout('0', { title: 'C', segments: [2], variants: [], disabled: true }));
  await get(`${at}/${a.id}`);
  await put(`${at}/${a.id}`, rollout('5', { segments: [], disabled: true }));
  await post(`${S('stop-payments')}/on`);
  await del(`${at}/${b.id}`);
  await get(`${F}/stop-payments`);
  await post(`${S('stop-payments')}/on?shouldActivateDisabledStrategies=true`);
  await get(`${F}/stop-payments`);
  await patch(`${at}/${a.id}`, [{ op: 'replace', path: '/parameters/rollout', value: '60' }]);
  await del(`${at}/${a.id}`);
  await get(`${F}/stop-payments`);
});

scenario('strategy validation', async ({ status }) => {
  const at = `${S('stop-payments')}/strategies`;
  for (const more of [{ name: 'unknown' }, { segments: [99] }, { constraints: [rule('region', ['mars'])] }, { constraints: [rule('userId', [])] }, ...[['NUM_GT', 'x'], ['NUM_GT', '1.5'], ['SEMVER_EQ', '1.2'], ['SEMVER_EQ', '1.2.3'], ['DATE_AFTER', 'soon'], ['REGEX', '('], ['LIKE', 'x']].map(([operator, value]) => ({ constraints: [{ contextName: 'userId', operator, value }] })), { variants: [variant('a'), variant('a')] }, { variants: [variant('a', 500, 'fix')] }, { variants: [variant('a', 600, 'fix'), variant('b', 600, 'fix'), variant('c')] }, ...[250, 251, 1001].map((length) => ({ constraints: [rule('userId', Array.from({ length }, (_, i) => `${i}`))] }))]) await status('POST', at, rollout('50', more));
  for (const percent of ['101', '-1', 'x', '100']) await status('POST', at, rollout(percent));
});

scenario('switches and default strategies', async ({ get, post }) => {
  await post(`${P}/environments/production/default-strategy`, rollout('40', { title: 'Usual', constraints: [rule('region', ['asia'])], segments: [1] }));
  await post(`${S('stop-payments')}/on`);
  await post(`${S('stop-payments', 'development')}/on`);
  await get(`${F}/stop-payments`);
  await post(`${P}/bulk_features/environments/production/on`, { features: ['dark-mode', 'legacy-export'] });
  await post(`${P}/bulk_features/environments/development/off`, { features: ['dark-mode', 'new-checkout'] });
  await get(F);
  await get(`${P}/overview`);
  await get('environments');
});

scenario('dependencies links and lifecycle', async ({ get, post, put, del, read }) => {
  for (const [child, feature] of [['dark-mode', 'dark-mode'], ['dark-mode', 'express-pay'], ['new-checkout', 'dark-mode'], ['dark-mode', 'missing']]) await post(`${F}/${child}/dependencies`, { feature });
  await post(`${F}/dark-mode/dependencies`, { feature: 'stop-payments', enabled: false });
  await post(`${F}/search-cache/dependencies`, { feature: 'button-colour', enabled: true, variants: ['blue'] });
  await get(`${F}/button-colour/parent-variants`);
  await del(`${F}/express-pay/dependencies/new-checkout`);
  await post(`${F}/dark-mode/link`, { url: 'example.com/a', title: 'A' });
  await post(`${F}/dark-mode/link`, { url: 'not a url' });
  const { links } = await read(`${F}/new-checkout`);
  await put(`${F}/new-checkout/link/${links[0].id}`, { url: 'https://example.com/b', title: 'B' });
  await get(`${F}/new-checkout`);
  await del(`${F}/new-checkout/link/${links[0].id}`);
  await post(`${F}/new-checkout/lifecycle/complete`, { status: 'discarded' });
  await post(`${F}/search-cache/lifecycle/uncomplete`);
  await get(`${F}/new-checkout/lifecycle`);
  for (const flag of ['dark-mode', 'search-cache', 'express-pay', 'new-checkout']) await get(`${F}/${flag}`);
});

scenario('tags and tag types', async ({ get, post, put, del }) => {
  for (const name of ['', 'a', 'a b', 'team', 'x'.repeat(51), 'ab']) {
    await post('tag-types/validate', { name });
    await post('tag-types', { name, description: 'D', color: '#112233' });
  }
  await put('tag-types/team', { description: 'New', color: '#445566' });
  for (const value of ['a', 'ab', 'x'.repeat(50), 'x'.repeat(51)]) await post('features/search-cache/tags', { type: 'quarter', value });
  await del('features/dark-mode/tags/simple/web');
  await put('features/new-checkout/tags', { addedTags: [{ type: 'team', value: 'ops' }], removedTags: [{ type: 'team', value: 'payments' }] });
  await put(`${P}/tags`, { features: ['dark-mode', 'legacy-export'], tags: { addedTags: [{ type: 'team', value: 'ops' }], removedTags: [{ type: 'team', value: 'design' }] } });
  await get('search/features');
  await del('tag-types/quarter');
  await get('tags');
  await get('tag-types');
});

scenario('segments and context fields', async ({ get, post, put, del }) => {
  for (const name of ['', 'beta-testers', 'staff']) {
    await post('segments/validate', { name });
    await post('segments', { name, description: 'D', project: 'default', constraints: [rule('userId', ['1'])] });
  }
  await put('segments/3', { name: 'beta-testers', constraints: [] });
  await put('segments/1', { name: 'beta', description: 'New', constraints: [rule('region', ['asia'])] });
  await del('segments/1');
  await del('segments/3');
  await post(`${S('new-checkout', 'development')}/strategies`, rollout('5', { segments: [1], constraints: [rule('region', ['asia'])] }));
  await get('segments');
  await get('segments/1/strategies');
  for (const name of ['', 'a b', 'region', 'browser']) {
    await post('context/validate', { name });
    await post('context', { name, description: 'D', stickiness: true, legalValues: [{ value: 'a', description: 'A' }] });
  }
  await post('context', { name: 'twice', legalValues: [{ value: 'a' }, { value: 'a' }] });
  await put('context/plan', { name: 'plan', description: 'New', stickiness: false, legalValues: [{ value: 'pro' }] });
  await post('context/region/legal-values', { value: 'africa' });
  await del('context/region/legal-values/americas');
  await del('context/region');
  await del('context/device');
  await get('context');
});

scenario('instance settings', async ({ get, post, put, del, baseURL }) => {
  for (const name of ['', 'byTenant', 'byCity']) await post('strategies', { name, description: 'D', parameters: [{ name: 'city', type: 'list', required: true, description: 'C' }] });
  await put('strategies/byCity', { description: 'New', parameters: [{ name: 'n', type: 'number', required: false }] });
  await post('strategies/remoteAddress/deprecate');
  await post('strategies/byCity/deprecate');
  await post('strategies/byCity/reactivate');
  await del('strategies/byTenant');
  await get('strategies');
  for (const lifetimeDays of [-1, 0, 12]) await put('feature-types/release/lifetime', { lifetimeDays });
  await get('feature-types');
  const hook = { provider: 'webhook', enabled: false, description: 'D', parameters: { url: `${baseURL}/health` }, events: ['feature-revived'], projects: ['default'], environments: ['production'] };
  await post('addons', { ...hook, parameters: {} });
  await post('addons', { ...hook, provider: 'unknown' });
  await post('addons', hook);
  await put('addons/1', { ...hook, description: 'New' });
  await get('addons/1');
  await del('addons/1');
  await get('addons/1');
  await post('metrics/applications/web-shop', { description: 'Shop', url: 'https://example.com' });
  await del('metrics/applications/billing-service');
  await get('metrics/applications');
  await put('environments/sort-order', { development: 5, production: 1 });
  await post('environments/development/off');
  await get('environments');
  await post('environments/development/on');
  await del(`${P}/environments/development`);
  await get(`${F}/dark-mode`);
  await post(`${P}/environments`, { environment: 'development' });
  await get(`${F}/dark-mode`);
});

scenario('managing users', async ({ get, post, put, del, page, status }) => {
  for (const email of ['alice@example.com', 'ALICE@example.com', 'wrong', '', 'carol@example.com']) await post('user-admin', { email, name: 'Carol', rootRole: 2, sendEmail: false });
  await put('user-admin/5', { name: 'Robert', email: 'bob@example.com', rootRole: 1 });
  await del('user-admin/4');
  await get('user-admin');
  for (const password of ['Sh0rt-pw9', 'Sh0rt-pw90', 'lower-case-123', 'UPPER-CASE-123', 'No-digits-here', 'NoSymbols1234']) await post('user-admin/validate-password', { password });
  await post('user-admin/3/change-password', { password: 'weak' });
  await post('user-admin/3/change-password', { password: 'Other-pass-1357' });
  expect(await canSignIn(page, 'alice', PASSWORD)).toBe(false);
  expect(await canSignIn(page, 'viewer', PASSWORD)).toBe(false);
  expect(await canSignIn(page, 'viewer', 'Other-pass-1357')).toBe(true);
  await signIn(page, 'bob');
  await status('GET', 'user-admin');
});

scenario('own password', async ({ post, page }) => {
  const password = 'Other-pass-1357';
  await post('user/change-password', { oldPassword: 'wrong', password, confirmPassword: password });
  await post('user/change-password', { oldPassword: PASSWORD, password, confirmPassword: 'other' });
  await post('user/change-password', { oldPassword: PASSWORD, password: 'weak', confirmPassword: 'weak' });
  await post('user/change-password', { oldPassword: PASSWORD, password: PASSWORD, confirmPassword: PASSWORD });
  await post('user/change-password', { oldPassword: PASSWORD, password, confirmPassword: password });
  expect(await canSignIn(page, 'bob', PASSWORD)).toBe(false);
  expect(await canSignIn(page, 'bob', password)).toBe(true);
}, 'bob');

scenario('tokens', async ({ get, send, status, read, check }) => {
  const { tokens } = await read('api-tokens');
  for (const name of ['shop-production', 'shop-development']) {
    const { secret } = tokens.find((token: any) => token.tokenName === name);
    check(name, (await send('GET', '/api/client/features', undefined, secret)).body.features);
    await status('GET', 'user-admin', undefined, secret);
  }
  const browser = tokens.find((token: any) => token.tokenName === 'shop-browser').secret;
  await status('GET', '/api/client/features', undefined, browser);
  await status('POST', 'api-tokens', { tokenName: 'x', type: 'frontend', environment: 'missing', projects: ['default'] });
  await status('POST', 'api-tokens', { tokenName: 'x', type: 'backend', environment: 'production', projects: ['missing'] });
  const expiresAt = '2098-01-01T00:00:00.000Z';
  await status('POST', 'user/tokens', { description: 'Deploy script', expiresAt });
  await status('POST', 'user/tokens', { description: '', expiresAt });
  await status('POST', 'user/tokens', { description: 'Old', expiresAt: '2020-01-01T00:00:00.000Z' });
  const { body } = await send('POST', 'user/tokens', { description: 'CI', expiresAt });
  await status('GET', 'user-admin', undefined, body.secret);
  await get('user/tokens');
  await status('DELETE', `user/tokens/${body.id}`);
  await status('GET', 'user-admin', undefined, body.secret);
});

scenario('invite links', async ({ send, status, read, check }) => {
  const { body } = await send('POST', 'invite-link/tokens', { name: 'default', expiresAt: '2098-01-01T00:00:00.000Z' });
  const user = { name: 'Dan', email: 'dan@example.com', password: PASSWORD };
  await status('POST', `/invite/${body.secret}/signup`, { ...user, password: 'weak' });
  await status('POST', `/invite/${body.secret}/signup`, user);
  expect((await read('user-admin')).users.find((item: any) => item.name === 'Dan').rootRole).toBe(3);
  await status('PUT', `invite-link/tokens/${body.secret}`, { enabled: false });
  await status('GET', `/invite/${body.secret}/validate`);
  await status('POST', `/invite/${body.secret}/signup`, { ...user, email: 'eve@example.com' });
});

scenario('export and import', async ({ get, post }) => {
  await post('features-batch/export', { environment: 'development', tag: 'design' });
  const exported = await post('features-batch/export', { environment: 'production', features: ['new-checkout', 'premium-reports', 'express-pay'] });
  const data = JSON.parse(JSON.stringify(exported).replaceAll('new-checkout', 'copy'));
  await post('features-batch/validate', { project: 'default', environment: 'development', data });
  await post('features-batch/import', { project: 'default', environment: 'development', data });
  for (const flag of ['copy', 'premium-reports', 'express-pay']) await get(`${F}/${flag}`);
  await get('features/copy/tags');
});

scenario('playground evaluation', async ({ send, check }) => {
  for (const context of [{ userId: '101' }, { userId: '7', plan: 'pro', region: 'asia' }, ...['1', '2', '3', '4', '5', '6'].map((userId) => ({ userId, region: 'europe' })), { userId: '101,9', plan: 'free,enterprise' }]) {
    const { body } = await send('POST', 'playground/advanced', { environments: ['development', 'production'], projects: '*', context: { appName: 'shop', sessionId: 's', ...context } });
    check(JSON.stringify(context), body.features.flatMap((flag: any) => Object.values(flag.environments).flat().map((r: any) => `${flag.name} ${r.environment} ${r.context.userId} ${r.context.plan} ${r.isEnabled} ${r.isEnabledInCurrentEnvironment} ${r.variant?.name} ${r.strategies.result}`)));
  }
});

for (const user of ['viewer', 'editor']) {
  scenario(`access of the ${user}`, async ({ status, read, get, check, baseURL }) => {
    check('permissions', (await read('user')).permissions);
    for (const path of ['api-tokens', `${P}/api-tokens`, 'user/tokens']) await get(path);
    for (const path of ['user-admin', 'user-admin/1', 'invite-link/tokens', 'addons', 'events', 'search/events', 'maintenance', 'instance-admin/statistics']) await status('GET', path);
    const { environments, links } = await read(`${F}/new-checkout`);
    const strategy = `${S('new-checkout')}/strategies/${environments[1].strategies[0].id}`;
    const hook = { provider: 'webhook', enabled: false, parameters: { url: `${baseURL}/health` }, events: ['feature-created'] };
    for (const [method, path, data] of [
      ['POST', F, { name: 'x1' }], ['PUT', `${F}/dark-mode`, { name: 'dark-mode', description: 'x' }], ['PATCH', `${F}/dark-mode`, [{ op: 'replace', path: '/stale', value: true }]], ['POST', `${F}/dark-mode/clone`, { name: 'x2' }],
      ['POST', `${S('dark-mode')}/on`], ['POST', `${S('dark-mode', 'development')}/off`], ['POST', `${P}/bulk_features/environments/production/off`, { features: ['search-cache'] }],
      ['POST', `${S('dark-mode')}/strategies`, rollout('5')], ['PUT', strategy, rollout('5')], ['DELETE', strategy],
      ['POST', 'features/dark-mode/tags', { type: 'team', value: 'ops' }], ['PUT', 'features/dark-mode/tags', { addedTags: [], removedTags: [] }], ['DELETE', 'features/dark-mode/tags/simple/web'],
      ['POST', `${F}/dark-mode/dependencies`, { feature: 'stop-payments' }], ['DELETE', `${F}/express-pay/dependencies`], ['POST', `${F}/dark-mode/link`, { url: 'https://example.com' }], ['DELETE', `${F}/new-checkout/link/${links[0].id}`],
      ['POST', `${F}/new-checkout/lifecycle/complete`, { status: 'kept' }], ['POST', `${F}/search-cache/lifecycle/uncomplete`], ['POST', `${P}/stale`, { features: ['search-cache'], stale: true }],
      ['DELETE', `${F}/legacy-export`], ['POST', 'archive/revive/legacy-export'], ['POST', `${P}/archive`, { features: ['legacy-export'] }], ['POST', `${P}/revive`, { features: ['legacy-export'] }], ['POST', `${P}/delete`, { features: ['legacy-export'] }], ['DELETE', 'archive/legacy-export'],
      ['POST', 'segments', { name: 'x3', constraints: [] }], ['PUT', 'segments/3', { name: 'x4', constraints: [] }], ['DELETE', 'segments/3'],
      ['POST', 'context', { name: 'x5' }], ['PUT', 'context/device', { name: 'device' }], ['DELETE', 'context/device'],
      ['POST', 'tag-types', { name: 'x6' }], ['PUT', 'tag-types/quarter', { description: 'x' }], ['DELETE', 'tag-types/quarter'],
      ['POST', 'strategies', { name: 'x7', parameters: [] }], ['PUT', 'strategies/byTenant', { parameters: [] }], ['POST', 'strategies/byTenant/deprecate'], ['DELETE', 'strategies/byTenant'],
      ['POST', 'addons', hook], ['PUT', 'addons/1', hook], ['DELETE', 'addons/1'], ['DELETE', 'metrics/applications/web-shop'], ['PUT', 'feature-types/release/lifetime', { lifetimeDays: 3 }],
      ['POST', 'api-tokens', { tokenName: 'x', type: 'backend', environment: 'production', projects: ['*'] }], ['POST', `${P}/api-tokens`, { tokenName: 'y', type: 'frontend', environment: 'production' }],
      ['POST', 'user-admin', { email: 'x@example.com', rootRole: 1 }], ['PUT', 'user-admin/5', { rootRole: 1 }], ['POST', 'user-admin/5/change-password', { password: 'Other-pass-1357' }], ['POST', 'user-admin/reset-password', { id: 'bob@example.com' }], ['DELETE', 'user-admin/5'],
      ['POST', 'invite-link/tokens', { name: 'x', expiresAt: '2098-01-01T00:00:00.000Z' }], ['POST', 'maintenance', { enabled: false }], ['POST', `${P}/environments/production/default-strategy`, rollout('5')], ['POST', 'environments/development/off'], ['DELETE', `${P}/environments/development`], ['DELETE', 'user/tokens/1'],
    ]) await status(method, path, data);
  }, user);
}

test('nothing is shown without a session', async ({ request }) => {
  for (const path of ['search/features', 'user', 'segments', 'api-tokens']) expect((await request.get(`/api/admin/${path}`)).status()).toBe(401);
});
