"""A visitor from another machine needs the printed link to see what is stored."""

import asyncio

import pytest
import streamlit as st
from ui_support import open_page, page_text

from app import PAGES
from discdash.runs.store import list_runs
from discdash.ui import access

ELSEWHERE = {"Host": "dashboard.example"}


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Stands in for a started server; gives its options."""
    options, usual = {"server.address": "localhost", "server.port": 8501}, st.get_option
    monkeypatch.setattr(st, "get_option", lambda name: options.get(name) or usual(name))
    monkeypatch.setattr(access, "_token", "right")
    monkeypatch.setattr(type(st.context), "headers", ELSEWHERE)
    monkeypatch.setattr(type(st.context), "cookies", {})
    return options


@pytest.mark.parametrize(
    ("address", "headers", "local"),
    [
        ("localhost", {"Host": "localhost:8501"}, True),
        ("127.0.0.1", {"Host": "[::1]:8501"}, True),
        ("0.0.0.0", {"Host": "localhost:8501"}, False),
        ("localhost", ELSEWHERE, False),
        ("localhost", {"Host": "localhost", "X-Forwarded-For": "192.0.2.1"}, False),
    ],
)
def test_only_a_local_visitor_needs_no_token(server, monkeypatch, address, headers, local):
    server["server.address"] = address
    monkeypatch.setattr(type(st.context), "headers", headers)
    assert access.is_local() is access.is_owner() is local
    st.context.cookies["discdash-8501"] = "wröng"
    assert access.is_owner() is local
    st.context.cookies["discdash-8501"] = "right"
    assert access.is_owner() and access.is_local() is local


@pytest.mark.parametrize("token", ["right", "wrong", ""])
def test_the_token_leaves_the_address_and_only_the_right_one_gives_a_cookie(token):
    sent = []

    async def send(message):
        sent.append(message)

    query = f"corpus=mine&token={token}".encode()
    scope = {"type": "http", "path": "/runs", "query_string": query, "headers": []}
    asyncio.run(access.TokenToCookie(None)(scope, None, send))
    headers = dict(sent[0]["headers"])
    assert headers[b"location"] == b"./runs?corpus=mine"
    assert (b"=right; HttpOnly" in headers.get(b"set-cookie", b"")) is (token == "right")


def test_each_start_prints_a_new_token(server, monkeypatch):
    monkeypatch.delenv("DISCDASH_TOKEN", raising=False)
    server["server.address"] = "0.0.0.0"
    message = access.issue_token()
    assert f"http://127.0.0.1:8501/?token={access._token}" in message
    assert len(access._token) >= 32 and access.issue_token() != message


@pytest.mark.parametrize("name", [name for pages in PAGES.values() for name, *_ in pages][1:])
def test_a_visitor_without_it_gets_no_page_but_the_demo(name):
    app = open_page(name)
    assert "open the link that discdash printed" in page_text(app)
    assert not app.selectbox and not app.button


def test_the_demo_shows_such_a_visitor_nothing_that_is_stored(toy):
    [run, *_] = list_runs("implicit")
    app = open_page("demo", implicit_run=run.id)
    assert "demo-text" in [each.key for each in app.text_area]
    assert "toy" not in page_text(app) + str([each.options for each in app.selectbox])
    assert not [each for each in app.button if each.label.startswith("Get the")]
