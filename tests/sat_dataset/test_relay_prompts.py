import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sat_dataset.sequences.relay_prompts import DEFAULTS, read_prompts
from sat_scorers import InputError
from tests.support.memory import under_a_memory_cap

BOB = "Café: {pattern}\n\n{choices}\n"
TEXT = "# Mine\nbob: |\n  Café: {pattern}\n\n  {choices}\n"
ALIASES = "bob: [&a0 x, " + ", ".join(f"&a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(40)) + "]"


def prompts_of(folder, data):
    (folder / "p.yaml").write_bytes(data.encode() if isinstance(data, str) else data)
    return read_prompts(str(folder / "p.yaml"))


SAVED = {
    **{name: TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")},
    "crlf": TEXT.replace("\n", "\r\n"),
    "document marks": f"\n---\n{TEXT}...\n\n",
    "capitals": TEXT.replace("bob", "Bob"),
    "json": '{"bob": "Caf\\u00e9: {pattern}\\n\\n{choices}\\n"}',
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_replaces_only_its_own_roles(tmp_path, how):
    assert prompts_of(tmp_path, SAVED[how]) == {**DEFAULTS, "bob": BOB}


BROKEN = {
    "empty": ("", "must map roles to prompts"),
    "list": ("- bob", "must map roles to prompts"),
    "role": ("dave: hi", "'dave'. Valid values: alice, bob"),
    "twice": (TEXT + TEXT, "line 7: give bob once"),
    "not text": ("bob: {pattern}", "give bob once, as text"),
    "missing field": ("bob: Use {pattern}", "bob lacks {choices}"),
    "leak": (TEXT + "  {examples}", "bob may not use {examples}"),
    "syntax": ("\nbob: a: b", "line 2: not valid YAML"),
    "tab": ("bob:\n\thi", "line 2: not valid YAML"),
    "escape": ('bob: "\\UFFFFFFFF"', "not valid YAML"),
    "surrogate": ('bob: "\\ud800 {pattern} {choices}"', "half a character"),
    "python tag": ("bob: !!python/object/apply:print [x]", "as text"),
    "cp1252": (TEXT.encode("cp1252"), "not valid UTF-8"),
    "long": ("#" * 100_001, "limit of 100,000 characters"),
}


@pytest.mark.parametrize("how", BROKEN)
def test_a_bad_file_is_an_error_with_its_name_and_cause(tmp_path, how):
    data, message = BROKEN[how]
    with pytest.raises(InputError, match=r"p\.yaml") as raised:
        prompts_of(tmp_path, data)
    assert message in str(raised.value)


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and /proc")
def test_huge_input_is_refused_under_a_memory_cap(tmp_path):
    paths = [tmp_path / name for name in ("aliases", "deep", "large")]
    paths[0].write_text(ALIASES)
    paths[1].write_text("[" * 99_000)
    with paths[2].open("wb") as file:
        file.truncate(1 << 30)
    errors = under_a_memory_cap("sat_dataset.sequences.relay_prompts:read_prompts", paths)
    for error, cause in zip(errors, ["as text", "too deeply", "longer than"], strict=True):
        assert cause in error


def test_the_defaults_pass_as_a_file(tmp_path, caplog):
    assert prompts_of(tmp_path, yaml.safe_dump(DEFAULTS)) == DEFAULTS
    assert not caplog.records


def test_latex_is_kept_and_a_slip_is_named_with_its_line(tmp_path, caplog):
    latex = r"a_{n} in \boxed{answer}"
    prompts = prompts_of(tmp_path, f'{TEXT}  {latex}\ncoder: "{{pattern}} {latex}"')
    assert prompts["bob"] == f"{BOB}{latex}\n"
    (warning,) = caplog.messages
    assert "p.yaml, line 7: coder has a control character at '\\x08oxed" in warning


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="{"), max_size=20))
def test_any_prompt_that_yaml_writes_is_read_back(tmp_path_factory, text):
    coder = f"{text}{{pattern}}"
    written = yaml.safe_dump({"coder": coder})
    assert prompts_of(tmp_path_factory.getbasetemp(), written)["coder"] == coder


@given(pieces=st.lists(st.sampled_from([*"\n :-[]{}&*!|>?%\"'\\a\0", "coder: ", "{pattern}"])))
def test_any_text_gives_prompts_or_an_error_with_the_name(tmp_path_factory, pieces):
    try:
        assert "{pattern}" in prompts_of(tmp_path_factory.getbasetemp(), "".join(pieces))["coder"]
    except InputError as error:
        assert "p.yaml" in str(error)
