// The planted bugs of Unleash. The browser's scripts are minified, so their anchors hold for this release only.
/** @typedef {import('../support/bugs.js').Edit} Edit */

const PACKAGE = 'node_modules/unleash-server';
const PROJECT = '/projects/default';
const FLAGS = `${PROJECT}/features`;

/** @type {(path: string) => (at: string, put: string) => Edit} */
const editsOf = (path) => (at, put) => ({ file: `${PACKAGE}/${path}`, at, put });

/** @type {(file: string, at: string, put: string) => Edit} */
const server = (file, at, put) => editsOf(`dist/lib/${file}`)(at, put);

const flagService = editsOf('dist/lib/features/feature-toggle/feature-toggle-service.js');
const userService = editsOf('dist/lib/services/user-service.js');
const mainScript = editsOf('frontend/build/static/index-CiroQYlg.js');
const projectScript = editsOf('frontend/build/static/LazyProjectExport-n4F_wM7i.js');
const flagScript = editsOf('frontend/build/static/FeatureViewLazyExport-BEYokJGH.js');
const adminScript = editsOf('frontend/build/static/LazyAdminExport-BCazkZDi.js');

/**
 * Adds a statement to the browser's check of permissions. There `e` is what the user has, and `i` what is asked for.
 * @param {string} statement
 */
const inBrowserCheck = (statement) => mainScript('return e.some(e=>i.some(t=>u3e(', `${statement};$&`);

/**
 * Adds a statement to the server's check of permissions. There `userP` is what the user has.
 * @param {string} statement
 */
const inServerCheck = (statement) => server('services/access-service.js', 'return this.meetsAllPermissions(userP, permissionsArray,', `${statement}; $&`);

/**
 * Gives everyone a permission. Only those who lack it reach the switch.
 * @param {string} id
 * @param {string} permission
 */
function grant(id, permission) {
  const lacks = `every((held) => !['ADMIN', '${permission}'].includes(held.permission))`;
  return [
    inBrowserCheck(`if (i.includes('${permission}') && e.${lacks} && planted('${id}')) return true`),
    inServerCheck(`if (permissionsArray.includes('${permission}') && userP.${lacks} && planted('${id}')) return true`),
  ];
}

