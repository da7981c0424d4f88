import { test } from '../../../../support/test.js';
import { signIn } from '../../helpers.js';
import { at, lists, read, same, shows } from './recorded.js';

const words = (s: string) => s.trim().split(/\s+/);
const under = (base: string, s: string) => words(s).map((p) => base + p);
const H = '/orga/organiser/harbour/';

const PAGES: [string, string, string[]][] = [
  ['dashboards', 'manager', ['', ...words(`/orga/event/ /orga/event/pastconf/ /orga/event/nextconf/ /orga/event/nextconf/live history/ submissions/statistics/ ${H} ${H}speakers/ ${H}teams/ ${H}teams/4/ /orga/nav/typeahead/?query=ali /orga/nav/typeahead/?query=cach /orga/event/pastconf/submissions/feedback/ /orga/event/pastconf/submissions/LOGS24/feedback/`)]],
  ['proposals', 'manager', ['submissions/', ...under('submissions/', 'CACHE1/ INDEX3/ QUERY2/speakers/ GRAPH8/reviews/ TYPES7/comments/ GRAPH8/comments/ CACHE1/history/ tags/ apply-pending/ feed/')]],
  ['speakers and reviews', 'manager', words('speakers/ speakers/ALICE/ speakers/BRUNO/ info/ reviews/ reviews/assign/ reviews/assign/?direction=submission reviews/regenerate/')],
  ['call settings', 'manager', under('cfp/', 'text editor/ questions/ questions/1/ questions/1/?role=confirmed questions/1/?track=1 questions/2/ questions/3/ questions/3/?role=accepted types/ tracks/ access-codes/ access-codes/KEYNOTE/send')],
  ['mail and schedule', 'manager', words('mails/outbox/ mails/sent mails/7/ mails/1/ mails/7/preview mails/templates/ mails/outbox/send mails/outbox/purge schedule/release schedule/rooms/ schedule/rooms/1/ schedule/api/talks/?warnings=true schedule/api/warnings/ schedule/api/availabilities/')],
  ['reviewing', 'rita', ['', ...words('reviews/ reviews/bulk/ submissions/ submissions/ALERT9/reviews/ submissions/TYPES7/reviews/ submissions/CACHE1/reviews/ submissions/CACHE1/ speakers/ALICE/ /orga/event/')]],
  ['anonymous reviewing', 'tess', ['', ...words('reviews/ reviews/bulk/ submissions/ submissions/?q=Farid reviews/?q=Farid submissions/GRAPH8/ submissions/GRAPH8/reviews/ submissions/GRAPH8/comments/ /orga/nav/typeahead/?query=far')]],
  ['curating', 'curator', ['', 'reviews/', '/orga/event/']],
  ['another organiser', 'outsider', words('/orga/event/ /orga/organiser/ /orga/nav/typeahead/?query=dev /orga/nav/typeahead/?query=ali /orga/organiser/hill/speakers/')],
  ['own pages', 'alice', [...under('/devconf/me/', 'submissions/ submissions/CACHE1/ submissions/TYPES7/ submissions/DRAFT5/ mails/ submissions/CACHE1/withdraw submissions/TYPES7/confirm'), ...words('/devconf/me/ /devconf/ /pastconf/me/submissions/ /pastconf/talk/LOGS24/feedback/')]],
  ['rejection', 'farid', under('/devconf/me/', 'submissions/ submissions/LEDGER/ mails/')],
  ['acceptance', 'elena', under('/devconf/me/', 'submissions/ submissions/INDEX3/ submissions/STREAM/ mails/')],
  ['public pages', '', words('/ /devconf/ /devconf/cfp /pastconf/cfp /devconf/speaker/ /devconf/speaker/?q=bru /devconf/speaker/BRUNO/ /devconf/speaker/CARLA/ /devconf/talk/QUERY2/ /devconf/talk/CACHE1/ /devconf/talk/DEPLOY/ /devconf/talk/BACKUP/ /pastconf/talk/LOGS24/ /devconf/talk/CACHE1/feedback/ /devconf/featured/ /devconf/schedule/changelog/ /devconf/schedule/nojs /devconf/schedule/v/0.1/nojs')],
  ['public exports', '', under('/devconf/', 'schedule/export/schedule.json schedule/export/schedule.xml schedule/export/schedule.xcal schedule/export/schedule.ics talk/QUERY2.ics speaker/BRUNO/talks.ics schedule/feed.xml schedule/widgets/schedule.json schedule/v/0.1/widgets/schedule.json')],
  ['public API', '', ['/api/events/', ...under('/api/events/devconf/', 'submissions/ speakers/ rooms/ tracks/ questions/ tags/ reviews/ slots/ answers/')]],
];
for (const [name, who, paths] of PAGES)
  test(`${name} as seen by ${who || 'a visitor'}`, async ({ page }) => {
    if (who) await signIn(page, who);
    await shows(page, ...paths);
  });

