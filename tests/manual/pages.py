"""The manual's pages, taken apart into blocks, inline code, links and anchors."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@dataclass
class Block:
    line: int
    kind: str
    title: str | None
    code: str


class Page:
    def __init__(self, text):
        self.text = text
        self._tokens = MarkdownIt("commonmark").enable("table").parse(text)
        self._inline = [child for token in self._tokens for child in token.children or ()]

    @classmethod
    def read(cls, path):
        return cls(path.read_text("utf-8"))

    def blocks(self):
        for token in self._tokens:
            if token.type in ("fence", "code_block"):
                title = re.search(r'title="(.+?)"', token.info)
                kind = token.info.partition(" ")[0]
                yield Block(token.map[0] + 1, kind, title and title[1], token.content)

    def spans(self):
        """Return the inline code, and any option that the prose names without backticks."""
        code = [token.content for token in self._inline if token.type == "code_inline"]
        prose = " ".join(token.content for token in self._inline if token.type == "text")
        return code + re.findall(r"(?<!\S)--[a-z][a-z-]+", prose)

    def links(self):
        found = [token.attrs.get("href") or token.attrs.get("src") for token in self._inline]
        return [*filter(None, found), *re.findall(r'<(?:img src|a href)="(.+?)"', self.text)]

    def anchors(self):
        """Name the headings as GitHub does."""
        for opening, heading in zip(self._tokens, self._tokens[1:], strict=False):
            if opening.type == "heading_open":
                words = "".join(child.content for child in heading.children)
                yield re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
