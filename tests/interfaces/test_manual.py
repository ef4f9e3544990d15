"""The commands and programs in the manual run as they stand."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "docs/tutorial.md", "docs/commands.md", "docs/derive.md", "docs/pdf.md"]
# These show a slip being found.
FINDS_A_SLIP = ("scan examples/manuscript", r"prove '\sum", "check monopoly.claims")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", PAGES)
def test_commands(page, cli, write, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for text in blocks(page, "claims"):
        write(named[1] if (named := re.match(r"% (\S+)", text)) else "monopoly.claims", text)
    commands = re.findall(r"^proofs-check (.*)", "".join(blocks(page, "sh")), re.M)
    assert commands
    for command in commands:
        done = cli(*shlex.split(command))
        assert done.status == command.startswith(FINDS_A_SLIP), (command, done.out, done.err)


@pytest.mark.parametrize("page", ["README.md", "docs/choices.md"])
def test_the_models_are_proved_from_their_payoffs(page, cli, write):
    for text in blocks(page, "claims"):
        write("model.claims", text)
        done = cli("check", "model.claims", "--timeout", "60", "--format", "json")
        assert done.status == 0, (done.out, done.err)
        assert {claim["verdict"] for claim in done.json()["claims"]} <= {"proved", "refuted"}


def test_every_link_leads_to_a_page_and_a_heading():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")):
        for file, anchor in re.findall(r"\]\(([\w./-]+\.md|(?=#))(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
            headings = re.findall(r"^#+ (.*)", (page.parent / file if file else page).read_text(encoding="utf-8"), re.M)
            assert not anchor or anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}, page


def test_ci_runs_the_test_command_of_the_readme():
    [command] = (block for block in blocks("README.md", "sh") if "pytest" in block)
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8")


def test_python_examples(capsys):
    exec("\n".join(blocks("docs/python.md", "python")), {})
    assert r"t \\ge 1" in capsys.readouterr().out
