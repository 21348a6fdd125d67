"""The local server. It answers only its own page, on the loopback address, and opens no file for a request.

GET  /        the page
POST /act     does what the player asked, and answers with the board and the findings
POST /watch   the same, once anything has changed or a moment has passed
POST /text    the level, or the pack, as text
"""

from __future__ import annotations

import json
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

from ..._model.errors import InputError
from ..._view.play_page import play_page
from ..._view.terms import Terms
from . import wording
from .desk import Desk
from .level import message_of
from .source import Source

_LOOPBACK = "127.0.0.1"
_MOST_BYTES = 4096  # of a request
_WATCH_SECONDS, _BOUND_SECONDS, _FILE_SECONDS = 20, 0.2, 0.15
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PlayServer(ThreadingHTTPServer):
    def __init__(self, desk: Desk, source: Source, stamp: object, terms: Terms, port: int) -> None:
        """`stamp` is the source's from before it was loaded."""
        self.desk, self.terms, self._source, self._stamp = desk, terms, source, stamp
        self._board: tuple[int, dict[str, Any]] = -1, {}
        self._is_closed = threading.Event()
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot listen on port {port}: {getattr(error, 'strerror', error)}") from None
        self.hosts = [f"{name}:{self.server_address[1]}" for name in (_LOOPBACK, "localhost")]
        threading.Thread(target=self._watch_files, name="fewest-files", daemon=True).start()

    @property
    def address(self) -> str:
        return f"http://{self.hosts[0]}/"

    def server_bind(self) -> None:
        """Without asking the network for this machine's name."""
        TCPServer.server_bind(self)

    def server_close(self) -> None:
        self._is_closed.set()
        self.desk.close()
        super().server_close()

    def answer(self, path: str, asked: dict[str, Any]) -> dict[str, Any]:
        desk = self.desk
        with desk.changed:
            if path == "/text":
                is_pack = bool(asked.get("pack"))
                levels = desk.levels if is_pack else [desk.level]
                return {"text": "\n".join(wording.level_text(each, with_notes=is_pack) for each in levels)}
            if path == "/act":
                self._act(asked)
            else:
                self._wait_for_news(asked.get("version"))
            if self._board[0] != desk.board_version:
                self._board = desk.board_version, wording.board(desk)
            is_known = asked.get("boardVersion") == desk.board_version
            return wording.findings(desk, self.terms) | ({} if is_known else {"board": self._board[1]})

    def _wait_for_news(self, version: object) -> None:
        """During a search only for a moment, so that the page sees its lower bound rise."""
        desk = self.desk
        is_searching = desk.walk and desk.outlook(len(desk.walk) - 1) is None
        seconds = _BOUND_SECONDS if is_searching else _WATCH_SECONDS
        desk.changed.wait_for(lambda: desk.version != version or self._is_closed.is_set(), seconds)

    def _act(self, asked: dict[str, Any]) -> None:
        """A move is an index among those of the board that the page shows, so on any other it is ignored."""
        desk = self.desk
        match asked:
            case {"move": int(index)}:
                if asked.get("boardVersion") != desk.board_version:
                    return
                desk.move(index)
            case {"undo": int(count)} if count > 0:
                desk.undo(count)
            case {"level": int(number)}:
                desk.open(number)
            case {"painting": bool(is_painting)}:
                desk.is_painting = is_painting
                desk.open(desk.number)
            case {"paint": int(site), "symbol": str(symbol)}:
                desk.paint(site, symbol)
            case {"revert": True}:
                desk.set_draft(None)
            case _:
                raise InputError("that is nothing to do")
        desk.publish(has_new_board=True)

    def _watch_files(self) -> None:
        """A file is read once it has stayed the same for a moment, since editors save in several steps."""
        seen = self._stamp
        while not self._is_closed.wait(_FILE_SECONDS):
            before, seen = seen, self._source.stamp()
            if seen == before != self._stamp:
                self._stamp = seen
                self._reload()

    def _reload(self) -> None:
        loaded = mistake = None
        try:
            loaded = self._source.load()
        except Exception as error:  # a Python file may raise anything
            mistake = message_of(error)
        with self.desk.changed:
            if loaded is not None:
                self.desk.reload(loaded)
            self.desk.mistake = mistake
            self.desk.publish(has_new_board=loaded is not None)


class _Handler(BaseHTTPRequestHandler):
    server: PlayServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if not self._is_allowed(["/", "/favicon.ico"], needs_origin=False):
            return
        if self.path == "/":
            page = play_page(self.server.desk.rules.puzzle.name, self.server.terms)
            self._send(HTTPStatus.OK, "text/html", page)
        else:
            self._send(HTTPStatus.NO_CONTENT, "text/plain", "")

    def do_POST(self) -> None:
        if not self._is_allowed(["/act", "/watch", "/text"], needs_origin=True):
            return
        try:
            if not 0 <= (length := int(self.headers.get("Content-Length", ""))) <= _MOST_BYTES:
                raise InputError("the request is too long")
            if not isinstance(asked := json.loads(self.rfile.read(length)), dict):
                raise InputError("the request is no JSON object")
            answer = self.server.answer(self.path, asked)
        except (ValueError, RecursionError, InputError) as error:
            self._send(HTTPStatus.BAD_REQUEST, "text/plain", str(error))
        else:
            self._send(HTTPStatus.OK, "application/json", json.dumps(answer))

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, *_: Any) -> None:
        pass

    def _is_allowed(self, paths: list[str], *, needs_origin: bool) -> bool:
        """Another site can reach this address through a name of its own, or from its page, but says so."""
        host, origin = self.headers.get("Host"), self.headers.get("Origin")
        if host not in self.server.hosts or (origin != f"http://{host}" and (origin or needs_origin)):
            self._send(HTTPStatus.FORBIDDEN, "text/plain", "this server answers only its own page")
        elif self.path not in paths:
            self._send(HTTPStatus.NOT_FOUND, "text/plain", "there is no such page")
        else:
            return True
        return False

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode(errors="backslashreplace")
        self.send_response(status)
        headers = _HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (headers | ({} if status == HTTPStatus.OK else {"Connection": "close"})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
