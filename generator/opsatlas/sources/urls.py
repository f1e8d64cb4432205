"""Git URLs: recognising them, and keeping their credentials out of pages and logs."""

import re
from urllib.parse import unquote

_URL = re.compile(r"(?:https?|ssh|git|file)://.+|\w[\w.-]*@\w[\w.-]*:.+", re.IGNORECASE)
_USER_INFO = re.compile(r"(?<=://)[^/]*@|(?<=://)[^/@]*:(?!\d+/)[^@]*@")
_WEB = re.compile(
    r"(?:(https?)://([\w.:-]+)/|(?:ssh://|git://)?(?:[\w.-]+@)?([\w.-]+)(?::\d+/|[:/]))"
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
