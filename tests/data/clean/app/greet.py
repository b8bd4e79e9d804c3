"""Greetings."""

GREETING = "hello"
