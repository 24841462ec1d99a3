"""The XML form, its schema, and users' stylesheets."""

import socket
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from docglean import publish
from docglean.errors import TemplateError
from docglean.record import Failure, Record, Rows
from tests.builders.records import process, published, record, value

SCHEMA = etree.XMLSchema(file=str(Path(publish.__file__).with_name("records.xsd")))


def stylesheet(path, body, top=""):
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"'
        f' xmlns:exsl="http://exslt.org/common" extension-element-prefixes="exsl">{top}<xsl:output method="text"/>'
        f'<xsl:template match="/">{body}</xsl:template></xsl:stylesheet>',
        encoding="utf-8",
    )
    return path


def test_structure_is_kept_and_valid():
    failed = Record(path="b", status="failed", error=Failure("empty", "no text"), warnings=["w"])
    root = etree.fromstring(published("xml", process(empty=None, dc={"title": ["T"]}), failed))
    SCHEMA.assertValid(root)
    assert root.xpath("//field[@name='inputs']/list/item/text()") == ["Letters", "Parcels"]
    assert root.xpath("//row/cell[@column='Action']/text()") == ["Sort the post", "File it"]
    assert root.xpath("//field[@value='2021-05-03']/text/text()") == ["3 May 2021"]
    assert root.xpath("//error/@kind") == ["empty"]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text())
def test_any_text_gives_valid_xml(text):
    made = record("p" + text, text, a=value(text, label=text), b=[text], c=Rows([text], [[text]]))
    SCHEMA.assertValid(etree.fromstring(published("xml", made, title=text)))


def test_a_stylesheet_can_include_its_neighbour(tmp_path):
    stylesheet(tmp_path / "my styles" / "base.xsl", "")
    body = "<xsl:value-of select=\"//field[@name='owner']//item\"/>"
    path = stylesheet(tmp_path / "my styles" / "main.xsl", body, '<xsl:import href="base.xsl"/>')
    assert published("xml", process(), stylesheet=path).decode() == "Müller, Ann"


@pytest.mark.parametrize(
    ("body", "top", "message"),
    [
        ("<xsl:value-of select=\"document('{}/other.xsl')\"/>", "", "can read or write no file"),
        ('<exsl:document href="{}/written.txt">x</exsl:document>', "", "can read or write no file"),
        ("", '<xsl:import href="../other.xsl"/>', "only files in its own folder"),
        ("", '<xsl:import href="http://127.0.0.1:{port}/other.xsl"/>', "only files in its own folder"),
        ("<xsl:value-of/>", "", "not an XSLT 1.0 stylesheet"),
        ("<a>", "", r"main\.xsl:1: not well-formed"),
    ],
)
def test_a_stylesheet_is_confined(tmp_path, body, top, message):
    stylesheet(tmp_path / "other.xsl", "")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        top = top.format(port=listener.getsockname()[1])
        path = stylesheet(tmp_path / "own" / "main.xsl", body.format(tmp_path.as_uri()), top)
        with pytest.raises(TemplateError, match=message):
            published("xml", process(), stylesheet=path)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not (tmp_path / "written.txt").exists()
