import { test } from '../../../../support/test.js';
import { asUser, peek, record, url, words } from './kit.js';

const as = (...args: Parameters<typeof asUser>) => test(...asUser(...args));

const D = '/devconf';
const H = '/orga/organiser/harbour';
const filters = (base: string, queries: string) => words(queries).map((q) => `${base}?${q}`).join(' ');
const PAGES: [string, string, string, string?][] = [
  ['manager', 'dashboards', `/orga/event/devconf/ /orga/event/pastconf/ /orga/event/nextconf/`],
  ['manager', 'organiser pages', `/orga/event/ /orga/event/?q=past /orga/organiser/ ${H}/ ${H}/teams/ ${H}/teams/2/ ${H}/teams/4/ ${H}/speakers/ ${H}/speakers/?role=all ${H}/speakers/?q=ali /orga/nav/typeahead/?query=cach /orga/nav/typeahead/?query=conf ${H}/api/users/?search=ali`],
  ['manager', 'proposal pages', 'submissions/ submissions/CACHE1/ submissions/QUERY2/speakers/ submissions/GRAPH8/reviews/ submissions/TYPES7/comments/ submissions/tags/ submissions/tags/1/ submissions/apply-pending/ /orga/event/pastconf/submissions/feedback/ /orga/event/pastconf/submissions/LOGS24/feedback/'],
  ['manager', 'statistics', 'submissions/statistics/ cfp/questions/1/ cfp/questions/2/ cfp/questions/3/ cfp/questions/1/?role=accepted cfp/questions/1/?role=confirmed cfp/questions/1/?track=2 cfp/questions/1/?submission_type=5 cfp/questions/3/?role=confirmed'],
  ['manager', 'proposal filters', filters('submissions/', 'state=accepted&state=confirmed state=pending_state__accepted state=submitted&pending_state__isnull=on track=2&submission_type=1 tags=1 q=bruno q=whiteboard q=story&fulltext=on sort=title sort=-title question=1&answer__options=2 question=1&unanswered=true sort=title&page_size=5&page=2'), 'main h2, main tbody'],
  ['manager', 'speaker lists', `speakers/ speakers/BRUNO/ ${filters('speakers/', 'role=true role=false arrived=true arrived=false q=car sort=-name question=3&unanswered=true')}`],
  ['manager', 'review lists', `reviews/ reviews/assign/ reviews/regenerate/ ${filters('reviews/', 'track=2 tags=2 state=submitted q=types review-count=2,3 review-count=1,1')}`],
  ['manager', 'settings pages', 'cfp/text cfp/questions/ cfp/tracks/ cfp/types/ cfp/access-codes/ cfp/access-codes/KEYNOTE/send cfp/editor/ info/ settings/review/ live /orga/event/nextconf/live schedule/rooms/ schedule/rooms/1/'],
  ['manager', 'mail pages', 'mails/outbox/ mails/sent mails/templates/ mails/1/ mails/8/ mails/outbox/?q=travel mails/outbox/?track=2 mails/sent?track=1 mails/sent?q=bruno mails/sidebar-count'],
  ['manager', 'schedule data', 'schedule/release schedule/api/talks/?warnings=1 schedule/api/warnings/ schedule/api/availabilities/'],
  ['manager', 'history', 'history/ submissions/STREAM/history/'],
  ['rita', 'review pages', '/orga/event/devconf/ reviews/ reviews/bulk/ submissions/ submissions/TYPES7/ submissions/TYPES7/reviews/ submissions/ALERT9/reviews/ submissions/CACHE1/reviews/ speakers/ speakers/ALICE/'],
  ['tess', 'anonymous review pages', 'reviews/ reviews/bulk/ submissions/ submissions/?q=farid submissions/GRAPH8/ submissions/GRAPH8/reviews/ submissions/GRAPH8/comments/ submissions/INDEX3/reviews/ /orga/nav/typeahead/?query=farid /orga/nav/typeahead/?query=types'],
  ['outsider', 'own pages only', '/orga/event/ /orga/organiser/ /orga/nav/typeahead/?query=conf /orga/nav/typeahead/?query=alice /orga/organiser/hill/speakers/ /'],
  ['alice', 'speaker pages', `${D}/me/ ${D}/me/submissions/ ${D}/me/mails/ ${D}/me/submissions/CACHE1/ ${D}/me/submissions/TYPES7/ ${D}/me/submissions/DRAFT5/`],
  ['farid', 'speaker pages', `${D}/me/submissions/ ${D}/me/mails/ ${D}/me/submissions/LEDGER/ ${D}/me/submissions/LEDGER/confirm ${D}/me/submissions/LEDGER/withdraw`],
  ['elena', 'speaker pages', `${D}/me/submissions/ ${D}/me/mails/ ${D}/me/submissions/INDEX3/ ${D}/me/submissions/STREAM/confirm`],
  ['visitor', 'public pages', `/ ${D}/ ${D}/cfp ${D}/featured/ ${D}/speaker/ ${D}/speaker/BRUNO/ ${D}/speaker/ALICE/ ${D}/talk/CACHE1/ ${D}/talk/QUERY2/ ${D}/talk/DEPLOY/ ${D}/talk/CACHE1/feedback/ ${D}/schedule/changelog/ ${D}/schedule/nojs ${D}/schedule/v/0.1/nojs /pastconf/ /pastconf/cfp /pastconf/talk/LOGS24/ /pastconf/submit/ ${D}/submit/ ${D}/submit/?access_code=KEYNOTE ${D}/submit/?access_code=EXPIRED`],
  ['visitor', 'JSON exports', `${D}/schedule/export/schedule.json ${D}/schedule/widgets/schedule.json`],
  ['visitor', 'XML exports', `${D}/schedule/export/schedule.xml ${D}/schedule/export/schedule.xcal`],
  ['visitor', 'calendars and feed', `${D}/schedule/export/schedule.ics ${D}/talk/CACHE1.ics ${D}/speaker/BRUNO/talks.ics ${D}/schedule/feed.xml`],
  ['visitor', 'public API', '/api/events/ /api/events/devconf/submissions/ /api/events/devconf/speakers/ /api/events/devconf/questions/ /api/events/devconf/reviews/ /api/events/nextconf/'],
];
for (const [user, title, paths, selector] of PAGES) as(user, title, (page) => peek(page, paths, selector));

