import pytest
import yaml

from sat_dataset.templates import check_template, fill
from sat_scorers import InputError


def test_braces_in_a_value_are_not_filled():
    assert fill("{a} {b} { }", a="{b}", b="2") == "{b} 2 { }"


@pytest.mark.parametrize(
    "other",
    [r"\boxed{answer}", "a_{n} = a_{n-1}", '{"a": {"b": 1}}', "{1: True}", "{{x}}", "\n\tto\r\n"],
)
def test_other_braces_are_plain_text(caplog, other):
    check_template(f"{other} {{problem}}", ["problem"], "p.txt")
    assert fill(f"{other} {{problem}}", problem="P") == f"{other} P"
    assert not caplog.records


@pytest.mark.parametrize(
    "slip", ["{{pattern}}", "{patern}", "{Pattern}", "{ pattern }", "{{ pattern }}", "{pattern!r}"]
)
def test_a_near_miss_is_one_warning(caplog, slip):
    check_template(f"{{pattern}} {slip} {slip}", ["pattern"], "p.txt")
    (warning,) = caplog.messages
    assert warning.startswith(f"p.txt has {slip}")
    assert warning.endswith("Did you mean {pattern}?")


def test_a_misspelt_field_is_named_and_missed(caplog):
    with pytest.raises(InputError, match=r"p\.txt lacks \{problem\}"):
        check_template("{porblem}", ["problem"], "p.txt")
    assert "{porblem}" in caplog.text


@pytest.mark.parametrize("leak", ["{examples}", "{{examples}}", r"\boxed{examples}"])
def test_the_field_of_another_role_is_refused(leak):
    with pytest.raises(InputError, match=r"bob may not use \{examples\}"):
        check_template(f"{{pattern}} {leak}", ["pattern"], "bob", ["examples", "pattern"])


@pytest.mark.parametrize(
    "word", ["boxed{}", "frac", "right", "alpha", "vee", "text{a}", "neg", "Pi"]
)
def test_latex_that_yaml_took_for_an_escape_is_a_warning(caplog, word):
    check_template(yaml.safe_load(f"'{{problem}} \\{word}'"), ["problem"], "p.yaml")
    assert not caplog.records
    check_template(yaml.safe_load(f'"{{problem}} \\{word}"'), ["problem"], "p.yaml")
    assert "p.yaml has a control character" in caplog.text
