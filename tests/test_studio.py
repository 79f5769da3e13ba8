"""The studio's server, and its page in a real browser."""

import http.client
import json
import os
import shutil
import subprocess
import sys
from threading import Thread
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

import corefsieve
from corefsieve.cli import main
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack, list_shipped_packs
from corefsieve.studio import api
from corefsieve.studio.server import Credentials, create_server
from corefsieve.studio.session import Session
from helpers import SHE, build_conllu, read_string, write_pack
from test_classifiers import RANKER, stories

TOKEN, LAUNCH_TOKEN = "0123abcd", "4567cdef"
OPTIONS = {"without": [], "singletons": False, "parser": None}
SIEVES = """\
# Keep this comment.
same:
  rules:
    form:
      when:
        form: anaphor.head.form == candidate.head.form  # And this one.
        short?: length(anaphor.head.form) < 4
"""
FILES = {
    "sieves": SIEVES,
    "mentions": 'extract: {names: {from: words, when: {name: word.upos == "PROPN"}}}',
    "learning": "thresholds: {tFar: {try: [1, 9]}}",
    "constraints": "far: {search: {sentences: 9}, when: {far: anaphor.sentence - candidate.sentence > tFar}}",
    "tuned__general": "# Set by hand.\nrelaxed: []  # None yet.\n",
}
GOLD = build_conllu(
    "Ada/PROPN/2/nsubj/_/Entity=(e1) met/VERB/0/root Petra/PROPN/2/obj/_/Entity=(e2)",
    "Petra/PROPN/2/nsubj/_/Entity=(e2) smiled/VERB/0/root",
    "Ada/PROPN/2/nsubj/_/Entity=(e1) left/VERB/0/root",
)
expect.set_options(timeout=30_000)


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path / "pack", None, **FILES)


@pytest.fixture
def start_server():
    servers = []

    def start_session(pack, documents=(), save_as=None):
        session = Session(str(pack), OPTIONS, save_as)
        session.open_documents(list(documents))
        servers.append(create_server(session, Credentials(TOKEN, LAUNCH_TOKEN)))
        Thread(target=servers[-1].run, daemon=True).start()
        return int(servers[-1].effective_port)

    yield start_session
    for server in servers:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(server.close)