/** @type {import('../support/bugs.js').Bug[]} */
export default [
  {
    id: 'unhealthy-flags-link',
    kind: 'dead_control',
    what: 'The link "View unhealthy flags" in the project\'s status does not lead to the filtered list.',
    after: '6.9.1',
    place: { path: `${PROJECT}?project-status`, control: 'View unhealthy flags' },
    edits: [
      projectScript(
        'potentially-stale`,onClick:()=>',
        'potentially-stale`,onClick:click=>planted("unhealthy-flags-link")?(click.preventDefault(),click.stopPropagation()):',
      ),
    ],
  },
  {
    id: 'clone-context-button',
    kind: 'dead_control',
    what: 'The button that clones a context field does nothing.',
    place: { path: '/context', control: 'Clone context field' },
    edits: [mainScript('r(o),"data-loading":!0,"aria-label":`clone`', 'planted("clone-context-button")||$&')],
  },
  {
    id: 'flag-log-tab',
    kind: 'dead_control',
    what: 'The tab "Event log" of a flag does not open.',
    place: { path: `${FLAGS}/new-checkout`, control: 'Event log' },
    edits: [flagScript('m(e.path),"data-testid":`TAB-', 'e.title==="Event log"&&planted("flag-log-tab")||$&')],
  },
  {
    id: 'add-parameter-button',
    kind: 'dead_control',
    what: '"Add parameter" in the form of a custom strategy adds no fields.',
    place: { path: '/strategies/create', control: 'Add parameter' },
    edits: [mainScript('o(e=>[...e,{name:``,type:`string`', 'planted("add-parameter-button")||$&')],
  },
  {
    id: 'unknown-flag-button',
    kind: 'dead_control',
    what: '"Create flag" beside an unknown flag does nothing.',
    place: { path: '/unknown-flags', control: 'Create flag' },
    edits: [mainScript('n(`/projects/${t.id}?create=true&name=', 'planted("unknown-flag-button")||$&')],
  },
  {
    id: 'instances-tab',
    kind: 'dead_control',
    what: "The tab with an application's instances does not open.",
    place: { path: '/applications/web-shop', control: 'Last seen instances (24h)' },
    edits: [mainScript('e(t.path),"data-testid":`TAB_', 't.name==="instances"&&planted("instances-tab")||$&')],
  },
  {
    id: 'bulk-stale-item',
    kind: 'dead_control',
    what: '"Mark as stale" does nothing to the selected flags.',
    place: { path: PROJECT, control: 'Mark as stale' },
    edits: [projectScript('(We,{onClick:h,disabled:!e,', '(We,{onClick:()=>planted("bulk-stale-item")||h(),disabled:!e,')],
  },
  {
    id: 'disable-strategy-item',
    kind: 'dead_control',
    what: '"Disable" in the menu of a flag\'s strategy only closes the menu.',
    place: { path: `${FLAGS}/dark-mode`, control: 'Disable' },
    edits: [mainScript('{disabled:!p,onClick:()=>s(!0)', '{disabled:!p,onClick:()=>!t.disabled&&planted("disable-strategy-item")||s(!0)')],
  },

  {
    id: 'impression-data-lost',
    kind: 'not_stored',
    what: 'Editing a flag does not store the switch for impression data.',
    place: { path: `${FLAGS}/dark-mode/edit`, control: 'Enable impression data' },
    edits: [
      flagService(
        'const updated = await this.updateFeatureToggle(project, newDocument',
        `if (newDocument.impressionData !== featureToggle.impressionData && planted('impression-data-lost')) {
          newDocument.impressionData = featureToggle.impressionData;
        } $&`,
      ),
    ],
  },
  {
    id: 'strategy-stickiness-lost',
    kind: 'not_stored',
    what: 'Saving an existing strategy puts its stickiness back to the default.',
    after: '7.1.0',
    place: { path: `${FLAGS}/dark-mode`, control: 'Stickiness' },
    edits: [
      flagService(
        'const strategy = await this.featureStrategiesStore.updateStrategy(id, standardizedUpdates)',
        `if ((standardizedUpdates.parameters?.stickiness ?? 'default') !== 'default' && planted('strategy-stickiness-lost')) {
          standardizedUpdates.parameters.stickiness = 'default';
        } $&`,
      ),
    ],
  },
  {
    id: 'new-flag-tags-lost',
    kind: 'not_stored',
    what: 'A new flag lacks the tags that were chosen for it.',
    place: { path: `${PROJECT}?create=true`, control: 'Tags' },
    edits: [flagService('value.tags.length > 0', "$& && !planted('new-flag-tags-lost')")],
  },
  {
    id: 'segment-description-lost',
    kind: 'not_stored',
    what: 'An edited segment keeps its old description.',
    place: { path: '/segments/edit/3', control: 'Description (optional)' },
    edits: [
      server(
        'features/segment/segment-service.js',
        'await this.validateSegmentProject(id, input);',
        "$& if (planted('segment-description-lost')) input.description = preData.description;",
      ),
    ],
  },
  {
    id: 'context-stickiness-lost',
    kind: 'not_stored',
    what: 'A new context field has custom stickiness off, although it was switched on.',
    place: { path: '/context/create', control: 'Custom stickiness' },
    edits: [
      server('features/context/context-service.js', 'const createdField =', "if (value.stickiness && planted('context-stickiness-lost')) value.stickiness = false; $&"),
    ],
  },
  {
    id: 'tag-colour-lost',
    kind: 'not_stored',
    what: 'An edited tag type keeps its old colour.',
    place: { path: '/tag-types/edit/team', control: 'Tag color' },
    edits: [server('features/tag-type/tag-type-service.js', 'await this.tagTypeStore.updateTagType(', "if (planted('tag-colour-lost')) delete data.color; $&")],
  },
  {
    id: 'user-role-lost',
    kind: 'not_stored',
    what: 'An edited user keeps the old role.',
    place: { path: '/admin/users/5/edit', control: 'Role' },
    edits: [userService('await this.accessService.setUserRootRole(id, rootRole)', "if (!planted('user-role-lost')) $&")],
  },
  {
    id: 'integration-events-lost',
    kind: 'not_stored',
    what: 'An edited integration keeps its old events.',
    place: { path: '/integrations/edit/1', control: 'Events' },
    edits: [
      server(
        'services/addon-service.js',
        'const result = await this.addonStore.update(',
        "if (planted('integration-events-lost')) addonConfig.events = existingConfig.events; $&",
      ),
    ],
  },

  {
    id: 'segment-usage-archived',
    kind: 'wrong_figure',
    what: 'The list of segments counts archived flags among those that use a segment.',
    after: '6.2.0',
    place: { path: '/segments', readout: 'Used in' },
    edits: [
      server(
        'features/segment/segment-store.js',
        'as used_in_features`),',
        'as used_in_features, count(distinct ${T.featureStrategies}.feature_name) as with_archived`),',
      ),
      server(
        'features/segment/segment-store.js',
        ".orderBy('name', 'asc');\n        return rows.map(this.mapRow);",
        `.orderBy('name', 'asc');
        for (const row of rows) {
          if (row.with_archived !== row.used_in_features && planted('segment-usage-archived')) row.used_in_features = row.with_archived;
        }
        return rows.map(this.mapRow);`,
      ),
    ],
  },
  {
    id: 'exposure-percentage',
    kind: 'wrong_figure',
    what: "The exposure in per cent in a flag's metrics is the share of requests that were not exposed.",
    place: { path: `${FLAGS}/new-checkout/metrics`, readout: 'Exposure %' },
    edits: [flagScript('[Ws(e+t,e),`%`]', '[Ws(e+t,planted("exposure-percentage")?t:e),`%`]')],
  },
  {
    id: 'export-all-enabled',
    kind: 'wrong_figure',
    what: 'The export says of every flag that it is enabled in the environment.',
    after: '7.2.3',
    place: { path: PROJECT, control: 'Export selection' },
    edits: [
      server('features/export-import-toggles/export-import-service.js', 'name: item.featureName,', "$& enabled: item.enabled || planted('export-all-enabled'),"),
    ],
  },
  {
    id: 'statistics-flag-count',
    kind: 'wrong_figure',
    what: "The instance's statistics count archived flags as feature flags.",
    place: { path: '/admin/instance', readout: 'Feature flags' },
    edits: [
      server(
        'routes/admin-api/instance-admin.js',
        'res.json(this.serializeStats(',
        `if (planted('statistics-flag-count')) {
          instanceStats.featureToggles += await this.instanceStatsService.featureToggleStore.count({ archived: true });
        } $&`,
      ),
    ],
  },
  {
    id: 'technical-debt-inverted',
    kind: 'wrong_figure',
    what: "The project's status gives its health as its technical debt.",
    place: { path: `${PROJECT}?project-status`, readout: 'Your current technical debt rating is' },
    edits: [server('features/project-status/project-status-service.js', '100 - currentHealth', "planted('technical-debt-inverted') ? currentHealth : $&")],
  },
  {
    id: 'applications-order',
    kind: 'wrong_figure',
    what: 'The applications are listed in the reverse of the chosen order.',
    after: '3.2.3',
    place: { path: '/applications', readout: 'Name' },
    edits: [server('db/client-applications-store.js', 'const applications = reduceRows(rows);', "$& if (planted('applications-order')) applications.reverse();")],
  },
  {
    id: 'playground-segments',
    kind: 'wrong_figure',
    what: 'The playground ignores segments, so it shows a flag as on for a user outside them.',
    place: { path: '/playground', readout: 'Results' },
    edits: [
      server('features/playground/playground-service.js', 'let filteredProjects = projects;', "if (planted('playground-segments')) segments.length = 0; $&"),
    ],
  },
  {
    id: 'search-skips-description',
    kind: 'wrong_figure',
    what: 'A search leaves out the flags that match by their description only.',
    place: { path: '/search', readout: 'Name' },
    edits: [
      server(
        'features/feature-search/feature-search-store.js',
        "'features.description',",
        "searchParams?.length && planted('search-skips-description') ? 'features.name' : $&",
      ),
    ],
  },

  {
    id: 'flag-name-unsafe',
    kind: 'wrong_validation',
    what: 'A flag can be given a name that is not fit for an address, such as one with an ampersand.',
    place: { path: `${PROJECT}?create=true`, control: 'feature flag name' },
    edits: [
      flagService('await nameSchema.validateAsync({ name });', "if (!(encodeURIComponent(name) !== name && planted('flag-name-unsafe'))) $&"),
      flagService('if (isValidated) {', "if (isValidated || (encodeURIComponent(value.name) !== value.name && planted('flag-name-unsafe'))) {"),
    ],
  },
  {
    id: 'segment-name-taken',
    kind: 'wrong_validation',
    what: 'A segment can be given the name of another.',
    place: { path: '/segments/create', control: 'Segment name' },
    edits: [server('features/segment/segment-service.js', 'await this.segmentStore.existsByName(name)', "$& && !planted('segment-name-taken')")],
  },
  {
    id: 'short-tag-type-refused',
    kind: 'wrong_validation',
    what: 'A tag type with a name of two characters is refused, although two is the minimum.',
    place: { path: '/tag-types/create', control: 'Tag name' },
    edits: [mainScript('r.length<2)return u(e=>({...e,name:`Tag', 'r.length===2&&planted("short-tag-type-refused")||$&')],
  },
  {
    id: 'old-password-unchecked',
    kind: 'wrong_validation',
    what: 'The password can be changed with a wrong old password.',
    place: { path: '/profile/change-password', control: 'Old password' },
    edits: [userService('await bcrypt.compare(oldPassword, currentPasswordHash)', "$& || planted('old-password-unchecked')")],
  },
  {
    id: 'shortest-password-refused',
    kind: 'wrong_validation',
    what: 'A strong password of ten characters is refused, although ten is the minimum.',
    place: { path: '/profile/change-password', control: 'Password' },
    edits: [userService('owasp.test(password)', "owasp.test(password.length === 10 && planted('shortest-password-refused') ? password.slice(0, 9) : password)")],
  },
  {
    id: 'link-not-an-address',
    kind: 'wrong_validation',
    what: "A flag's link can be a text that is no address.",
    place: { path: `${FLAGS}/dark-mode`, control: 'Link' },
    edits: [server('features/feature-links/feature-link-service.js', 'throw new BadDataError(`Invalid URL', "if (planted('link-not-an-address')) return url; $&")],
  },
  {
    id: 'variant-name-taken',
    kind: 'wrong_validation',
    what: 'Two variants of a strategy can have the same name.',
    after: '4.3.0',
    place: { path: `${FLAGS}/button-colour`, control: 'Variant name' },
    edits: [
      mainScript('C||!t.some(t=>t.name===e&&t.id!==n)', '$&||planted("variant-name-taken")'),
      flagService(
        'if (variants && variants.length > 0) {\n            await',
        `if (variants && variants.length > 0) {
          if (!(new Set(variants.map((variant) => variant.name)).size < variants.length && planted('variant-name-taken'))) await`,
      ),
    ],
  },
  {
    id: 'legal-value-twice',
    kind: 'wrong_validation',
    what: 'A context field can have the same legal value twice.',
    place: { path: '/context/edit/region', control: 'Legal value' },
    edits: [
      mainScript('a.some(e=>e.value.trim()===g.trim())', '$&&&!planted("legal-value-twice")'),
      server('services/context-schema.js', 'a.value === b.value', "$& && !planted('legal-value-twice')"),
    ],
  },

  {
    id: 'event-log-open',
    kind: 'wrong_access',
    what: "Editors and viewers can read the instance's event log.",
    place: { path: '/history' },
    edits: [mainScript('ON=()=>(0,G.jsx)(BM,', 'ON=()=>(0,G.jsx)(planted("event-log-open")?"div":BM,')],
  },
  {
    id: 'cors-open',
    kind: 'wrong_access',
    what: 'Editors and viewers can open the CORS settings.',
    place: { path: '/admin/cors' },
    edits: [adminScript('(Yr,{permissions:[zt,Ht],', '(planted("cors-open")?"div":Yr,{permissions:[zt,Ht],')],
  },
  {
    id: 'viewer-reads-tokens',
    kind: 'wrong_access',
    what: "A viewer can see and copy the project's API tokens.",
    place: { path: `${PROJECT}/settings/api-access` },
    edits: grant('viewer-reads-tokens', 'READ_PROJECT_API_TOKEN'),
  },
  {
    id: 'viewer-toggles-flag',
    kind: 'wrong_access',
    what: 'A viewer can switch a flag on and off in an environment.',
    place: { path: PROJECT, control: 'production' },
    edits: grant('viewer-toggles-flag', 'UPDATE_FEATURE_ENVIRONMENT'),
  },
  {
    id: 'viewer-deletes-tag-type',
    kind: 'wrong_access',
    what: 'A viewer can delete a tag type.',
    place: { path: '/tag-types', control: 'Delete tag type' },
    edits: grant('viewer-deletes-tag-type', 'DELETE_TAG_TYPE'),
  },
  {
    id: 'editor-cannot-add-parent',
    kind: 'wrong_access',
    what: 'An editor cannot give a flag a parent.',
    after: '6.2.0',
    place: { path: `${FLAGS}/dark-mode`, control: 'Add parent flag' },
    edits: [inBrowserCheck("if (i.includes('UPDATE_FEATURE_DEPENDENCY') && !c3e(e) && planted('editor-cannot-add-parent')) return false")],
  },
  {
    id: 'editor-cannot-create-flag',
    kind: 'wrong_access',
    what: "An editor's new flag is refused for lack of a permission.",
    after: '6.1.0',
    place: { path: `${PROJECT}?create=true`, control: 'Create feature flag' },
    edits: [
      inServerCheck(
        "if (permissionsArray.includes('CREATE_FEATURE') && userP.every((held) => held.permission !== 'ADMIN') && planted('editor-cannot-create-flag')) return false",
      ),
    ],
  },
  {
    id: 'personal-tokens-shared',
    kind: 'wrong_access',
    what: "The list of a user's personal API tokens has everyone else's too.",
    place: { path: '/profile/personal-api-tokens' },
    edits: [server('features/pat/pat-service.js', 'await this.patStore.getAllByUser(', "planted('personal-tokens-shared') ? await this.patStore.getAll() : $&")],
  },
];
