"""The seeded data. Every date is long past or far ahead, so that the app looks the same on any day."""

import os
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.core.files.base import ContentFile
from django_scopes import scope, scopes_disabled
from pretalx.common.models import ActivityLog
from pretalx.common.models.settings import GlobalSettings
from pretalx.event.models import Event, Organiser, Team, TeamInvite
from pretalx.mail.models import MailTemplate, QueuedMail
from pretalx.person.models import SpeakerInformation, SpeakerProfile, User
from pretalx.schedule.models import Availability, TalkSlot
from pretalx.submission.models import (
    Answer,
    Feedback,
    Resource,
    Review,
    Submission,
    SubmissionComment,
)

ZONE = "Europe/Berlin"
ALL_RIGHTS = {
    "all_events": True,
    "can_create_events": True,
    "can_change_teams": True,
    "can_change_organiser_settings": True,
    "can_change_event_settings": True,
    "can_change_submissions": True,
}
STAFF = ["Admin", "Manager", "Curator", "Rita", "Ravi", "Tess", "Outsider"]
SPEAKERS = ["Alice", "Bruno", "Carla", "Dmitri", "Elena", "Farid", "Grace"]

# Code, title, type, track, speakers, state, tags.
PROPOSALS = [
    ("CACHE1", "Caching without tears", "Talk", "Web", "Alice", "confirmed", ["beginner"]),
    ("QUERY2", "Query plans explained", "Talk", "Data", "Bruno Carla", "confirmed", ["advanced"]),
    ("DEPLOY", "Deploying on Fridays", "Workshop", "Operations", "Dmitri", "confirmed", []),
    ("FORMS4", "Accessible forms", "Talk", "Web", "Carla", "confirmed", ["beginner"]),
    ("BACKUP", "Backups that restore", "Talk", "Operations", "Bruno", "confirmed", []),
    ("STREAM", "Streaming joins", "Talk", "Data", "Elena", "accepted", ["advanced"]),
    ("TYPES7", "Types for templates", "Talk", "Web", "Alice", "submitted", []),
    ("GRAPH8", "Graphs in plain SQL", "Workshop", "Data", "Farid", "submitted", ["advanced", "sponsored"]),
    ("ALERT9", "Alerts worth waking for", "Lightning talk", "Operations", "Dmitri", "submitted", []),
    ("INDEX3", "Indexes from scratch", "Talk", "Data", "Elena", "submitted", ["beginner"]),
    ("LEDGER", "Ledgers for everything", "Talk", "Data", "Farid", "rejected", []),
    ("MODEMS", "Modems revisited", "Lightning talk", "Web", "Bruno", "withdrawn", []),
    ("DRAFT5", "Notes on offline apps", "Talk", "Web", "Alice", "draft", []),
]
# Proposal, reviewer, score, relevance, text. Relevance counts twice.
REVIEWS = [
    ("CACHE1", "Rita", 2, 2, "Clear and useful."),
    ("CACHE1", "Ravi", 2, 1, "A good opener."),
    ("QUERY2", "Rita", 1, 2, "Dense but rewarding."),
    ("TYPES7", "Rita", 2, 1, "A fresh angle."),
    ("TYPES7", "Ravi", 1, 0, "Too narrow for us."),
    ("GRAPH8", "Rita", 2, 2, "I would attend this."),
    ("GRAPH8", "Ravi", 1, 2, "Needs a long slot."),
    ("GRAPH8", "Tess", 1, 0, "Covered last year."),
    ("ALERT9", "Ravi", 0, 1, "A little thin."),
    ("LEDGER", "Rita", 0, 0, "Off topic."),
]


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(ZONE))


def add_user(name):
    return User.objects.create_user(
        name=name,
        email=f"{name.lower()}@example.com",
        password=os.environ["ADMIN_PASSWORD"],
        code=f"U{name.upper()}",
        locale="en",
        timezone=ZONE,
        is_administrator=name == "Admin",
    )


