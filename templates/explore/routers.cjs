// Runs in the page, and deals with a single-page app's own router.
'use strict';

/**
 * Gives patterns such as /projects/:id/settings, from Vue Router, React Router, TanStack Router or the pages router of Next.js. One that ends in `*` has more below it.
 * @returns {{ routes: string[], followsHistory: boolean }} Whether `goToRoute` works.
 */
function readRoutes() {
  const scope = /** @type {any} */ (globalThis);
  const roots = /** @type {any[]} */ ([document, document.body, ...document.querySelectorAll('body > *, body > * > *')]);
  /** @type {string[]} */
  const found = [];

  const vueRouter = roots.find((root) => root?.__vue_app__)?.__vue_app__.config.globalProperties.$router;
  for (const { path } of vueRouter?.getRoutes() ?? []) found.push(`${vueRouter.options.history.base}/${path}`);

  for (const page of scope.__BUILD_MANIFEST?.sortedPages ?? []) {
    if (!page.startsWith('/_')) found.push(page.replace(/\[+\.\.\..*/, '*').replace(/\[(\w+)\]/g, ':$1'));
  }

  for (const path of Object.keys(scope.__TSR_ROUTER__?.routesByPath ?? {})) {
    found.push(`${scope.__TSR_ROUTER__.basepath ?? ''}/${path.replace(/\$(\w+)/g, ':$1').replace(/\$$/, '*')}`);
  }

  /** @param {string} base @param {string} parent @param {any} routes Objects, or `Route` elements. */
  function addReactRoutes(base, parent, routes) {
    for (const route of [routes].flat(3).filter(Boolean)) {
      const { path = '', children, element, Component, lazy } = route.props ?? route;
      if (typeof path !== 'string' || (route.props && !element && !Component)) continue;
      const whole = route.props || !path.startsWith('/') ? `${parent}/${path}` : path;
      // In React Router's framework mode, a route without a component only serves data or files.
      const isAResource = scope.__reactRouterManifest?.routes[route.id]?.hasDefaultExport === false;
      if (path && !isAResource && (element || Component || lazy || !route.props)) found.push(`${base}/${whole}`);
      addReactRoutes(base, whole.replace(/\*$/, ''), children);
    }
  }

  // React Router has the routes below a `*` only while one of them is shown, so each page may add some.
  const hash = location.hash.startsWith('#/') ? `${location.pathname}#` : '';
  const containers = roots.flatMap((root) => Object.keys(root ?? {}).flatMap((key) => (key.startsWith('__reactContainer') ? [root[key].stateNode?.current] : [])));
  const open = containers.map((fiber) => ({ fiber, base: hash, parent: '' }));
  for (let next = open.pop(); next; next = open.pop()) {
    let { base, parent } = next;
    const props = next.fiber?.memoizedProps ?? {};
    if (next.fiber?.sibling) open.push({ ...next, fiber: next.fiber.sibling });
    if (props.navigator && typeof props.basename === 'string') base = hash + props.basename;
    if (props.router?.routes) addReactRoutes(hash + (props.router.basename ?? ''), '', props.router.routes);
    if (props.match?.route && props.routeContext) parent = `${parent}/${props.match.route.path ?? ''}`.replace(/\*$/, '');
    const isRoutes = typeof next.fiber?.type === 'function' && !props.match && next.fiber.child?.memoizedProps?.routeContext;
    if (isRoutes) addReactRoutes(base, parent, props.children);
    if (next.fiber?.child) open.push({ fiber: next.fiber.child, base, parent });
  }
  const routes = found.map((pattern) => `/${pattern}`.replace(/\/+/g, '/').replace(/(.)\/$/, '$1'));
  // Only a page load shows the status of a page that the server renders.
  return { routes, followsHistory: routes.length > 0 && !scope.__BUILD_MANIFEST && !scope.__reactRouterManifest };
}

/**
 * Starting a large app anew takes seconds, and going to one of its routes does not. src/ingest/trace/calls.rs knows this function by its name.
 * @param {string} url
 */
async function goToRoute(url) {
  const go = (/** @type {string} */ to) => {
    history.pushState(null, '', to);
    dispatchEvent(new PopStateEvent('popstate', { state: null }));
  };
  // A page that is still there would keep its open dialogs and its choices, so the way leads over a route that has none.
  go(url.includes('#/') ? '#/-' : '/-');
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  go(url);
}

module.exports = { goToRoute, readRoutes };
