import pytest

from evaluation.endpoints.hosts import check_listed, key_for, listed_hosts
from workspace.errors import Invalid


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setenv("GOLDGATE_ENDPOINT_HOSTS", "https://Models.example.com/, http://[::1]:8080")


@pytest.mark.parametrize(
    "url", ["https://models.example.com", "HTTPS://MODELS.example.com:443/v1?api-version=2", "http://[::1]:8080/a@b"]
)
def test_a_listed_host_may_be_written_in_any_of_its_forms(url):
    check_listed(url)


@pytest.mark.parametrize(
    "url",
    [
        "http://models.example.com/",
        "https://models.example.com:444/",
        "https://models.example.com.example.org/",
        "https://eu.models.example.com/",
        "http://[::1]/",
    ],
)
def test_scheme_host_and_port_must_all_match(url):
    with pytest.raises(Invalid, match="adding it to GOLDGATE_ENDPOINT_HOSTS"):
        check_listed(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://ada:secret@models.example.com/",
        "https://models.example.com@example.org/",
        "https://models.example.com\\@example.org/",
        "https://models.example.com#@example.org/",
        "https://models.example.com/\r\nHost: example.org",
        "https://models.example.com:0/",
        "https://modelſ.example.com/",
        "ftp://models.example.com/",
        "models.example.com",
    ],
)
def test_a_url_that_could_be_read_in_two_ways_is_refused_and_not_quoted(url):
    with pytest.raises(Invalid, match="Give a whole URL") as refused:
        check_listed(url)
    assert "secret" not in refused.value.message


def test_nothing_is_listed_by_default(monkeypatch):
    monkeypatch.delenv("GOLDGATE_ENDPOINT_HOSTS")
    assert listed_hosts() == []


def test_a_key_belongs_to_one_host(monkeypatch):
    monkeypatch.setenv("GOLDGATE_ENDPOINT_KEYS", "https://a.example.com=one==,https://b.example.com:8443=two")
    urls = ["https://a.example.com/v1", "http://a.example.com", "https://b.example.com:8443", "https://b.example.com"]
    assert list(map(key_for, urls)) == ["one==", None, "two", None]


@pytest.mark.parametrize("entry", ["secret", "https://a.example.com/v1=secret", "https://a.example.com=secreté"])
def test_a_malformed_key_is_not_quoted(monkeypatch, entry):
    monkeypatch.setenv("GOLDGATE_ENDPOINT_KEYS", entry)
    with pytest.raises(Invalid, match="GOLDGATE_ENDPOINT_KEYS is malformed") as refused:
        key_for("https://a.example.com")
    assert "secret" not in refused.value.message
