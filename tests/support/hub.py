"""A dataset Hub on loopback: the part of its HTTP protocol that the real client uses.

Parquet travels by Git LFS, as it does with the client's Xet transfer turned off.
"""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

from tests.support.server import on_loopback

WRITE_TOKEN, READ_TOKEN = "hf_write", "hf_read"
_REPO = r"(?P<name>[^/]+/[^/]+)"


def _oid(path, content):
    if path.endswith(".parquet"):
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


@dataclass
class Repo:
    private: bool = False
    commits: dict = field(default_factory=dict)
    head: str = ""

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, files):
        self.head = hashlib.sha1(repr((self.head, files)).encode()).hexdigest()
        self.commits[self.head] = files
        return self.head


class _RefusalError(Exception):
    """A status, the Hub's error code and its message."""


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        request = f"{self.command} {unquote(urlsplit(self.path).path)}"
        self.server.requests.append(request)
        try:
            for pattern, status in self.server.faults.items():
                if re.search(pattern, request):
                    if status is None:
                        return None
                    raise _RefusalError(status, "", "scripted failure")
            for pattern, action in _ROUTES.items():
                if match := re.fullmatch(pattern, request):
                    return action(self, **match.groupdict())
            raise _RefusalError(404, "", "no such route")
        except _RefusalError as refusal:
            status, code, message = refusal.args
            self._send(
                {"error": message}, status, {"X-Error-Code": code, "X-Error-Message": message}
            )

    do_GET = do_HEAD = do_POST = do_PUT = _serve

    def _send(self, body, status=200, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def log_message(self, *_):
        pass

    def _check_write(self):
        if self.token == READ_TOKEN:
            raise _RefusalError(403, "", "You don't have the rights to write here")
        if self.token != WRITE_TOKEN:
            raise _RefusalError(401, "", "Invalid credentials in Authorization header")

    def _find(self, name, revision):
        repo = self.server.repos.get(name)
        if repo is None or (repo.private and self.token not in (READ_TOKEN, WRITE_TOKEN)):
            raise _RefusalError(404, "RepoNotFound", "Repository not found")
        commit = repo.head if revision in (None, "main") else revision
        if commit not in repo.commits:
            raise _RefusalError(404, "RevisionNotFound", "Invalid rev id")
        return repo, commit

    def info(self, name, revision):
        repo, commit = self._find(name, revision)
        siblings = [{"rfilename": path} for path in repo.commits[commit]]
        self._send({"id": name, "sha": commit, "private": repo.private, "siblings": siblings})

    def download(self, name, revision, path):
        repo, commit = self._find(name, revision)
        content = repo.commits[commit].get(path)
        if content is None:
            raise _RefusalError(404, "EntryNotFound", "Entry not found")
        self._send(content, headers={"X-Repo-Commit": commit, "ETag": f'"{_oid(path, content)}"'})

    def create(self):
        self._check_write()
        asked = json.loads(self.body)
        assert asked["type"] == "dataset"
        name = f"{asked['organization']}/{asked['name']}"
        exists = name in self.server.repos
        if not exists:
            self.server.repos[name] = Repo(private=asked.get("visibility") == "private")
            self.server.repos[name].commit({".gitattributes": b"*.parquet filter=lfs\n"})
        self._send({"url": f"{self.server.url}/datasets/{name}"}, 409 if exists else 200)

    def validate_card(self):
        self._send({"errors": [], "warnings": []})

    def preupload(self, name):
        self._check_write()
        there = self.server.repos[name].files
        files = [
            {
                "path": path,
                "uploadMode": "lfs" if path.endswith(".parquet") else "regular",
                "shouldIgnore": False,
                "oid": _oid(path, there[path]) if path in there else None,
            }
            for path in (file["path"] for file in json.loads(self.body)["files"])
        ]
        self._send({"files": files})

    def lfs_batch(self, name):
        self._check_write()
        objects = json.loads(self.body)["objects"]
        for entry in objects:
            if entry["oid"] not in self.server.blobs:
                entry["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{entry['oid']}"}}
        self._send({"transfer": "basic", "objects": objects})

    def lfs_upload(self, oid):
        assert hashlib.sha256(self.body).hexdigest() == oid
        self.server.blobs[oid] = self.body
        self._send({})

    def commit(self, name):
        self._check_write()
        repo = self.server.repos[name]
        files = dict(repo.files)
        for line in map(json.loads, self.body.splitlines()):
            kind, value = line["key"], line["value"]
            if kind == "header" and value.get("parentCommit", repo.head) != repo.head:
                raise _RefusalError(412, "", "A commit has happened since")
            if kind == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                files[value["path"]] = self.server.blobs[value["oid"]]
            elif kind == "deletedFile":
                del files[value["path"]]
        commit = repo.commit(files)
        url = f"{self.server.url}/datasets/{name}/commit/{commit}"
        self._send({"commitOid": commit, "commitUrl": url})


_ROUTES = {
    rf"GET /api/datasets/{_REPO}(?:/revision/(?P<revision>.+))?": _Handler.info,
    rf"(?:GET|HEAD) /datasets/{_REPO}/resolve/(?P<revision>[^/]+)/(?P<path>.+)": _Handler.download,
    r"POST /api/repos/create": _Handler.create,
    r"POST /api/validate-yaml": _Handler.validate_card,
    rf"POST /api/datasets/{_REPO}/preupload/main": _Handler.preupload,
    rf"POST /datasets/{_REPO}\.git/info/lfs/objects/batch": _Handler.lfs_batch,
    r"PUT /lfs/(?P<oid>\w+)": _Handler.lfs_upload,
    rf"POST /api/datasets/{_REPO}/commit/main": _Handler.commit,
}


def hub_server():
    """The server has `url`, `repos` by name, the `requests` it saw, and `faults`.

    `faults` maps a pattern of "METHOD /path" to an HTTP status, or to None to hang up.
    """
    return on_loopback(_Handler, repos={}, blobs={}, requests=[], faults={})


def point_client_at(server, patch, folder):
    """Send the client of this process, and of those it starts, to `server` and a cache in `folder`.

    It reads its environment once, on import, so its constants are set too.
    """
    from huggingface_hub import constants

    paths = {"HF_HOME": folder, "HF_HUB_CACHE": folder / "hub", "HF_TOKEN_PATH": folder / "token"}
    for name, path in paths.items():
        patch.setenv(name, str(path))
        patch.setattr(constants, name, str(path))
    for name, value in {"HF_HUB_DISABLE_XET": True, "HF_HUB_OFFLINE": False}.items():
        patch.setenv(name, str(int(value)))
        patch.setattr(constants, name, value)
    patch.setenv("HF_ENDPOINT", server.url)
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
    patch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    patch.setattr(constants, "ENDPOINT", server.url)
    patch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
    patch.setenv("HF_TOKEN", WRITE_TOKEN)