def add_team(organiser, name, members, events=(), **rights):
    team = Team.objects.create(organiser=organiser, name=name, **rights)
    team.members.set(users[member] for member in members)
    team.limit_events.set(events)
    return team


def add_event(organiser, name, slug, first_day, deadline, is_public=True):
    event = Event.objects.create(
        organiser=organiser,
        name=name,
        slug=slug,
        is_public=is_public,
        date_from=first_day,
        date_to=first_day + timedelta(days=1),
        timezone=ZONE,
        email=f"{slug}@example.com",
        locale="en",
        locale_array="en",
        content_locale_array="en",
        landing_page_text=f"Welcome to {name}, two days about building software.",
    )
    with scope(event=event):
        event.cfp.headline = f"Speak at {name}"
        event.cfp.text = "We welcome first-time speakers."
        event.cfp.deadline = at(deadline)
        event.cfp.save()
    return event


def speaker_of(event, name):
    defaults = {"name": name, "code": name.upper(), "biography": f"{name} builds software for a living."}
    return SpeakerProfile.objects.get_or_create(event=event, user=users[name], defaults=defaults)[0]


def add_proposal(event, code, title, speakers, state, sent, **fields):
    fields.setdefault("submission_type", event.cfp.default_type)
    proposal = Submission.objects.create(
        event=event,
        code=code,
        title=title,
        abstract=f"The short story of {title.lower()}.",
        description=f"The long story of {title.lower()}.",
        content_locale="en",
        state="draft" if state == "draft" else "submitted",
        **fields,
    )
    for name in speakers:
        proposal.add_speaker(speaker=speaker_of(event, name))
    if state != "draft":
        proposal.log_action("pretalx.submission.create", person=users[speakers[0]])
    if state in ("accepted", "confirmed"):
        proposal.accept(person=users["Manager"])
    if state == "confirmed":
        proposal.confirm(person=users[speakers[0]])
    elif state == "rejected":
        proposal.reject(person=users["Manager"])
    elif state == "withdrawn":
        proposal.withdraw(person=users[speakers[0]])
    Submission.all_objects.filter(pk=proposal.pk).update(created=sent)
    ActivityLog.objects.filter(pk__in=list(proposal.logged_actions().values_list("pk", flat=True))).update(
        timestamp=sent
    )
    return Submission.all_objects.get(pk=proposal.pk)


def place(proposal, room, start):
    slots = TalkSlot.objects.filter(submission=proposal, schedule__version__isnull=True)
    slots.update(room=room, start=at(start), end=at(start) + timedelta(minutes=proposal.get_duration()))


def release(event, version, when, comment):
    event = Event.objects.get(pk=event.pk)
    event.wip_schedule.freeze(version, user=users["Manager"], notify_speakers=False, comment=comment)
    event.schedules.filter(version=version).update(published=at(when))


def add_room(event, name, capacity, position):
    room = event.rooms.create(
        name=name, capacity=capacity, position=position, description=f"{name} is on floor {position}."
    )
    for day in (event.date_from, event.date_to):
        Availability.objects.create(event=event, room=room, start=at(f"{day} 09:00"), end=at(f"{day} 18:00"))
    return room