const STAFF = `/orga/event/devconf/ settings/ settings/mail settings/review/ settings/widget live delete history/ cfp/text cfp/editor/ cfp/questions/ cfp/questions/3/ cfp/questions/1/edit/
  cfp/tracks/ cfp/tracks/1/ cfp/tracks/new/ cfp/types/new/ cfp/access-codes/ info/ info/new/ submissions/ submissions/new submissions/TYPES7/ submissions/DRAFT5/ submissions/TYPES7/reviews/ submissions/GRAPH8/accept
  submissions/GRAPH8/delete submissions/GRAPH8/speakers/ submissions/GRAPH8/anonymise/ submissions/GRAPH8/history/ submissions/TYPES7/comments/ submissions/tags/new/ submissions/statistics/ submissions/apply-pending/ submissions/feed/
  speakers/ speakers/FARID/ speakers/FARID/reset speakers/export/ reviews/assign/ reviews/export/ reviews/bulk-tag/ schedule/ schedule/release schedule/export/ schedule/api/talks/ schedule/rooms/new/
  mails/outbox/ mails/sent mails/9/ mails/templates/ mails/compose/sessions/ mails/compose/teams/ ${H}/settings/ ${H}/teams/ ${H}/teams/1/ ${H}/speakers/ /orga/event/new/ /orga/organiser/new /orga/admin/users/
  /orga/event/pastconf/submissions/ /orga/event/hillconf/settings/ /nextconf/ ${D}/schedule/v/wip/ ${D}/talk/TYPES7/`;
const PUBLIC = `/orga/event/devconf/ submissions/ speakers/ mails/outbox/ schedule/api/talks/ ${H}/teams/ /nextconf/ /nextconf/cfp ${D}/schedule/v/wip/ ${D}/schedule/widgets/schedule.json?v=wip ${D}/talk/TYPES7/ ${D}/talk/STREAM/ ${D}/talk/BACKUP/ ${D}/talk/LEDGER/ ${D}/speaker/FARID/ ${D}/speaker/ELENA/
  ${D}/me/ ${D}/me/submissions/TYPES7/ ${D}/me/submissions/TYPES7/withdraw ${D}/me/submissions/TYPES7/invite ${D}/me/submissions/STREAM/confirm ${D}/me/submissions/DRAFT5/discard ${D}/me/submissions/QUERY2/ ${D}/submit/restart-DRAFT5/ ${D}/schedule/export/speakers.csv`;
const ACCESS = { curator: STAFF, rita: STAFF, tess: STAFF, outsider: STAFF, bruno: PUBLIC, visitor: PUBLIC, manager: '/orga/admin/ /orga/admin/users/ /orga/organiser/new /orga/event/hillconf/ /orga/organiser/hill/teams/ /orga/event/pastconf/submissions/TYPES7/ /orga/event/pastconf/cfp/tracks/1/ /orga/event/pastconf/mails/9/ /orga/event/pastconf/schedule/rooms/1/ /orga/organiser/harbour/teams/5/ submissions/DRAFT5/ /nextconf/' };
for (const [user, paths] of Object.entries(ACCESS)) {
  as(user, 'which pages open', async (page) => {
    const lines = [];
    for (const path of words(paths)) {
      const response = await page.request.get(url(path), { maxRedirects: 0 });
      lines.push(`${response.status()} ${path} ${response.headers().location?.split('?')[0] ?? ''}`);
    }
    record(lines.join('\n'));
  });
}
