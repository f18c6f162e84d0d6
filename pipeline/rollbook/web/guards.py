"""Checks on every request, and on the teacher's."""

import hmac
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from flask import Response, abort, g, request

from rollbook.lesson import access
from rollbook.lesson.refusals import NotSignedInError
from rollbook.web.addresses import Addresses, host_name
from rollbook.web.services import services

TEACHER_COOKIE = "rollbook_teacher"
_READING = ("GET", "HEAD", "OPTIONS")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def check_source(environ: WSGIEnvironment, addresses: Addresses) -> None:
    """Refuse a request that another site has steered here. Scripts send no Origin, and need none."""
    host, origin = environ.get("HTTP_HOST", ""), environ.get("HTTP_ORIGIN")
    if not addresses.answers_to(host):
        abort(400, "Rollbook does not answer to this address. Use the one on the teacher's screen.")
    if origin and environ["REQUEST_METHOD"] not in _READING and origin not in (f"http://{host}", addresses.public_url):
        abort(403, "That request came from another site, so it was refused.")


def add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def student_token() -> str:
    return token_in(request.environ)


def token_in(environ: WSGIEnvironment) -> str:
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise NotSignedInError("Join first, then send the token as Authorization: Bearer TOKEN.")
    return str(token.strip())


def require_teacher() -> None:
    key = request.cookies.get(TEACHER_COOKIE, "")
    check_teacher_key(key)
    g.csrf = hmac.new(key.encode(), b"csrf", "sha256").hexdigest()
    sent = request.headers.get("X-CSRF-Token", "")
    if request.method not in _READING and not hmac.compare_digest(sent.encode(), g.csrf.encode()):
        abort(403, "This page is out of date. Reload it, and try again.")


def check_teacher_key(key: str) -> None:
    if not key or not access.is_teacher(services().context, key):
        raise NotSignedInError(
            "This page is for the teacher. Start Rollbook again to sign in, or open the teacher's link."
        )


def remember_teacher(response: Response, key: str) -> Response:
    """The cookie lasts until the browser closes, since school computers are shared."""
    response.set_cookie(TEACHER_COOKIE, key, path="/teacher", secure=is_https(), httponly=True, samesite="Lax")
    return response


def is_https() -> bool:
    public = urlsplit(services().addresses.public_url or "")
    return public.scheme == "https" and host_name(request.host) == public.hostname
