import pytest
from fastapi.testclient import TestClient

from caifeng.errors import UsageError
from caifeng.web import guard
from caifeng.web.app import create_app
from caifeng.web.server import serve

TOKEN = "a-token-that-is-long-enough"
KEYWORD = {"kind": "keyword", "name": "台风"}


@pytest.mark.parametrize("host", ["localhost:8750", "127.0.0.1", "[::1]:80"])
def test_its_own_names_are_answered(client, host):
    assert client.get("/api/status", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["example.com", "127.0.0.1.example.com", "localhost@example.com", "10.0.0.1", ""])
def test_a_foreign_host_is_refused(client, host):
    assert client.get("/api/status", headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 204),
        ({"Origin": "http://127.0.0.1"}, 204),
        ({"Sec-Fetch-Site": "same-origin"}, 204),
        ({"Origin": "http://127.0.0.1:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_another_site_cannot_write(client, headers, status):
    assert client.post("/api/watched", json=KEYWORD, headers=headers).status_code == status
    assert client.get("/api/watched").json()["total"] == (status == 204)


@pytest.mark.parametrize("path", ["/", "/nowhere", "/api/status", "/static/app.css"])
def test_every_answer_has_the_strict_policy(client, path):
    headers = client.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_listening_elsewhere_needs_a_good_token(workspace):
    with pytest.raises(UsageError, match="needs a token"):
        serve(workspace, host="0.0.0.0")
    with pytest.raises(UsageError, match="16 or more"):
        serve(workspace, token="short")
    assert not workspace.path.exists()


def test_a_token_opens_the_api_and_a_browser(workspace):
    client = TestClient(create_app(workspace.path, TOKEN), "http://office-pc")
    assert client.get("/api/status").status_code == 401
    assert client.get("/?token=错").status_code == 401
    assert client.get("/api/status", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    entered = client.get(f"/?token={TOKEN}")
    assert (entered.status_code, entered.url) == (200, "http://office-pc/")
    assert client.post("/api/watched", json=KEYWORD, headers={"Origin": "http://example.com"}).status_code == 403


def test_uploads_are_capped_whether_or_not_they_state_their_length(client, monkeypatch, workspace):
    monkeypatch.setattr(guard, "LARGEST_UPLOAD", 1000)
    request = client.build_request("POST", "/api/uploads", files={"files": ("a.csv", b"x" * 2000)})
    assert client.send(request).status_code == 413
    headers = {"Content-Type": request.headers["content-type"]}
    assert client.post("/api/uploads", content=iter([request.read()]), headers=headers).status_code == 413
    assert not (workspace.path / "uploads").exists()


@pytest.mark.parametrize(
    "name", ["../../outside.csv", "..\\outside.csv", "/tmp/outside.csv", "..", "长" * 300 + ".csv"]
)
def test_an_upload_stays_in_its_folder(client, workspace, name):
    upload = client.post("/api/uploads", files={"files": (name, "评论\n很好\n".encode())}).json()
    assert [file.parent.name for file in (workspace.path / "uploads").rglob("*") if file.is_file()] == [upload["id"]]
    assert upload["kind"] == "review"


def test_no_request_names_a_file(client, no_jobs, tmp_path):
    (file := tmp_path / "private.csv").write_text("评论\n很好\n", encoding="utf-8")
    for name in (str(file), "../../private.csv", ".."):
        assert client.post("/api/jobs", json={"do": "import", "upload": name}).status_code == 404
    assert client.post("/api/jobs", json={"do": "crawl", "urls": [file.as_uri()]}).status_code == 400
    assert client.get("/static/%2e%2e/html.py").status_code == 404
    for url in (f"json://127.0.0.1/?template={file}", f"json://127.0.0.1/?to=a;%74emplate={file}", "json://${HOME}"):
        assert client.post("/api/watched", json={"kind": "recipient", "name": "me", "url": url}).status_code == 400
    assert client.get("/api/jobs").json()["items"] == client.get("/api/watched").json()["items"] == []


@pytest.mark.parametrize(("path", "lands"), [("/films?tag=a&", "/films?tag=a"), ("//example.com?", "/example.com")])
def test_a_link_with_the_token_leads_to_its_own_page(workspace, path, lands):
    token = "a" * 16
    with TestClient(create_app(workspace.path, token), follow_redirects=False) as guest:
        assert guest.get("/api/status", headers={"Authorization": f"bearer {token}"}).status_code == 200
        assert guest.get(f"http://testserver{path}token={token}").headers["location"] == lands
