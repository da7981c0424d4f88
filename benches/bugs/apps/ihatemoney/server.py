"""Serves I Hate Money from the current folder, with no outgoing request: server.py PORT"""

import builtins
import json
import os
import sys
from pathlib import Path

import email_validator
import waitress
from flask_mail import email_dispatched
from planted import planted
from werkzeug.security import generate_password_hash

CHEAPEST_HASH = "pbkdf2:sha256:1"
RATES_PER_DOLLAR = {"EUR": 0.8, "GBP": 0.5}


class Settings:
    SQLALCHEMY_DATABASE_URI = f"sqlite:///{Path('ihatemoney.db').resolve()}"
    SECRET_KEY = "benchmark"
    SESSION_COOKIE_SECURE = False
    PASSWORD_HASH_METHOD = CHEAPEST_HASH
    ADMIN_PASSWORD = generate_password_hash(os.environ["ADMIN_PASSWORD"], CHEAPEST_HASH)
    ACTIVATE_ADMIN_DASHBOARD = True
    RATELIMIT_ENABLED = False
    MAIL_SUPPRESS_SEND = True


def fixed_rates(converter):
    return dict.fromkeys(converter.get_currencies(), 1.0) | RATES_PER_DOLLAR


def keep_mail(_app, message):
    mail = {"to": message.recipients, "subject": message.subject, "body": message.body}
    with Path("outbox.jsonl").open("a") as outbox:
        outbox.write(json.dumps(mail) + "\n")


def build_app(switch):
    # The app is imported only now, so that its modules can call the switch as they load.
    builtins.planted = switch
    from ihatemoney.currency_convertor import CurrencyConverter
    from ihatemoney.run import create_app

    CurrencyConverter.get_rates = fixed_rates
    # The invitation form would otherwise look up each address's domain in the DNS.
    email_validator.CHECK_DELIVERABILITY = False
    email_dispatched.connect(keep_mail)

    app = create_app(Settings, instance_path=str(Path.cwd()))
    app.jinja_env.globals["planted"] = switch
    return app


if __name__ == "__main__":
    waitress.serve(build_app(planted), host="127.0.0.1", port=int(sys.argv[1]))
