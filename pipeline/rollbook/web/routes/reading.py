"""The page on which reports are read. Its script has them written, so the server keeps none."""

from flask import Blueprint, Response, make_response, render_template

# A report carries its styles and pictures within it.
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; font-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)

routes = Blueprint("reading", __name__)


@routes.get("/read/<any(reports, theory):what>")
def page(what: str) -> Response:
    response = make_response(render_template("teacher/read.html", what=what))
    response.headers["Content-Security-Policy"] = _POLICY
    return response
