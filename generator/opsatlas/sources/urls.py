"""Git URLs: recognising them, and keeping their credentials out of pages and logs."""

import re
from urllib.parse import unquote

# A URL with one of git's schemes, or ssh's short form, `user@host:path`.
_URL = re.compile(r"(?:https?|ssh|git|file)://.+|\w[\w.-]*@\w[\w.-]*:.+", re.IGNORECASE)
# What stands between "://" and "@". The second form is a password that holds a slash, and is told
# from a host and port by its colon being followed by more than digits.
_USER_INFO = re.compile(r"(?<=://)[^/]*@|(?<=://)[^/@]*:(?!\d+/)[^@]*@")
_WEB = re.compile(
    r"""
    (https?)://([\w.:-]+)/    # A web address keeps its scheme, host and port.
    | (?:ssh://|git://)?      # Of any other, after the scheme
      (?:[\w.-]+@)?           # and the user,
      ([\w.-]+)               # only the host is kept,
      (?::\d+/|[:/])          # without its port.
    """,
    re.VERBOSE,
)


def is_url(text: str) -> bool:
    return bool(_URL.fullmatch(text))


def public(url: str) -> str:
    """The URL without user, password or query."""
    return _USER_INFO.sub("", url).partition("?")[0] if "://" in url else url


def scrub(message: str, url: str) -> str:
    """A message from git without any of the URL's secrets."""
    user_info = _USER_INFO.search(url)
    secrets = re.split("[:/]", user_info[0].removesuffix("@")) if user_info else []
    secrets.append(url.partition("?")[2])
    message = message.replace(url, public(url))
    for secret in sorted({*secrets, *map(unquote, secrets)} - {"", "git"}, key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
    return message


def web_address(url: str) -> str | None:
    """The repository's web page, or None for a local or unusual remote."""
    url = public(url)
    match = _WEB.match(url) if is_url(url) and not url.lower().startswith("file:") else None
    if not match or not re.fullmatch(r"[\w./~%+-]+", path := url[match.end() :]):
        return None
    host = match[2] or match[3]
    return f"{match[1] or 'https'}://{host}/{path.strip('/').removesuffix('.git')}"
