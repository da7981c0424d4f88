import os

from django.contrib.auth.models import User
from home.models import ArticlePage, Category, HomePage
from wagtail.models import Site

manager = User.objects.create_superuser(
    os.environ["ADMIN_NAME"], os.environ["ADMIN_EMAIL"], os.environ["ADMIN_PASSWORD"]
)
Site.objects.update(hostname="127.0.0.1", port=int(os.environ["PORT"]))

home = HomePage.objects.get()
for title, summary, category in [
    ("Harbour reopens", "Ferries run again from Monday.", "Transport"),
    ("Library extends its hours", "The reading room stays open until nine.", "Culture"),
    ("Market moves indoors", "Stalls spend the winter in the old depot.", "Business"),
]:
    article = ArticlePage(title=title, summary=summary, category=Category.objects.create(name=category), owner=manager)
    home.add_child(instance=article)
    article.save_revision(user=manager).publish(user=manager)
