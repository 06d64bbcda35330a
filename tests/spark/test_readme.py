from sentcore.cli.main import main
from tests.test_manual import ROOT, commands, in_a_clone  # noqa: F401


def test_the_readmes_commands_run(context, in_a_clone, capsys):  # noqa: F811
    found = commands(ROOT / "README.md")
    assert found
    for arguments in found:
        assert main(arguments) == 0, capsys.readouterr().err
        assert capsys.readouterr().out
