"""Gives every template the filter `planted`."""

from django import template
from planted import planted

register = template.Library()
register.filter("planted", planted)
