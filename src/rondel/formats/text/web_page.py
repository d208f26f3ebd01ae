"""The text of a poem that is written in HTML."""

import re
from html import unescape
from html.parser import HTMLParser

_LAID_OUT = re.compile(r"</(?:p|div|html|body|pre|h[1-6]|blockquote|li)>|<br\s*/?>[^\S\n]*\S", re.IGNORECASE)
_STYLING = re.compile(r"</?(?:i|b|u|em|strong|span|font|small|cite|a)(?:\s+[\w-]+\s*=[^<>]{0,300})?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")
PARAGRAPHS = {"p", "blockquote", "pre", "hr", "ul", "ol", "table", "section", "article"}
UNSEEN = {"script", "style", "title"}
ASIDE = {"nav", "footer", "sup", "button"}
BARE = {"hidden", "async", "defer", "disabled", "open", "controls", "itemscope", "nowrap", "noshade", "checked"}


def without_styling(row: str) -> str:
    return _ENTITY.sub(lambda found: unescape(found[0]), _STYLING.sub("", row))


def as_shown(text: str) -> tuple[str, list[str]]:
    """HTML as a browser would lay it out, and apart from that its menus and notes. Any other text is left alone."""
    if not (text.lstrip().startswith("<") or "<br" in text.lower()) or not _LAID_OUT.search(text):
        return text, []
    page = _Page(keeps_breaks=not re.search(r"(?i)<br\b|</div>\s*<div", text))
    page.feed(text)
    page.close()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(row.strip() for row in page.rows)).strip("\n"), page.aside


class _Page(HTMLParser):
    """A page with no other way to end its lines `keeps_breaks` as they are typed."""

    def __init__(self, keeps_breaks: bool) -> None:
        super().__init__()
        self.rows, self._keeps_breaks, self._open = [""], keeps_breaks, list[str]()
        self.aside: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if attrs and all(value is None and name not in BARE for name, value in attrs):  # "a<b and b>c"
            self.handle_data(self.get_starttag_text() or "")
            return
        self._open += [tag] * (tag in UNSEEN | ASIDE or tag == "pre")
        if tag == "br":
            self.rows.append("")
        else:
            self._part(tag)
        self.rows[-1] += "# " * bool(re.fullmatch("h[1-6]", tag))

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open:
            del self._open[self._open.index(tag) :]
        if tag == "div" and not self.rows[-1].strip():  # it holds lines that have ended, so it is a stanza
            self.rows.append("")
        self._part(tag)

    def handle_data(self, data: str) -> None:
        if not UNSEEN.isdisjoint(self._open):
            return
        if not ASIDE.isdisjoint(self._open):
            self.aside += filter(None, [" ".join(data.split())])
        else:
            first, *rest = data.split("\n") if self._keeps_breaks or self._open else [re.sub(r"\s+", " ", data)]
            self.rows[-1:] = [self.rows[-1] + first, *rest]

    def _part(self, tag: str) -> None:
        if tag in PARAGRAPHS or re.fullmatch("h[1-6]", tag):
            self.rows += ["", ""]
        elif tag in ("div", "li", "tr") and self.rows[-1].strip():
            self.rows.append("")
