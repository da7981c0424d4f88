"""Makes four projects through the app's models. Every date is fixed."""

from datetime import date, datetime, timedelta

from ihatemoney.models import Bill, Person, Project, db
from ihatemoney.utils import generate_password_hash
from server import build_app
from sqlalchemy_continuum import transaction_class


def save(row):
    db.session.add(row)
    db.session.commit()
    return row


def add_project(identifier, name, currency, weights):
    project = save(
        Project(
            id=identifier,
            name=name,
            password=generate_password_hash(f"{identifier}-code"),
            contact_email=f"{identifier}@example.com",
            default_currency=currency,
        )
    )
    for member, weight in weights.items():
        save(Person(name=member, weight=weight, project=project))
    return project


def add_bill(project, day, payer, what, amount, owers, **options):
    options.setdefault("original_currency", project.default_currency)
    bill = Bill(
        date=date.fromisoformat(day),
        payer_id=Person.query.get_by_name(payer, project).id,
        what=what,
        amount=amount,
        owers=Person.query.get_by_names(owers.split(), project),
        project_default_currency=project.default_currency,
        **options,
    )
    bill.creation_date = date(2024, 5, 1)
    return save(bill)


def seed_flat():
    weights = {"Bob": 1, "Alice": 1, "Carol": 2, "Dave": 1, "Emma": 1, "Frank": 1}
    flat = add_project("flat", "Shared flat", "EUR", weights)
    everyone = "Alice Bob Carol Dave Emma"
    add_bill(flat, "2024-01-05", "Alice", "Rent", 1200, everyone)
    add_bill(flat, "2024-01-18", "Bob", "Groceries", 84.6, "Alice Bob Carol")
    internet = add_bill(flat, "2024-04-03", "Dave", "Internet", 36, everyone)
    add_bill(flat, "2024-02-02", "Carol", "Electricity", 150, "Alice Bob Carol Dave", external_link="https://example.com/electricity.pdf")
    add_bill(flat, "2024-02-14", "Frank", "Paint", 90, "Alice Dave Frank")
    add_bill(flat, "2024-02-20", "Bob", "Paying back", 200, "Alice", bill_type="Reimbursement")
    add_bill(flat, "2024-04-21", "Emma", "Party groceries", 45.5, "Bob Emma")
    add_bill(flat, "2024-04-25", "Alice", "Train tickets", 50, "Alice Dave", original_currency="USD")
    internet.amount = internet.converted_amount = 39
    save(internet)
    flat.remove_member(Person.query.get_by_name("Frank", flat).id)


def seed_trip():
    trip = add_project("trip", "Ski trip", "XXX", {"Grace": 1, "Henry": 1, "Ivy": 1, "Jack": 1})
    add_bill(trip, "2023-12-28", "Grace", "Chalet", 600, "Grace Henry Ivy")
    add_bill(trip, "2023-12-29", "Henry", "Lift passes", 240, "Grace Henry Ivy")
    add_bill(trip, "2024-01-02", "Ivy", "Fondue", 70, "Henry Ivy")


def seed_club():
    club = add_project("club", "Lunch club", "USD", {"Kim": 1, "Leo": 1})
    for number in range(1, 111):
        day = date(2023, 1, 1) + timedelta(days=number - 1)
        add_bill(club, str(day), "Leo" if number % 20 == 0 else "Kim", f"Lunch {number}", 10 + number, "Kim Leo")


# The installed files may hold bugs from an earlier run, and none may reach the seeded data.
with build_app(lambda _bug: False).app_context():
    seed_flat()
    seed_trip()
    seed_club()
    add_project("empty", "Fresh start", "XXX", {})
    for change in db.session.query(transaction_class(Bill)):
        change.issued_at = datetime(2024, 5, 1, 9) + timedelta(minutes=change.id)
    db.session.commit()
