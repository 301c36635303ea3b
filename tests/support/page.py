"""Uses the review page as a browser without scripts would: by its links, fields and buttons."""

import re
from html.parser import HTMLParser
from urllib.parse import urlencode

from dbt_qgate.review import create_app

TOKEN = "the-token"
_FOR_A_TERMINAL = re.compile(r" --[a-z]|qgate (run|list|accept|reject|inspect|return|export|values|claim)")


class Visitor:
    def __init__(self, consumer, operator="reviewer"):
        self.client = create_app(consumer.project, operator=operator, token=TOKEN).test_client()

    def open(self, address, status=200, **options):
        if "token=" not in address:
            address += f"{'&' if '?' in address else '?'}token={TOKEN}"
        response = self.client.open(address, follow_redirects=True, **options)
        assert response.status_code == status, response.text
        page = Page(self, response.text)
        assert not _FOR_A_TERMINAL.search(page.text), page.text
        return page


class Page(HTMLParser):
    """A page stays as it was served, so an older one stands for another tab."""

    def __init__(self, visitor, source):
        super().__init__()
        self.visitor, self.source = visitor, source
        self.words, self.links, self.buttons, self.forms = [], [], [], []
        self._form = self._within = None
        self.feed(source)
        self.text = " ".join("".join(self.words).split())

    def handle_starttag(self, tag, pairs):
        element = dict(pairs, text="", within=self._form)
        if tag not in ("bdi", "b", "strong"):
            self.words.append(" ")
        if tag == "form":
            self._form = dict(element, fields=[])
            self.forms.append(self._form)
        elif tag in ("a", "button"):
            (self.links if tag == "a" else self.buttons).append(element)
            self._within = element
        elif tag == "textarea":
            self._form["fields"].append(element)
            self._within = element
        elif tag == "input" and ("checked" in element or element.get("type") not in ("checkbox", "radio")):
            self._form["fields"].append(element)

    def handle_endtag(self, tag):
        if tag in ("a", "button", "textarea"):
            self._within = None
        if tag == "form":
            self._form = None

    def handle_data(self, data):
        self.words.append(data)
        if self._within:
            self._within["text"] += data

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return self.text

    @property
    def listed(self):
        """The names of the rows of its table."""
        return [link["text"].strip() for link in self.links if "data-row" in link]

    def follow(self, text):
        link = next(link for link in self.links if link["text"].strip().startswith(text))
        return self.visitor.open(link["href"])

    def press(self, text, nth=0, cells=None, status=200, **typed):
        """Sends the button's form. `cells` edits a row, by column."""
        button = [each for each in self.buttons if each["text"].strip().startswith(text)][nth]
        (form,) = (
            [f for f in self.forms if f.get("id") == button["form"]]
            if "form" in button
            else [button["within"]]
        )
        sent = {button["name"]: [button["value"]]} if "name" in button else {}
        for field in form["fields"]:
            sent.setdefault(field["name"], []).append(field.get("value", field["text"].removeprefix("\n")))
        for column, value in (cells or {}).items():
            sent["text"][sent["column"].index(column)] = value
        sent |= typed
        address = button.get("formaction", form["action"])
        if form.get("method") == "post":
            return self.visitor.open(address, status, method="POST", data=sent)
        return self.visitor.open(f"{address.partition('?')[0]}?{urlencode(sent, doseq=True)}", status)
