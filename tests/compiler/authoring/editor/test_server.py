import asyncio
import json
import re

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from construct_evaluator.model.effects import SUBJECTS
from tests.support.policy import POLICY_FILE
from tests.support.repo import CHECKOUT, CONSTRUCT

POLICY = """let vendored = ["vendor/**"]

gate g {
  on write vendored
  unless name == "🙂" or action == "mode"
  deny "No."
  test deny write "vendor/a"
}
"""


class Editor(LanguageClient):
    def __init__(self, file):
        super().__init__("tests", "1")
        self.document = types.TextDocumentIdentifier(file.as_uri())
        self.published = published = asyncio.Queue()
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))

    async def diagnostics(self):
        while (params := await self.published.get()).uri != self.document.uri:
            pass
        return list(params.diagnostics)

    async def open(self, text):
        self.text = text
        self.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(self.document.uri, "cx", 1, text))
        )
        return await self.diagnostics()

    async def type(self, text):
        self.text = text
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(2, self.document.uri), [change]
            )
        )
        return await self.diagnostics()

    def after(self, marker):
        lines = self.text[: self.text.rindex(marker) + len(marker)].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return {"text_document": self.document, "position": position}

    async def offered(self, text):
        await self.type(POLICY + text)
        return {
            item.label
            for item in await self.text_document_completion_async(types.CompletionParams(**self.after(text)))
        }


def in_editor(repo, path, session):
    async def run():
        editor = Editor(repo.write(path, ""))
        await editor.start_io(str(CONSTRUCT), "lsp")
        await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        try:
            await asyncio.wait_for(session(editor), 120)
        finally:
            await editor.shutdown_async(None)
            editor.exit(None)
            await editor.stop()

    repo.write("construct.config.json", "{}")
    asyncio.run(run())


def test_diagnostics_follow_the_typing(repo):
    async def session(editor):
        assert await editor.open(POLICY) == []
        [error] = await editor.type(POLICY.replace("or action", "or actoin"))
        assert (error.code, error.range.start) == ("unknown-fact", editor.after('" or ')["position"])
        assert "did you mean `action`" in error.message
        assert await editor.type(POLICY.replace("test deny", "test pass")) == []
        editor.text_document_did_save(types.DidSaveTextDocumentParams(editor.document))
        assert [one.code for one in await editor.diagnostics()] == ["test-failed"]

    in_editor(repo, POLICY_FILE, session)


def test_completion_hover_definition_and_formatting(repo):
    async def session(editor):
        await editor.open(POLICY)
        hover = await editor.text_document_hover_async(types.HoverParams(**editor.after("or act")))
        assert "create | change | delete" in hover.contents.value
        place = await editor.text_document_definition_async(
            types.DefinitionParams(**editor.after("write vend"))
        )
        assert (place.uri, place.range.start) == (editor.document.uri, types.Position(0, 4))

        in_condition = await editor.offered("gate h {\n  on push\n  when ")
        assert {"forced", "changed", "vendored", "sources"} <= in_condition
        assert "path" not in in_condition
        text = "gate h {\n  on run\n  when "
        await editor.type(POLICY + text)
        items = await editor.text_document_completion_async(types.CompletionParams(**editor.after(text)))
        ranked = [item.label for item in sorted(items, key=lambda item: item.sort_text)]
        assert ranked.index("program") < ranked.index("multiplies")
        assert await editor.offered("gate h {\n  on wr") == set(SUBJECTS)
        assert "cx-qa" in await editor.offered("fence f for cx-")
        assert "unless" in await editor.offered("gate h {\n  ")
        assert "config-protection" in await editor.offered("disable conf")
        assert "discipline" in await editor.offered("profile p {\n  use ")

        await editor.type(POLICY + "fence f for cx-qa { allow write none }")
        place = await editor.text_document_definition_async(types.DefinitionParams(**editor.after("cx-q")))
        assert place.uri.endswith("specialists/cx-qa.md")
        options = types.FormattingOptions(2, True)
        [edit] = await editor.text_document_formatting_async(
            types.DocumentFormattingParams(editor.document, options)
        )
        assert edit.new_text == POLICY + "\nfence f for cx-qa {\n  allow write none\n}\n"

    in_editor(repo, POLICY_FILE, session)


def test_triggers_adjustments_and_templates(repo):
    async def session(editor):
        trigger = 'trigger t {\n  on write "**/*.py"\n  when tracked\n  run "ruff", "{file}"\n}\n'
        [found] = await editor.open(POLICY + trigger)
        assert "{path}" in found.message
        hover = await editor.text_document_hover_async(types.HoverParams(**editor.after("when track")))
        assert "last commit" in hover.contents.value
        assert {"run", "tell", "timeout"} <= await editor.offered("trigger t {\n  ")
        assert {"removed", "changed-keys", "asked"} <= await editor.offered(
            "trigger t {\n  on write\n  when "
        )
        assert await editor.offered("trigger t {\n  test ") == {"fires", "pass"}
        assert {"all", "discipline", "config-protection"} <= await editor.offered("adjust ")
        assert await editor.offered("adjust g to ") == {"deny", "ask", "warn", "observe"}
        [found] = await editor.type(POLICY + 'gate h { on write deny f"{nmae} is out." test deny write "a" }')
        assert "`name`" in found.message

    in_editor(repo, POLICY_FILE, session)


def test_a_corpus_file_is_linted_before_it_is_saved(repo):
    async def session(editor):
        agent = "---\nname: a\ndescription: Reads things.\ntools: Read, Grep\n---\nRead.\n"
        assert await editor.open(agent) == []
        assert [one.code for one in await editor.type(agent.replace("tools:", "tool:"))] == ["wrong-key"]

    in_editor(repo, ".claude/agents/a.md", session)


def test_the_textmate_grammar_knows_every_keyword_and_effect():
    grammar = json.loads((CHECKOUT / "editors/vscode/syntaxes/cx.tmLanguage.json").read_text())
    rules = (CHECKOUT / "compiler/construct_compiler/source/language/syntax/grammar.lark").read_text()
    declared = {"let", "gate", "fence", "contract", "disable", "adjust", "trigger", "scenario", "final"}
    for word in {*re.findall(r'"([a-z]+)"', rules), *SUBJECTS}:
        line = f"{word} x" if word in declared else f"  {word} "
        assert any(re.search(rule["match"], line) for rule in grammar["patterns"] if "match" in rule), word