const FILTERS: Record<string, string[]> = {
  proposals: under('submissions/?', 'state=submitted state=accepted&state=rejected state=pending_state__accepted state=submitted&pending_state__isnull=on track=2 submission_type=5 tags=1 track=1&state=confirmed q=carla q=story q=long+story&fulltext=on sort=title sort=-title question=1&answer__options=2 question=1&unanswered=true sort=title&page_size=5&page=2'),
  speakers: [...under('speakers/?', 'role=true role=false arrived=true arrived=false q=ele q=software&fulltext=on sort=-name question=3&unanswered=true'), `${H}speakers/?q=bru`, `${H}speakers/?role=all`],
  'reviews and mail': [...under('reviews/?', 'track=1 review-count=2,3 review-count=0,1 sort=-median_score sort=review_count state=submitted'), ...under('mails/', 'outbox/?q=travel outbox/?track=2 sent?q=bruno sent?track=1')],
};
for (const [name, paths] of Object.entries(FILTERS))
  test(`filtering and sorting ${name}`, async ({ page }) => {
    await signIn(page, 'manager');
    await lists(page, ...paths);
  });

const STAFF = words(`submissions/ submissions/new submissions/TYPES7/ submissions/DRAFT5/ submissions/TYPES7/accept submissions/TYPES7/delete submissions/GRAPH8/speakers/ submissions/GRAPH8/history/ submissions/GRAPH8/anonymise/ submissions/TYPES7/comments/ submissions/TYPES7/reviews/ submissions/tags/new/ submissions/apply-pending/ submissions/statistics/ speakers/ speakers/FARID/ speakers/FARID/reset speakers/export/ info/new/ reviews/assign/ reviews/export/ reviews/bulk-tag/ cfp/text cfp/editor/ cfp/questions/new/ cfp/questions/3/ cfp/tracks/new/ cfp/types/new/ cfp/access-codes/ mails/outbox/ mails/7/ mails/templates/ mails/compose/sessions/ mails/compose/teams/ settings/ settings/mail settings/review/ settings/plugins live delete history/ schedule/ schedule/release schedule/export/ schedule/rooms/new/ schedule/api/talks/ ${H}teams/ ${H}teams/1/ ${H}settings/ ${H}speakers/ /orga/event/new/ /orga/organiser/new /orga/admin/ /orga/admin/users/ /orga/event/pastconf/submissions/ /orga/event/hillconf/ /nextconf/ /devconf/schedule/v/wip/`);
const OPEN = [...words('/nextconf/ /nextconf/cfp /orga/event/ /orga/admin/ submissions/ speakers/ settings/ submissions/feed/ schedule/api/talks/'), ...under('/devconf/', 'talk/TYPES7/ talk/STREAM/ talk/LEDGER/ talk/TYPES7.ics speaker/FARID/ speaker/ELENA/ schedule/v/wip/ schedule/v/wip/widgets/schedule.json schedule/export/speakers.csv me/ me/submissions/TYPES7/ me/submissions/DRAFT5/ me/submissions/DRAFT5/discard me/submissions/TYPES7/withdraw me/submissions/TYPES7/invite me/submissions/STREAM/confirm me/submissions/QUERY2/')];
for (const [who, paths] of [...['curator', 'rita', 'tess', 'outsider'].map((w) => [w, STAFF]), ['manager', [...STAFF.slice(-8), 'submissions/DRAFT5/', 'delete']], ['bruno', OPEN], ['', OPEN]] as [string, string[]][])
  test(`which pages open for ${who || 'a visitor'}`, async ({ page }) => {
    if (who) await signIn(page, who);
    const lines = [];
    for (const path of paths) lines.push(`${path} ${(await page.request.get(at(path), { maxRedirects: 0 })).status()}`);
    same('statuses', lines.join('\n'));
  });

test('the administrator searches the users', async ({ page }) => {
  await signIn(page, 'admin');
  same('users', await read(page, '/orga/admin/users/?q=alice', 'main tbody'));
});