def fill_proposals(event):
    event.cfp.fields["track"]["visibility"] = "required"
    event.cfp.save()
    types = {
        "Talk": event.cfp.default_type,
        "Workshop": event.submission_types.create(name="Workshop", default_duration=90),
        "Lightning talk": event.submission_types.create(name="Lightning talk", default_duration=10),
        "Keynote": event.submission_types.create(name="Keynote", default_duration=60, requires_access_code=True),
    }
    colours = {"Web": "#1565c0", "Data": "#2e7d32", "Operations": "#c62828", "Community": "#6a1b9a"}
    tracks = {
        name: event.tracks.create(name=name, color=colour, position=position, description=f"All about {name.lower()}.")
        for position, (name, colour) in enumerate(colours.items())
    }
    tags = {name: event.tags.create(tag=name, color="#455a64") for name in ("beginner", "advanced", "sponsored")}
    proposals = {}
    for number, (code, title, kind, track, speakers, state, labels) in enumerate(PROPOSALS):
        sent = at("2025-03-03 10:00") + timedelta(hours=9 * number)
        proposal = add_proposal(
            event, code, title, speakers.split(), state, sent, submission_type=types[kind], track=tracks[track]
        )
        proposal.tags.set(tags[label] for label in labels)
        proposals[code] = proposal

    event.submissions.filter(code="CACHE1").update(
        is_featured=True, notes="I need a whiteboard.", internal_notes="Ask about travel."
    )
    event.submissions.filter(code="QUERY2").update(do_not_record=True)
    event.submissions.filter(code="INDEX3").update(pending_state="accepted")
    SpeakerProfile.objects.filter(event=event, code="BRUNO").update(has_arrived=True)
    Resource.objects.create(
        submission=proposals["CACHE1"], description="Slides", link="https://example.com/slides", is_public=True
    )
    Resource.objects.create(
        submission=proposals["CACHE1"],
        description="Private cue cards",
        link="https://example.com/cues",
        is_public=False,
    )
    SubmissionComment.objects.create(submission=proposals["TYPES7"], user=users["Rita"], text="Could this be shorter?")
    SubmissionComment.objects.create(submission=proposals["TYPES7"], user=users["Manager"], text="I will ask.")
    keynote = event.submitter_access_codes.create(code="KEYNOTE", maximum_uses=2)
    keynote.submission_types.add(types["Keynote"])
    event.submitter_access_codes.create(code="EXPIRED", maximum_uses=5, redeemed=1, valid_until=at("2025-01-01 12:00"))
    return proposals


def fill_questions(event, proposals):
    level = event.questions.create(
        question="Audience level", variant="choices", target="submission", is_public=True, position=0
    )
    options = {
        name: level.options.create(answer=name, position=n)
        for n, name in enumerate(("Novice", "Practitioner", "Expert"))
    }
    for code, name in {"CACHE1": "Novice", "FORMS4": "Novice", "QUERY2": "Expert", "TYPES7": "Practitioner"}.items():
        Answer.objects.create(question=level, submission=proposals[code], answer=name).options.add(options[name])
    seats = event.questions.create(
        question="Seats needed", variant="number", target="submission", min_number=1, max_number=200, position=1
    )
    Answer.objects.create(question=seats, submission=proposals["CACHE1"], answer="120")
    diet = event.questions.create(
        question="Dietary needs", variant="string", target="speaker", is_visible_to_reviewers=False, position=2
    )
    for name, answer in {"Alice": "Vegan", "Bruno": "No nuts"}.items():
        Answer.objects.create(question=diet, speaker=speaker_of(event, name), answer=answer)
    event.questions.create(question="Mentoring advice", variant="string", target="reviewer", position=3)
    event.questions.create(question="Shirt size", variant="string", target="speaker", active=False, position=4)


def fill_reviews(event, proposals):
    score = event.score_categories.get()
    relevance = event.score_categories.create(name="Relevance", weight=2)
    for value, label in enumerate(("Low", "Medium", "High")):
        relevance.scores.create(value=value, label=label)
    for code, reviewer, first, second, text in REVIEWS:
        review = Review.objects.create(submission=proposals[code], user=users[reviewer], text=text)
        review.scores.set([score.scores.get(value=first), relevance.scores.get(value=second)])
        review.save()
    proposals["ALERT9"].assigned_reviewers.add(users["Rita"])


def fill_schedule(event, proposals):
    hall = add_room(event, "Main Hall", 300, 0)
    studio = add_room(event, "Studio", 40, 1)
    add_room(event, "Library", 15, 2)
    place(proposals["CACHE1"], hall, "2036-02-12 10:00")
    place(proposals["QUERY2"], hall, "2036-02-12 14:00")
    place(proposals["DEPLOY"], studio, "2036-02-12 10:00")
    TalkSlot.objects.create(
        schedule=event.schedules.get(version=None),
        room=hall,
        slot_type="break",
        description="Lunch",
        is_visible=True,
        start=at("2036-02-12 12:00"),
        end=at("2036-02-12 13:00"),
    )
    release(event, "0.1", "2025-04-01 09:00", "A first draft.")
    place(proposals["QUERY2"], hall, "2036-02-12 11:00")
    place(proposals["FORMS4"], studio, "2036-02-13 09:30")
    release(event, "0.2", "2025-04-08 09:00", "Now with a second day.")


