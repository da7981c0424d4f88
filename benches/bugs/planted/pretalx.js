// The bugs planted in pretalx. Where a condition can go before the switch, it does, so that few tests reach the call.

const EVENT = '/orga/event/devconf';

/**
 * Lines of Python, each on a new line.
 * @param {number} depth Their indentation, in levels.
 * @param {string[]} lines
 */
function python(depth, ...lines) {
  return lines.map((line) => `\n${'    '.repeat(depth)}${line}`).join('');
}

/**
 * Lets more users into a view.
 * @param {string} file
 * @param {string} at The line that opens the view's class.
 * @param {string} condition Who else gets in.
 */
function admit(file, at, condition) {
  return { file, at, put: `$&${python(1, 'def has_permission(self):', `    return super().has_permission() or (${condition})`)}` };
}

/**
 * Makes a model form keep the old value of one field.
 * @param {string} id
 * @param {string} file
 * @param {string} at The line that opens the form's class.
 * @param {string} field
 */
function forget(id, file, at, field) {
  const method = python(
    1,
    'def _post_clean(self):',
    `    old = self.instance.${field}`,
    '    super()._post_clean()',
    `    if (self.instance.${field} or None) != (old or None) and planted("${id}"):`,
    `        self.instance.${field} = old`,
  );
  return { file, at, put: `$&${method}` };
}