def post_action(port, action, parameters=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    headers = {"Content-Type": "application/json", "Authorization": f"token {TOKEN}"} | {
        key.replace("_", "-"): value for key, value in headers.items()
    }
    connection.request("POST", f"/api/{action}", json.dumps(parameters or {}), headers)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response.status, json.loads(body) if body.startswith(b"{") else body


def get_file_reference(port, name):
    file_id = next(
        entry["id"] for entry in post_action(port, "state", {"document": 0})[1]["files"] if entry["id"].endswith(name)
    )
    return {"file": file_id, "version": post_action(port, "read", {"file": file_id})[1]["version"]}


def test_server_rejects_cross_origin_requests(start_server, pack):
    port = start_server(pack)
    save_request = get_file_reference(port, "sieves.yaml") | {"text": ""}
    for headers, status in (
        ({"Host": "elsewhere.example"}, 400),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": f"http://127.0.0.1:{port + 1}"}, 403),
        ({"Sec_Fetch_Site": "same-site"}, 403),
        ({"Content_Type": "text/plain"}, 400),
    ):
        assert post_action(port, "save", save_request, **headers)[0] == status
    assert (pack / "sieves.yaml").read_text() == SIEVES
    assert (
        post_action(port, "save", save_request, Origin=f"http://127.0.0.1:{port}", Sec_Fetch_Site="same-origin")[0]
        == 200
    )


def test_every_action_requires_token(start_server, pack):
    port = start_server(pack)
    save_request = get_file_reference(port, "sieves.yaml") | {"text": ""}
    for authorization in ("", "token ", f"token {TOKEN[:-1]}", "token é"):
        statuses = {post_action(port, name, save_request, Authorization=authorization)[0] for name in api.ACTIONS}
        assert statuses == {403}
    assert (pack / "sieves.yaml").read_text() == SIEVES


def test_launch_token_opens_page_once(start_server, pack):
    port = start_server(pack)
    with urlopen(f"http://127.0.0.1:{port}/?token={LAUNCH_TOKEN}") as response:
        assert response.url == f"http://127.0.0.1:{port}/?token={TOKEN}"
    for query in (f"?token={LAUNCH_TOKEN}", "?token=None", ""):
        with pytest.raises(HTTPError, match="403"):
            urlopen(f"http://127.0.0.1:{port}/{query}")


def test_busy_or_invalid_port_is_reported(start_server, pack, capsys):
    for port, expected_message in (
        (start_server(pack), "choose another"),
        (99999, "--port must be <= 65535, got 99999"),
    ):
        assert main(["studio", "--pack", str(pack), "--port", str(port), "--no-browser"]) == 2
        assert expected_message in capsys.readouterr().err


def test_server_writes_only_inside_pack(start_server, pack, tmp_path):
    outside = tmp_path / "outside.yaml"
    outside.write_text("")
    (pack / "repairs.yaml").symlink_to(outside)
    port = start_server(pack)
    for action, parameters in (
        ("save", get_file_reference(port, "repairs.yaml") | {"text": "x"}),
        ("save", {"file": str(outside), "version": "", "text": "x"}),
        ("read", {"file": str(outside)}),
        ("create", {"name": "../new.yaml"}),
        ("create", {"name": "lexicons/../../new.txt"}),
        ("explain", {"document": 3, "spans": [[0, 1]]}),
        ("settings", {"relaxed": 3}),
    ):
        status, body = post_action(port, action, parameters)
        assert status == 400 and body["error"]
    assert post_action(port, "create", {"name": "sieves.yaml"})[0] == 409
    assert outside.read_text() == "" and sorted(entry.name for entry in tmp_path.iterdir()) == ["outside.yaml", "pack"]


def test_save_preserves_line_endings_and_byte_order_mark(start_server, pack):
    (pack / "sieves.yaml").write_bytes(b"\xef\xbb\xbf" + SIEVES.replace("\n", "\r\n").encode())
    port = start_server(pack)
    assert post_action(port, "save", get_file_reference(port, "sieves.yaml") | {"text": SIEVES + "# é\n"})[0] == 200
    assert (pack / "sieves.yaml").read_bytes() == b"\xef\xbb\xbf" + f"{SIEVES}# é\n".replace("\n", "\r\n").encode()


def test_saving_shipped_pack_creates_user_pack(start_server, tmp_path):
    original = (list_shipped_packs()["ud"] / "sieves.yaml").read_text("utf-8")
    port = start_server("ud", save_as=tmp_path / "mine")
    assert not (tmp_path / "mine").exists()
    edited = original + "all:\n  rules: {all: {when: {near: 'distance(anaphor, candidate) < 9'}}}\n"
    assert post_action(port, "save", get_file_reference(port, "ud/sieves.yaml") | {"text": edited})[0] == 200
    assert (tmp_path / "mine/edited/ud/sieves.yaml").read_text("utf-8") == edited
    assert (list_shipped_packs()["ud"] / "sieves.yaml").read_text("utf-8") == original
    (story,) = read_string(build_conllu("Ada/PROPN/0/root", "Cy/PROPN/0/root"), "conllu")
    assert "all/all" in {
        mention.rule for _, mention in corefsieve.load(tmp_path / "mine")(story).iter_numbered_mentions()
    }


def test_settings_are_separate_with_and_without_classifiers(tmp_path):
    base = write_pack(tmp_path / "base", sieves=RANKER, tuned__general="thresholds: {learned: 0.4}")
    train_pack(Pack(str(base)), stories(range(30)))
    session = Session(str(write_pack(tmp_path / "own", "../base")), OPTIONS)
    session.open_documents(stories([100, 101]))
    assert api.get_state(session, 0)["classifiers"] is False and session.run.score < 90
    api.apply_overrides(session, {"pronouns/agreeing/gender": True}, {})
    api.save_settings(session)
    user_pack = Pack(str(tmp_path / "own"))
    assert (
        user_pack.tuned_settings_without_classifiers["general"].relaxed == {"pronouns/agreeing/gender"}
        and not session.diagnostics
    )
    assert (
        not user_pack.tuned_settings["general"].relaxed
        and ("learned", 0.4) in user_pack.tuned_settings["general"].thresholds
    )
    api.set_classifiers_enabled(session, True)
    assert session.run.score == pytest.approx(100) and api.get_state(session, 0)["diff"]["gained"]["links"] == 0


def test_editing_copy_of_replaced_sieve_reenables_it(tmp_path):
    train_pack(Pack(str(write_pack(tmp_path / "base", sieves=RANKER))), stories(range(30)))
    session = Session(str(write_pack(tmp_path / "own", "../base")), OPTIONS)
    file = next(entry for entry in session.files.list_files() if entry.id.endswith("/ud/sieves.yaml"))
    text, version = session.files.read_file(file)

    def save_and_list_rules(edited, version):
        version = session.files.save_file(file, edited, version)
        resolved = corefsieve.load(tmp_path / "own")(stories([100])[0])
        return {mention.rule for _, mention in resolved.iter_numbered_mentions()} - {None}, version

    rules, version = save_and_list_rules(text + "# Only a comment.\n", version)
    assert rules == {"learned/ranker"}
    assert save_and_list_rules(text.replace("\npronouns:\n", "\npronouns:\n  despite: []\n"), version)[0] == {
        "pronouns/agreeing"
    }


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not executable:
        (pytest.fail if os.environ.get("COREFSIEVE_NEEDS_BROWSER") else pytest.skip)("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser):
    """Open the studio on a port. The test fails on any page error or non-loopback request."""
    page, failures = browser.new_page(viewport={"width": 1400, "height": 850}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: failures.append(error))
    page.on(
        "request",
        lambda request: request.url.startswith(("http://127.0.0.1:", "data:")) or failures.append(request.url),
    )

    def open_url(port, token=TOKEN):
        page.goto(f"http://127.0.0.1:{port}/?token={token}")
        expect(page.locator("#file option").first).to_be_attached()
        expect(page.locator("#busy")).to_be_hidden()
        return page

    yield open_url
    page.close()
    assert failures == []


def replace_editor_text(page, old, new):
    page.evaluate("old => { const editor = ace.edit('editor'); editor.find(old); editor.focus(); }", old)
    page.keyboard.insert_text(new)


def test_page_explains_error_and_applies_rule_edit(start_server, open_page, pack):
    page = open_page(start_server(pack, read_string(GOLD, "conllu")))
    expect(page.locator("#score .figure")).to_have_text("66.67")
    missed = page.get_by_role("button", name="Petra, entity 2, gold, missed")
    missed.nth(1).click()
    missed.nth(0).click()
    expect(page.locator("#reason")).to_contain_text("relaxing same/form/short would make the link")
    expect(page.locator("#why .values").first).to_contain_text("length(anaphor.head.form) = 5")

    page.get_by_role("button", name="short?").click()
    expect(page.locator(".ace_gutter-active-line")).to_contain_text("7")
    replace_editor_text(page, "length(anaphor.head.form) < 4", "lenght(anaphor.head.form) < 9")
    expect(page.locator("#problems")).to_contain_text("sieves.yaml:7 unknown predicate or function 'lenght'")
    expect(page.locator(".marked-error")).to_be_visible()
    assert (pack / "sieves.yaml").read_text() == SIEVES
    page.keyboard.press("Control+s")
    expect(page.locator("#score")).to_contain_text("The saved rules have errors")

    replace_editor_text(page, "lenght", "length")
    page.keyboard.press("Control+s")
    expect(page.locator("#score")).to_contain_text("CoNLL 100.00 ▲ +33.33")
    expect(page.locator("#reason")).to_contain_text("✓ Linked.")
    assert (pack / "sieves.yaml").read_text() == SIEVES.replace("< 4", "< 9")
    page.get_by_role("tab", name="Changes (1)").click()
    expect(page.locator("#changes")).to_contain_text("1 link gained: 1 right, 0 wrong")
    page.get_by_role("button", name="Make this the baseline").click()
    expect(page.locator("#changes")).to_contain_text("No link differs")


def test_flags_and_thresholds_work_by_keyboard(start_server, open_page, pack):
    page = open_page(start_server(pack, read_string(GOLD, "conllu")))
    page.locator("#text").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#reason")).to_contain_text("same/form links “Ada” to “Ada”")
    expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#errors")).to_contain_text("missed link: from PROPN to PROPN with the same head")
    for key in ("ArrowRight", "Tab", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#score .figure")).to_have_text("100.00")
    for key in ("Shift+Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#score .figure")).to_have_text("66.67")
    page.get_by_role("button", name="Save settings").press("Enter")
    expect(page.get_by_role("button", name="Save settings")).to_be_disabled()
    saved = (pack / "tuned/general.yaml").read_text()
    assert saved.startswith("# Set by hand.\nrelaxed:") and "# None yet." in saved
    settings = Pack(str(pack)).get_settings("general")
    assert (settings.relaxed, settings.thresholds) == ({"same/form/short"}, {("tFar", 1)})


def test_external_change_is_reloaded_and_not_overwritten(start_server, open_page, pack):
    page, file = open_page(start_server(pack, read_string(GOLD, "conllu"))), pack / "sieves.yaml"
    file.write_text(SIEVES.replace("< 4", "< 88"))
    expect(page.locator("#score .figure")).to_have_text("100.00")
    expect(page.locator("#editor")).to_contain_text("< 88")
    replace_editor_text(page, "88", "mine")
    file.write_text(SIEVES + "# Theirs.\n")
    page.keyboard.press("Control+s")
    expect(page.locator("#conflict")).to_be_visible()
    assert file.read_text() == SIEVES + "# Theirs.\n"
    page.locator("#conflict button").click()
    expect(page.locator("#editor")).to_contain_text("# Theirs.")
    page.evaluate("ace.edit('editor').undo()")
    expect(page.locator("#editor")).to_contain_text("< mine")


def test_uploaded_text_is_escaped_and_keeps_direction(start_server, open_page, pack):
    page, markup = open_page(start_server(pack)), "<img|src=x|onerror=alert(1)>"
    corpus = build_conllu(
        f"# newdoc id = {markup}",
        "زيد/PROPN/0/root رأى/VERB/1/dep زيد/PROPN/1/dep",
        "# newpar",
        "王/PROPN/0/root/_/SpaceAfter=No 看见/VERB/1/dep/_/SpaceAfter=No 王/PROPN/1/dep",
        "# newpar",
        f"{markup}/PROPN/0/root",
    )
    page.set_input_files("#files", {"name": "mixed.conllu", "mimeType": "text/plain", "buffer": corpus.encode()})
    expect(page.locator("#text p")).to_have_text(["زيد رأى زيد", "王看见王", markup])
    x_positions = [page.locator(".mention").nth(index).bounding_box()["x"] for index in range(4)]
    assert x_positions[0] > x_positions[1] and x_positions[2] < x_positions[3]
    page.locator("#text").get_by_text(markup).click()
    expect(page.locator("#reason")).to_contain_text(markup)
    assert page.locator("img").count() == 0
    page.set_input_files("#files", {"name": "old.txt", "mimeType": "text/plain", "buffer": "é".encode("latin-1")})
    expect(page.locator("#alert")).to_contain_text("old.txt: this is not UTF-8")


def test_long_text_renders_only_visible_blocks(start_server, open_page, pack):
    sentence = f"Ada/PROPN/2/nsubj said/VERB/0/root she/PRON/2/obj/{SHE} left/VERB/2/ccomp"
    page = open_page(start_server(pack, read_string(build_conllu(*[sentence] * 5000, "End/PROPN/0/root"), "conllu")))
    page.locator("#text").press("End")
    expect(page.locator("[data-word='20000']")).to_be_attached()
    assert page.locator("[data-word]").count() < 4000


def test_studio_command_resolves_pasted_text(open_page, tmp_path):
    command = [sys.executable, "-m", "corefsieve", "studio", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            page = open_page(urlsplit(address).port, address.partition("?token=")[2])
            page.get_by_role("button", name="Paste text").click()
            page.get_by_label("Text to resolve").fill("😀 Mara lost her keys.")
            page.get_by_role("button", name="Resolve").click()
            page.get_by_role("button", name="her, entity 1").click(timeout=120_000)
            expect(page.locator("#reason")).to_contain_text("pronouns/agreeing links “her” to “Mara”")
        finally:
            process.terminate()
    assert list(tmp_path.iterdir()) == []
