"""The table of review bots. A new one takes a file with a `BOT`, and its name here."""

from revsynth.converters.bots import (
    bugbot,
    claude,
    coderabbit,
    codex,
    copilot,
    gemini,
    greptile,
    qodo,
    seer,
    sourcery,
    unknown,
)
from revsynth.converters.bots.remarks import Bot
from revsynth.system.values import Json, as_text

BOTS: tuple[Bot, ...] = (
    bugbot.BOT,
    claude.BOT,
    coderabbit.BOT,
    codex.BOT,
    copilot.BOT,
    gemini.BOT,
    greptile.BOT,
    qodo.BOT,
    seer.BOT,
    sourcery.BOT,
)

_BY_LOGIN = {login: bot for bot in BOTS for login in bot.logins}


def bot_of(user: Json) -> Bot | None:
    """None for a person. Only the account decides, since anyone can copy a bot's layout."""
    login = as_text(user.get("login")) or ""
    if known := _BY_LOGIN.get(login):
        return known
    if user.get("type") != "Bot" and not login.endswith("[bot]"):
        return None
    login = login.removesuffix("[bot]") + "[bot]"
    return _BY_LOGIN.get(login) or unknown.bot_named(login)