def fill_mails(event):
    for mail in QueuedMail.objects.filter(
        event=event, submissions__code__in=["CACHE1", "QUERY2", "DEPLOY", "FORMS4", "BACKUP"]
    ):
        mail.send()
    QueuedMail.objects.filter(event=event, sent__isnull=False).update(sent=at("2025-03-20 09:00"))
    template = MailTemplate.objects.create(
        event=event, subject="Travel details", text="Hello {name}, please send us your travel plans."
    )
    template.to_mail(user=users["Alice"], event=event, context_kwargs={"user": users["Alice"]})
    guide = SpeakerInformation.objects.create(
        event=event, target_group="confirmed", title="Stage guide", text="Bring your own adapter."
    )
    guide.resource.save("stage-guide.txt", ContentFile(b"The stage has HDMI.\n"))
    SpeakerInformation.objects.create(
        event=event, target_group="submitters", title="Review timeline", text="We decide in December."
    )


def fill_past(event):
    room = add_room(event, "Old Hall", 120, 0)
    sent = at("2023-10-02 10:00")
    logs = add_proposal(event, "LOGS24", "Logs you can read", ["Alice"], "confirmed", sent)
    queues = add_proposal(event, "QUEUE4", "Queues in practice", ["Bruno", "Grace"], "confirmed", sent)
    place(logs, room, "2024-02-06 10:00")
    place(queues, room, "2024-02-06 11:00")
    release(event, "1.0", "2024-01-10 09:00", "The final programme.")
    Feedback.objects.create(talk=logs, speaker=speaker_of(event, "Alice"), review="Loved the examples.")
    Feedback.objects.create(talk=logs, review="The font was small.")
    Feedback.objects.create(talk=queues, review="Well paced.")


settings = GlobalSettings().settings
settings.update_check_enabled = False
settings.update_check_ack = True

with scopes_disabled():
    users = {name: add_user(name) for name in STAFF + SPEAKERS}
    harbour = Organiser.objects.create(name="Harbour Events", slug="harbour")
    hill = Organiser.objects.create(name="Hill Society", slug="hill")
    devconf = add_event(harbour, "DevConf", "devconf", date(2036, 2, 12), "2035-12-01 23:00")
    pastconf = add_event(harbour, "PastConf", "pastconf", date(2024, 2, 6), "2023-11-01 23:00")
    add_event(harbour, "NextConf", "nextconf", date(2037, 2, 10), "2036-12-01 23:00", is_public=False)
    add_event(hill, "HillConf", "hillconf", date(2036, 11, 18), "2036-09-01 23:00")
    add_team(harbour, "Organisers", ["Manager"], **ALL_RIGHTS)
    programme = add_team(harbour, "Programme", ["Curator"], [devconf], can_change_submissions=True)
    add_team(harbour, "Reviewers", ["Rita", "Ravi"], [devconf], is_reviewer=True)
    data_team = add_team(
        harbour, "Data reviewers", ["Tess"], [devconf], is_reviewer=True, force_hide_speaker_names=True
    )
    add_team(hill, "Hill board", ["Outsider"], **ALL_RIGHTS)
    TeamInvite.objects.create(team=programme, email="newcomer@example.com", token="programmeinvitation")

with scope(event=devconf):
    devconf_proposals = fill_proposals(devconf)
    data_team.limit_tracks.add(devconf_proposals["GRAPH8"].track)
    fill_questions(devconf, devconf_proposals)
    fill_reviews(devconf, devconf_proposals)
    fill_schedule(devconf, devconf_proposals)
    fill_mails(devconf)

with scope(event=pastconf):
    fill_past(pastconf)