/** @type {import('../support/bugs.js').Bug[]} */
export default [
  {
    id: 'export-select-all',
    kind: 'dead_control',
    what: '"Select all" on the export pages ticks none of the data fields.',
    place: { path: `${EVENT}/speakers/export/`, control: 'Select all' },
    edits: [
      {
        file: 'pretalx/static/orga/js/forms/export.js',
        at: 'const changeSelectAll = (e) => {',
        put: '$&\n    if (planted("export-select-all")) return',
      },
    ],
  },
  {
    id: 'editor-unschedule',
    kind: 'dead_control',
    what: '"Unschedule" in the dialog of a session in the schedule editor does nothing.',
    place: { path: `${EVENT}/schedule/`, control: 'Unschedule' },
    edits: [
      {
        file: 'pretalx/frontend/schedule-editor/src/App.vue',
        at: 'editorUnschedule () {',
        put: '$&\n\t\t\tif (planted("editor-unschedule")) return',
      },
    ],
  },
  {
    id: 'session-ical',
    kind: 'dead_control',
    what: 'The ".ical" button on the public page of a session downloads nothing.',
    place: { path: '/devconf/talk/CACHE1/', control: '.ical' },
    edits: [
      {
        file: 'pretalx/agenda/templates/agenda/talk.html',
        at: '{{ submission.urls.ical }}',
        put: '{% if "session-ical"|planted %}#{% else %}$&{% endif %}',
      },
    ],
  },
  {
    id: 'settings-texts-tab',
    kind: 'dead_control',
    what: 'The "Texts" tab of the event settings does not open.',
    place: { path: `${EVENT}/settings/`, control: 'Texts' },
    edits: [
      {
        file: 'pretalx/static/common/js/ui/tabs.js',
        at: "element.addEventListener('change', updateTabPanels)",
        put: `$&
        element.addEventListener('click', (event) => {
            if (element.id === 'tab-texts' && planted('settings-texts-tab')) event.preventDefault()
        })`,
      },
    ],
  },
  {
    id: 'outbox-discard-all',
    kind: 'dead_control',
    what: '"Discard all" in the outbox only loads the outbox again.',
    place: { path: `${EVENT}/mails/outbox/`, control: 'Discard all' },
    edits: [
      {
        file: 'pretalx/orga/templates/orga/mails/outbox_list.html',
        at: '{{ request.event.orga_urls.purge_outbox }}',
        put: '{% if not "outbox-discard-all"|planted %}$&{% endif %}',
      },
    ],
  },
  {
    id: 'add-score-category',
    kind: 'dead_control',
    what: '"Add another score category" in the review settings adds none.',
    after: '2026.1.0',
    place: { path: `${EVENT}/settings/review/`, control: 'Add another score category' },
    edits: [
      {
        file: 'pretalx/static/orga/js/forms/formsets.js',
        at: 'this.addForm(type)',
        put: "(button.id === 'score-add' && planted('add-score-category')) || $&",
      },
    ],
  },
  {
    id: 'speaker-withdraw',
    kind: 'dead_control',
    what: '"Withdraw" on a speaker\'s own proposal leads nowhere.',
    place: { path: '/devconf/me/submissions/TYPES7/', control: 'Withdraw' },
    edits: [
      {
        file: 'pretalx/cfp/templates/cfp/event/user_submission_edit.html',
        at: '{{ submission.urls.withdraw }}',
        put: '{% if "speaker-withdraw"|planted %}#{% else %}$&{% endif %}',
      },
    ],
  },
  {
    id: 'featured-toggle',
    kind: 'dead_control',
    what: 'The "Featured" box in the list of sessions ignores clicks.',
    after: '1.0.1',
    place: { path: `${EVENT}/submissions/`, control: 'Featured' },
    edits: [
      {
        file: 'pretalx/static/orga/js/ui/featured.js',
        at: 'onReady(() => {',
        put: `$&
    document.addEventListener("click", (event) => {
        if (event.target.matches("input.submission-featured") && planted("featured-toggle")) event.preventDefault()
    })`,
      },
    ],
  },

  {
    id: 'new-proposal-notes',
    kind: 'not_stored',
    what: 'The notes that a speaker writes for the organisers in a new proposal are lost.',
    place: { path: '/devconf/submit/', control: 'Notes' },
    edits: [
      {
        file: 'pretalx/submission/forms/submission.py',
        at: 'setattr(self.instance, key, value)',
        put: `$&${python(2, 'if not self.instance.pk and self.is_valid() and self.instance.notes and planted("new-proposal-notes"):', '    self.instance.notes = ""')}`,
      },
    ],
  },
  {
    id: 'own-biography',
    kind: 'not_stored',
    what: "A speaker's change to their biography is reported as saved, and the old one stays.",
    place: { path: '/devconf/me/', control: 'Biography' },
    edits: [
      {
        file: 'pretalx/cfp/views/user.py',
        at: 'self.profile_form.save()',
        put: `if "biography" in self.profile_form.changed_data and planted("own-biography"):${python(
          3,
          '    self.profile_form.instance.biography = self.profile_form.initial["biography"]',
          '$&',
        )}`,
      },
    ],
  },
  {
    id: 'room-capacity',
    kind: 'not_stored',
    what: 'The capacity of a room is not stored.',
    place: { path: `${EVENT}/schedule/rooms/2/`, control: 'Capacity' },
    edits: [forget('room-capacity', 'pretalx/schedule/forms.py', 'class RoomForm(ReadOnlyFlag, PretalxI18nModelForm):', 'capacity')],
  },
  {
    id: 'review-question',
    kind: 'not_stored',
    what: "A reviewer's answer to a custom field is lost, while the scores and the text are stored.",
    place: { path: `${EVENT}/submissions/INDEX3/reviews/`, control: 'Mentoring advice' },
    edits: [
      {
        file: 'pretalx/orga/views/review.py',
        at: 'self.qform.save()',
        put: `if not (self.qform.has_changed() and planted("review-question")):${python(3, '$&')}`,
      },
    ],
  },
  {
    id: 'outbox-subject',
    kind: 'not_stored',
    what: 'An email in the outbox keeps its old subject after an edit.',
    place: { path: `${EVENT}/mails/9/`, control: 'Subject' },
    edits: [forget('outbox-subject', 'pretalx/orga/forms/mails.py', 'class MailDetailForm(ReadOnlyFlag, forms.ModelForm):', 'subject')],
  },
  {
    id: 'session-room',
    kind: 'not_stored',
    what: 'A scheduled session stays in its old room when the room is changed in its form.',
    after: '2025.2.0',
    place: { path: `${EVENT}/submissions/CACHE1/`, control: 'Room' },
    edits: [
      {
        file: 'pretalx/orga/forms/submission.py',
        at: 'slot.room = self.cleaned_data.get("room")',
        put: `if not (slot.room and "room" in self.changed_data and planted("session-room")):${python(4, '$&')}`,
      },
    ],
  },
  {
    id: 'cfp-deadline',
    kind: 'not_stored',
    what: 'A new deadline of the call for papers is not stored.',
    place: { path: `${EVENT}/cfp/text`, control: 'Deadline' },
    edits: [forget('cfp-deadline', 'pretalx/orga/forms/cfp.py', 'class CfPForm(ReadOnlyFlag, JsonSubfieldMixin, PretalxI18nModelForm):', 'deadline')],
  },
  {
    id: 'release-comment',
    kind: 'not_stored',
    what: 'The comment on a schedule release is missing from the public changelog.',
    place: { path: `${EVENT}/schedule/release`, control: 'Comment' },
    edits: [
      {
        file: 'pretalx/orga/views/schedule.py',
        at: 'form.cleaned_data["comment"]',
        put: 'None if planted("release-comment") else $&',
      },
    ],
  },

  {
    id: 'dashboard-confirmed',
    kind: 'wrong_figure',
    what: 'The dashboard counts accepted sessions as confirmed too.',
    place: { path: `${EVENT}/`, readout: 'confirmed' },
    edits: [
      {
        file: 'pretalx/orga/views/dashboard.py',
        at: 'f": {confirmed_count}"',
        put: 'f": {confirmed_count + (accepted_count if accepted_count and planted(\'dashboard-confirmed\') else 0)}"',
      },
    ],
  },
  {
    id: 'filtered-speaker-count',
    kind: 'wrong_figure',
    what: 'With the speaker list filtered to speakers, their numbers of proposals are inflated.',
    after: '2024.2.0',
    place: { path: `${EVENT}/speakers/?role=true`, readout: 'Proposals' },
    edits: [
      {
        file: 'pretalx/orga/views/speaker.py',
        at: 'self.request.event),\n                    distinct=True',
        put: '$& and not (self.request.GET.get("role") == "true" and planted("filtered-speaker-count"))',
      },
    ],
  },
  {
    id: 'score-without-weight',
    kind: 'wrong_figure',
    what: 'The total score of a review that is saved ignores the weights of the categories.',
    place: { path: `${EVENT}/submissions/TYPES7/reviews/`, readout: 'Score' },
    edits: [
      {
        file: 'pretalx/submission/models/review.py',
        at: 'score.value * score.category.weight',
        put: 'score.value if score.category.weight != 1 and planted("score-without-weight") else $&',
      },
    ],
  },
  {
    id: 'export-start-utc',
    kind: 'wrong_figure',
    what: 'The export of sessions gives their start in UTC and their end in local time.',
    after: '2025.1.0',
    place: { path: `${EVENT}/schedule/export/`, readout: 'Start (time)' },
    edits: [
      {
        file: 'pretalx/orga/forms/schedule.py',
        at: 'slot.local_start',
        put: 'slot.start if planted("export-start-utc") else $&',
      },
    ],
  },
  {
    id: 'tag-filter-count',
    kind: 'wrong_figure',
    what: 'The tag filter of the proposal lists shows (1) beside every tag.',
    after: '2026.1.0',
    place: { path: `${EVENT}/submissions/`, readout: 'Tags' },
    edits: [
      {
        file: 'pretalx/submission/forms/submission.py',
        at: 'event.tags.annotate(',
        put: 'event.tags.annotate(count=Count("pk")) if planted("tag-filter-count") else $&',
      },
    ],
  },
  {
    id: 'changelog-order',
    kind: 'wrong_figure',
    what: 'The public changelog lists the oldest schedule first.',
    place: { path: '/devconf/schedule/changelog/', readout: 'Schedule changes' },
    edits: [
      {
        file: 'pretalx/agenda/views/schedule.py',
        at: '\n        return schedules',
        put: '$&[::-1] if len(schedules) > 1 and planted("changelog-order") else schedules',
      },
    ],
  },
  {
    id: 'other-sessions-unscheduled',
    kind: 'wrong_figure',
    what: "A session's public page lists other sessions of its speakers that are not in the schedule.",
    after: '0.6.1',
    place: { path: '/devconf/talk/QUERY2/', readout: 'This speaker also appears in:' },
    edits: [
      {
        file: 'pretalx/agenda/views/talk.py',
        at: 'queryset=other_submissions',
        put: 'queryset=self.request.event.submissions.filter(state__in=SubmissionStates.accepted_states).exclude(pk=self.submission.pk) if planted("other-sessions-unscheduled") else other_submissions',
      },
    ],
  },
  {
    id: 'event-list-drafts',
    kind: 'wrong_figure',
    what: "The list of events counts speakers' drafts as proposals.",
    after: '2023.1.0',
    place: { path: '/orga/event/', readout: 'proposals' },
    edits: [
      {
        file: 'pretalx/orga/views/dashboard.py',
        at: 'SubmissionStates.values\n                        if state != SubmissionStates.DRAFT',
        put: '$& or planted("event-list-drafts")',
      },
    ],
  },

  {
    id: 'session-ends-before-start',
    kind: 'wrong_validation',
    what: 'A session can be given an end before its start.',
    after: '2023.1.0',
    place: { path: `${EVENT}/submissions/CACHE1/`, control: 'End' },
    edits: [{ file: 'pretalx/orga/forms/submission.py', at: 'and start > end', put: '$& and not planted("session-ends-before-start")' }],
  },
  {
    id: 'duplicate-track',
    kind: 'wrong_validation',
    what: 'A second track with the name of an existing one is accepted.',
    place: { path: `${EVENT}/cfp/tracks/new/`, control: 'Name' },
    edits: [{ file: 'pretalx/orga/forms/cfp.py', at: 'for track in qs)', put: '$& and not planted("duplicate-track")' }],
  },
  {
    id: 'number-at-maximum',
    kind: 'wrong_validation',
    what: 'A custom number field refuses its own maximum.',
    place: { path: '/devconf/me/submissions/CACHE1/', control: 'Seats needed' },
    edits: [
      {
        file: 'pretalx/common/forms/mixins.py',
        at: 'if question.variant == QuestionVariant.NUMBER:',
        put: `$&${python(
          3,
          'def below_maximum(value):',
          '    if value == question.max_number and planted("number-at-maximum"):',
          '        raise forms.ValidationError(f"Ensure this value is less than {value}.")',
        )}`,
      },
      { file: 'pretalx/common/forms/mixins.py', at: 'max_value=question.max_number,', put: '$& validators=[below_maximum],' },
    ],
  },
  {
    id: 'wrong-current-password',
    kind: 'wrong_validation',
    what: 'The login data can be changed with a wrong current password.',
    place: { path: '/devconf/me/', control: 'Password (current)' },
    edits: [
      {
        file: 'pretalx/person/forms/auth.py',
        at: 'check_password(old_pw, self.user.password)',
        put: '$& and not planted("wrong-current-password")',
      },
    ],
  },
  {
    id: 'register-passwords-differ',
    kind: 'wrong_validation',
    what: 'A new account is made although the two passwords differ.',
    place: { path: '/devconf/login/', control: 'Password (again)' },
    edits: [
      {
        file: 'pretalx/person/forms/user.py',
        at: '!= data.get("register_password_repeat")',
        put: '$& and not planted("register-passwords-differ")',
      },
    ],
  },
  {
    id: 'team-without-events',
    kind: 'wrong_validation',
    what: 'A team can be saved with access to no event at all.',
    after: '2023.1.0',
    place: { path: '/orga/organiser/harbour/teams/new/', control: 'Limit permissions to these events' },
    edits: [{ file: 'pretalx/event/forms.py', at: 'and not limit_events', put: '$& and not planted("team-without-events")' }],
  },
  {
    id: 'one-day-event',
    kind: 'wrong_validation',
    what: 'The event settings refuse an event that ends on the day it starts.',
    place: { path: '/orga/event/nextconf/settings/', control: 'Event end date' },
    edits: [
      {
        file: 'pretalx/orga/forms/event.py',
        at: 'date_from > date_to',
        put: '($& or (date_from == date_to and planted("one-day-event")))',
      },
    ],
  },
  {
    id: 'invite-existing-speaker',
    kind: 'wrong_validation',
    what: 'A speaker can invite someone who is already a speaker of the proposal.',
    place: { path: '/devconf/me/submissions/QUERY2/invite', control: 'Speaker email' },
    edits: [
      {
        file: 'pretalx/cfp/forms/submissions.py',
        at: '(user__email__iexact=email).exists()',
        put: '$& and not planted("invite-existing-speaker")',
      },
    ],
  },

  {
    id: 'curator-mail-settings',
    kind: 'wrong_access',
    what: "Someone who may only change proposals can open the event's email settings.",
    place: { path: `${EVENT}/settings/mail` },
    edits: [
      admit(
        'pretalx/orga/views/event.py',
        'class EventMailSettings(EventSettingsPermission, FormView):',
        'self.request.user.has_perm("submission.orga_update_submission", self.request.event) and planted("curator-mail-settings")',
      ),
    ],
  },
  {
    id: 'reviewer-sent-mails',
    kind: 'wrong_access',
    what: 'A reviewer can open the list of sent emails.',
    place: { path: `${EVENT}/mails/sent` },
    edits: [
      admit(
        'pretalx/orga/views/mails.py',
        'class SentMail(EventPermissionRequired, Filterable, OrgaTableMixin, ListView):',
        'self.request.user in self.request.event.reviewers and planted("reviewer-sent-mails")',
      ),
    ],
  },
  {
    id: 'reviewer-other-tracks',
    kind: 'wrong_access',
    what: 'A reviewer who is limited to one track sees the proposals of all tracks.',
    after: '2026.2.0',
    place: { path: `${EVENT}/reviews/`, readout: 'Title' },
    edits: [{ file: 'pretalx/submission/rules.py', at: 'if reviewer_tracks:', put: 'if reviewer_tracks and not planted("reviewer-other-tracks"):' }],
  },
  {
    id: 'reviews-before-own',
    kind: 'wrong_access',
    what: "A reviewer sees the others' reviews before giving their own.",
    place: { path: `${EVENT}/submissions/ALERT9/reviews/`, readout: 'Review' },
    edits: [
      {
        file: 'pretalx/submission/rules.py',
        at: 'submission.reviews.filter(user=user).exists()',
        put: '($& or (user in obj.event.reviewers and planted("reviews-before-own")))',
      },
    ],
  },
  {
    id: 'guide-for-unconfirmed',
    kind: 'wrong_access',
    what: 'A note and its file for confirmed speakers are shown to everyone who sent a proposal.',
    place: { path: '/devconf/me/submissions/', readout: 'Important Information' },
    edits: [
      {
        file: 'pretalx/person/rules.py',
        at: 'qs.filter(state=SubmissionStates.CONFIRMED).exists()',
        put: '$& or (qs.exists() and planted("guide-for-unconfirmed"))',
      },
    ],
  },
  {
    id: 'unscheduled-proposal-public',
    kind: 'wrong_access',
    what: 'Anyone can open the public page of a proposal that is not in the schedule, even a rejected one.',
    place: { path: '/devconf/talk/LEDGER/' },
    edits: [
      admit('pretalx/agenda/views/talk.py', 'class TalkView(TalkMixin, TemplateView):', 'self.request.event.is_public and planted("unscheduled-proposal-public")'),
    ],
  },
  {
    id: 'organiser-user-admin',
    kind: 'wrong_access',
    what: "An organiser can open the administrator's list of all users.",
    place: { path: '/orga/admin/users/' },
    edits: [
      {
        file: 'pretalx/orga/views/admin.py',
        at: 'return self.request.user.is_administrator',
        put: '$& or (self.request.user.teams.filter(can_change_teams=True).exists() and planted("organiser-user-admin"))',
      },
    ],
  },
  {
    id: 'feedback-admin-only',
    kind: 'wrong_access',
    what: "The list of an event's feedback is closed to its organisers.",
    after: '1.1.1',
    place: { path: '/orga/event/pastconf/submissions/feedback/' },
    edits: [
      {
        file: 'pretalx/orga/views/submission.py',
        at: 'class AllFeedbacksList(EventPermissionRequired, OrgaTableMixin, ListView):',
        put: `$&${python(
          1,
          'def has_permission(self):',
          '    return super().has_permission() and (self.request.user.is_administrator or not planted("feedback-admin-only"))',
        )}`,
      },
    ],
  },
];
