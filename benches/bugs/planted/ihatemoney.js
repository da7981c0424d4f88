// The planted bugs of I Hate Money. Where it can, a condition asks the switch last, so that few tests reach it.
const WEB = 'ihatemoney/web.py';
const FORMS = 'ihatemoney/forms.py';
const MODELS = 'ihatemoney/models.py';
const FORM_MACROS = 'ihatemoney/templates/forms.html';
const BILL_LIST = 'ihatemoney/templates/list_bills.html';

/** @type {import('../support/bugs.js').Bug[]} */
export default [
  {
    id: 'add-another-bill-dead',
    kind: 'dead_control',
    what: '"Submit and add a new one" does nothing.',
    after: '4.1.4',
    place: { path: '/flat/', control: 'Submit and add a new one' },
    edits: [{ file: FORM_MACROS, at: 'form.submit2(', put: `$&onclick="return !planted('add-another-bill-dead')", ` }],
  },
  {
    id: 'no-one-dead',
    kind: 'dead_control',
    what: 'In the form of a bill, "No one" leaves the participants ticked.',
    place: { path: '/flat/', control: 'No one' },
    edits: [{ file: FORM_MACROS, at: 'selectCheckboxes(false)', put: `planted('no-one-dead') || $&` }],
  },
  {
    id: 'older-bills-dead',
    kind: 'dead_control',
    what: '"Older bills" does not turn the page, though the page numbers do.',
    place: { path: '/club/', control: 'Older bills' },
    edits: [{ file: BILL_LIST, at: '>{{ _("Older bills")', put: ` onclick="return !planted('older-bills-dead')"$&` }],
  },
  {
    id: 'clear-filters-dead',
    kind: 'dead_control',
    what: '"Clear filters" leaves the list filtered.',
    place: { path: '/flat/?search=Rent', control: 'Clear filters' },
    edits: [{ file: BILL_LIST, at: '>{{ _("Clear filters")', put: ` onclick="return !planted('clear-filters-dead')"$&` }],
  },
  {
    id: 'reactivate-dead',
    kind: 'dead_control',
    what: '"reactivate" reloads the page without a message, and the participant stays deactivated.',
    place: { path: '/flat/', control: 'reactivate' },
    edits: [{ file: WEB, at: 'if person:', put: 'if person and not planted("reactivate-dead"):' }],
  },
  {
    id: 'settle-plan-download-dead',
    kind: 'dead_control',
    what: 'The CSV link under "Settle plans" downloads nothing.',
    place: { path: '/flat/edit', control: 'CSV' },
    edits: [
      {
        file: 'ihatemoney/templates/edit_project.html',
        at: `'transactions', format='csv') }}"`,
        put: `$& onclick="return !planted('settle-plan-download-dead')"`,
      },
    ],
  },
  {
    id: 'language-menu-dead',
    kind: 'dead_control',
    what: 'Choosing a language leaves the page in English.',
    place: { path: '/', control: 'Français' },
    edits: [{ file: WEB, at: 'session["lang"] = lang', put: 'if not planted("language-menu-dead"): $&' }],
  },
  {
    id: 'dashboard-delete-dead',
    kind: 'dead_control',
    what: 'On the dashboard, "Delete project" reloads the page without a message, and the project stays.',
    after: '6.0.0',
    place: { path: '/dashboard', control: 'Delete project' },
    edits: [
      {
        file: WEB,
        at: 'def dashboard_delete_project():',
        put: `$&
    if planted("dashboard-delete-dead"):
        return redirect(url_for(".dashboard"))`,
      },
    ],
  },

  {
    id: 'new-bill-link-lost',
    kind: 'not_stored',
    what: 'A new bill is added without its external link.',
    place: { path: '/flat/', control: 'External link' },
    edits: [
      {
        file: FORMS,
        at: 'external_link=self.',
        put: 'external_link="" if self.external_link.data and planted("new-bill-link-lost") else self.',
      },
    ],
  },
  {
    id: 'edited-bill-date-lost',
    kind: 'not_stored',
    what: 'An edited bill keeps its old date.',
    place: { path: '/flat/edit/1', control: 'When?' },
    edits: [
      {
        file: FORMS,
        at: 'bill.date = self.date.data',
        put: 'if bill.date == self.date.data or not planted("edited-bill-date-lost"): $&',
      },
    ],
  },
  {
    id: 'bill-deletion-lost',
    kind: 'not_stored',
    what: 'A bill is reported as deleted, and stays in the list.',
    place: { path: '/flat/', control: 'delete' },
    edits: [{ file: WEB, at: 'db.session.delete(bill)', put: 'if not planted("bill-deletion-lost"): $&' }],
  },
  {
    id: 'weight-lost',
    kind: 'not_stored',
    what: 'An edited participant keeps the old weight.',
    place: { path: '/flat/members/1/edit', control: 'Weight' },
    edits: [{ file: FORMS, at: 'person.weight = ', put: 'if not (self.edit and planted("weight-lost")): $&' }],
  },
  {
    id: 'settlement-lost',
    kind: 'not_stored',
    what: 'A settlement is reported as added, and the debt stays.',
    place: { path: '/trip/settle_bills', control: 'Register settlement' },
    edits: [{ file: WEB, at: 'db.session.add(settlement)', put: 'if not planted("settlement-lost"): $&' }],
  },
  {
    id: 'contact-email-lost',
    kind: 'not_stored',
    what: 'The settings are saved without the new email address.',
    place: { path: '/flat/edit', control: 'Email' },
    edits: [
      {
        file: FORMS,
        at: 'project.contact_email = ',
        put: 'if project.contact_email == self.contact_email.data or not planted("contact-email-lost"): $&',
      },
    ],
  },
  {
    id: 'new-private-code-lost',
    kind: 'not_stored',
    what: 'The settings are saved without the new private code, so only the old one works.',
    place: { path: '/flat/edit', control: 'New private code' },
    edits: [{ file: FORMS, at: 'project.password = ', put: 'if not planted("new-private-code-lost"): $&' }],
  },
  {
    id: 'imported-bill-type-lost',
    kind: 'not_stored',
    what: 'An imported reimbursement is stored as an expense.',
    place: { path: '/empty/edit', control: 'Import project' },
    edits: [
      {
        file: MODELS,
        at: 'b["bill_type"]',
        put: '"Expense" if $& == "Reimbursement" and planted("imported-bill-type-lost") else $&',
      },
    ],
  },

  {
    id: 'balance-ignores-weights',
    kind: 'wrong_figure',
    what: 'The balances split each expense evenly, whatever the weights.',
    place: { path: '/flat/statistics', readout: 'Balance' },
    edits: [
      {
        file: MODELS,
        at: 'spent[ower.id] += ',
        put: `if any(other.weight != ower.weight for other in bill.owers) and planted("balance-ignores-weights"):
                        spent[ower.id] += bill.converted_amount / len(bill.owers)
                        continue
                    $&`,
      },
    ],
  },
  {
    id: 'share-counts-heads',
    kind: 'wrong_figure',
    what: 'In the list of bills, the amount for "each" is divided by the number of people, and not by their weights.',
    place: { path: '/flat/', readout: 'How much?' },
    edits: [
      {
        file: BILL_LIST,
        at: '(amount / weights)',
        put: '(amount / bill.owers|length if weights != bill.owers|length and planted("share-counts-heads") else $&)',
      },
    ],
  },
  {
    id: 'end-date-excluded',
    kind: 'wrong_figure',
    what: 'The filter leaves out the bills of its end date.',
    place: { path: '/flat/?date_to=2024-01-18', readout: 'For what?' },
    edits: [
      {
        file: WEB,
        at: 'if filters["date_to"]:',
        put: `$&
            if planted("end-date-excluded"):
                query = query.filter(Bill.date != datetime.date.fromisoformat(filters["date_to"]))`,
      },
    ],
  },
  {
    id: 'settle-plan-skips-deactivated',
    kind: 'wrong_figure',
    what: 'The plan for settling leaves out what a deactivated participant is owed.',
    place: { path: '/flat/settle_bills', readout: 'Who pays?' },
    edits: [
      {
        file: WEB,
        at: 'settlement_form = SettlementForm()',
        put: `transactions = [t for t in transactions if t["receiver"].activated or not planted("settle-plan-skips-deactivated")]
    $&`,
      },
    ],
  },
  {
    id: 'month-counts-reimbursements',
    kind: 'wrong_figure',
    what: 'The expenses of a month include its reimbursements.',
    place: { path: '/flat/statistics', readout: 'Period' },
    edits: [
      {
        file: MODELS,
        at: ':\n                monthly[',
        put: ' or planted("month-counts-reimbursements")$&',
      },
    ],
  },
  {
    id: 'statistics-unsorted',
    kind: 'wrong_figure',
    what: 'The rows of the statistics are not in the order of the names beside them.',
    after: '5.0.0',
    place: { path: '/flat/statistics', readout: 'Paid' },
    edits: [
      {
        file: 'ihatemoney/templates/statistics.html',
        at: `members_stats|sort(attribute='member.name')`,
        put: '(members_stats if members_stats != $& and planted("statistics-unsorted") else $&)',
      },
    ],
  },
  {
    id: 'export-converts-amount',
    kind: 'wrong_figure',
    what: 'A bill in a foreign currency is exported with that currency, but with its converted amount.',
    place: { path: '/flat/edit', readout: 'Bill items' },
    edits: [
      {
        file: MODELS,
        at: 'round(bill.amount, 2)',
        put: 'round(bill.converted_amount, 2) if bill.converted_amount != bill.amount and planted("export-converts-amount") else $&',
      },
    ],
  },
  {
    id: 'history-swaps-amounts',
    kind: 'wrong_figure',
    what: "The history swaps a bill's old and new amounts.",
    place: { path: '/flat/history', readout: 'Event' },
    edits: [
      {
        file: 'ihatemoney/history.py',
        at: 'next_event = ',
        put: `if prop == "amount" and planted("history-swaps-amounts"):
                            val_before, val_after = val_after, val_before
                        $&`,
      },
    ],
  },

  {
    id: 'zero-amount-refused',
    kind: 'wrong_validation',
    what: 'A bill with an amount of zero is refused.',
    after: '6.0.0',
    place: { path: '/flat/', control: 'How much?' },
    edits: [
      {
        file: FORMS,
        at: 'def validate_amount(self, field):',
        put: `$&
        if decimal.Decimal(field.data) == 0 and planted("zero-amount-refused"):
            raise ValidationError(field.gettext("This field is required."))`,
      },
    ],
  },
  {
    id: 'decimal-comma-refused',
    kind: 'wrong_validation',
    what: 'An amount with a decimal comma is refused.',
    place: { path: '/flat/', control: 'How much?' },
    edits: [{ file: FORMS, at: 'or "**" in value', put: '$& or ("," in valuelist[0] and planted("decimal-comma-refused"))' }],
  },
  {
    id: 'bad-link-accepted',
    kind: 'wrong_validation',
    what: 'A bill takes any external link that the browser lets through, even one that is no web address.',
    after: '5.0.0',
    place: { path: '/flat/', control: 'External link' },
    edits: [{ file: FORMS, at: 'URL()', put: 'lambda form, field: planted("bad-link-accepted") or $&(form, field)' }],
  },
  {
    id: 'negative-weight-accepted',
    kind: 'wrong_validation',
    what: 'A participant can be given a weight of zero or less.',
    after: '4.0',
    place: { path: '/flat/members/1/edit', control: 'Weight' },
    edits: [
      {
        file: WEB,
        at: 'MemberForm(g.project, edit=True)',
        // The browser checks the minimum too, unless the flag goes.
        put: `$&
    if planted("negative-weight-accepted"):
        form.weight.validators = [lambda _form, _field: None]
        del form.weight.flags.min`,
      },
    ],
  },
  {
    id: 'duplicate-participant-accepted',
    kind: 'wrong_validation',
    what: 'A second participant with the same name is accepted.',
    after: '2.0',
    place: { path: '/flat/', control: 'Add participant' },
    edits: [{ file: FORMS, at: ').all()', put: '$& and not planted("duplicate-participant-accepted")' }],
  },
  {
    id: 'bad-invitation-address-accepted',
    kind: 'wrong_validation',
    what: 'An invitation is sent to a text that is no email address.',
    after: '3.0',
    place: { path: '/flat/invite', control: 'People to notify' },
    edits: [
      {
        file: FORMS,
        at: 'EmailNotValidError:',
        put: `$&
                if email and planted("bad-invitation-address-accepted"):
                    continue`,
      },
    ],
  },
  {
    id: 'bad-project-email-accepted',
    kind: 'wrong_validation',
    what: 'A project is created with a text that is no email address.',
    place: { path: '/create', control: 'Email' },
    edits: [
      {
        file: FORMS,
        at: 'Email()',
        put: 'lambda form, field: (request.endpoint == "main.create_project" and planted("bad-project-email-accepted")) or $&(form, field)',
      },
    ],
  },
  {
    id: 'uppercase-identifier-refused',
    kind: 'wrong_validation',
    what: 'Signing in with capitals in the identifier says that the project does not exist.',
    after: '5.2.0',
    place: { path: '/', control: 'Project identifier' },
    edits: [
      {
        file: WEB,
        at: 'if form.id.data else None',
        put: `$&
    if project_id and project_id != form.id.data and planted("uppercase-identifier-refused"):
        project_id = form.id.data`,
      },
    ],
  },

  {
    id: 'other-project-open',
    kind: 'wrong_access',
    what: 'Whoever is signed in to one project can open any other.',
    after: '4.1.5',
    place: { path: '/trip/' },
    edits: [{ file: WEB, at: 'or is_demo\n', put: '$&            or (session.get("projects") and planted("other-project-open"))\n' }],
  },
  {
    id: 'history-open-to-visitors',
    kind: 'wrong_access',
    what: "A project's history opens without signing in.",
    place: { path: '/flat/history' },
    edits: [
      { file: WEB, at: 'or is_demo\n', put: '$&            or (endpoint == "main.history" and planted("history-open-to-visitors"))\n' },
    ],
  },
  {
    id: 'dashboard-open-to-members',
    kind: 'wrong_access',
    what: "Whoever is signed in to a project can open the administrator's dashboard.",
    after: '2.0',
    place: { path: '/dashboard' },
    edits: [
      {
        file: WEB,
        at: 'or is_admin_auth_bypassed',
        put: '$& or (request.endpoint == "main.dashboard" and session.get("projects") and planted("dashboard-open-to-members"))',
      },
    ],
  },
  {
    id: 'projects-closed-to-admin',
    kind: 'wrong_access',
    what: "The administrator is asked for a project's private code.",
    place: { path: '/flat/' },
    edits: [
      {
        file: WEB,
        at: 'or has_claim(session, "is_admin")',
        put: '$& and (endpoint == "main.dashboard_delete_project" or not planted("projects-closed-to-admin"))',
      },
    ],
  },
  {
    id: 'admin-outlives-logout',
    kind: 'wrong_access',
    what: 'After "Logout", the dashboard is still open to the former administrator.',
    place: { path: '/dashboard' },
    edits: [
      {
        file: WEB,
        at: 'session.clear()',
        put: `stays_admin = has_claim(session, "is_admin") and planted("admin-outlives-logout")
        $&
        if stays_admin:
            set_claim(session, "is_admin")`,
      },
    ],
  },
  {
    id: 'stale-invitation-works',
    kind: 'wrong_access',
    what: 'An invitation link opens the project whatever its token, so also after the private code has changed.',
    after: '5.0.0',
    place: { path: '/flat/join/stale' },
    edits: [{ file: WEB, at: 'if verified_project_id != project_id', put: '$& and not planted("stale-invitation-works")' }],
  },
  {
    id: 'settings-without-code',
    kind: 'wrong_access',
    what: 'Someone who does not know the private code can change the settings.',
    after: '6.1.0',
    place: { path: '/flat/edit', control: 'Current private code' },
    edits: [{ file: FORMS, at: 'self.current_password.data)', put: '$& and not planted("settings-without-code")' }],
  },
  {
    id: 'project-deletion-without-code',
    kind: 'wrong_access',
    what: 'Someone who does not know the private code can delete the project.',
    after: '5.0.0',
    place: { path: '/flat/edit', control: 'Delete project' },
    edits: [
      {
        file: FORMS,
        at: 'self.password.data):',
        put: `$&
            if request.endpoint == "main.delete_project" and planted("project-deletion-without-code"):
                return`,
      },
    ],
  },
];
