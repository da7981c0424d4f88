"""pretalx's own settings, made fast and quiet, with the switch of the planted bugs."""

import builtins

from planted import planted
from pretalx import settings as base

builtins.planted = planted
globals().update({name: value for name, value in vars(base).items() if name.isupper()})

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CSRF_COOKIE_SECURE = False
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = base.DATA_DIR / "mail"
WHITENOISE_MAX_AGE = 3600

base.STORAGES["staticfiles"]["BACKEND"] = "django.contrib.staticfiles.storage.StaticFilesStorage"
base.TEMPLATES[0]["OPTIONS"]["builtins"] = ["bench_filters"]
base.DATABASES["default"]["OPTIONS"] = {
    "init_command": "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY;",
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
}
