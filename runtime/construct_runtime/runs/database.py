"""Where runs are kept: DBOS's tables, in a file of the project or in the team's Postgres."""

import hashlib
import os
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import psycopg
import sqlalchemy
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

from construct_compiler.project import Project
from construct_runtime.runs.errors import refusal
from construct_runtime.runs.presence import AdvisoryLocks, FileLocks, Presence

URL_VARIABLE = "CONSTRUCT_DATABASE_URL"
APPLICATION = "construct"


class Database:
    def __init__(self, project: Project, needs_postgres: bool) -> None:
        given = os.environ.get(URL_VARIABLE, "").strip()
        if needs_postgres and not given:
            message = f"this project keeps its runs in Postgres, and {URL_VARIABLE} is not set"
            raise refusal("database-unreachable", message, "set it to the team's postgresql:// address")
        self.shared = bool(given)
        folder = project.state / "runs"
        self._address = (
            _postgres(given) if given else sqlalchemy.URL.create("sqlite", database=f"{folder}/runs.sqlite")
        )
        self.url = self._address.render_as_string(hide_password=False)
        # Whoever opens the file is in the checkout that it belongs to, even after that has moved.
        place = os.fsencode(f"{socket.gethostname()} {project.root}")
        self.clone = hashlib.sha256(place).hexdigest()[:16] if given else "local"
        with self.reaching():
            self.presence: Presence = AdvisoryLocks(self.url) if given else FileLocks(folder)
            if not given:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                # Readers then never hold up a step.
                with self.presence.hold("setup"), closing(sqlite3.connect(folder / "runs.sqlite")) as file:
                    file.execute("PRAGMA journal_mode = WAL")
            DBOS.migrate(self.url)
            self.client = DBOSClient(
                system_database_url=self.url,
                serializer=DBOSPortableJSONSerializer(),
                application_name=APPLICATION,
                retry_connection_errors=False,
            )

    @contextmanager
    def reaching(self) -> Iterator[None]:
        """Turns the drivers' errors into one that names the database and no password."""
        try:
            yield
        except (sqlalchemy.exc.DBAPIError, psycopg.Error, sqlite3.Error) as error:
            address = self._address
            cause = " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split())
            cause = cause.replace(address.password, "***") if address.password else cause
            if self.shared:
                place = (
                    f"`{address.database}` at {address.host or address.query.get('host', 'the local socket')}"
                )
                advice = f"check {URL_VARIABLE}, and that the server is running"
            else:
                place, advice = (
                    "in .construct/state/runs",
                    "check the disk; moving that folder away starts afresh",
                )
            raise refusal(
                "database-unreachable", f"the database {place} cannot be used: {cause}", advice
            ) from None

    def close(self) -> None:
        self.client.destroy()
        self.presence.close()


def _postgres(given: str) -> sqlalchemy.URL:
    try:
        address = sqlalchemy.make_url(given)
    except (sqlalchemy.exc.ArgumentError, ValueError):
        address = None
    # An unescaped `@` in a password would put the rest of it in the host's name, and so in messages.
    if (
        not address
        or address.get_backend_name() not in ("postgres", "postgresql")
        or "@" in (address.host or "")
    ):
        advice = "write it as postgresql://USER:PASSWORD@HOST/DATABASE, with the password percent-encoded"
        raise refusal("bad-database-url", f"{URL_VARIABLE} is not the address of a Postgres database", advice)
    return address.set(drivername="postgresql")
