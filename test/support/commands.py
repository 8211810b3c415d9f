"""Run `atron` in this process, which is quicker than starting one."""

from click.testing import CliRunner

from atron_ros.cli.main import atron


def says(line, status=0):
    result = CliRunner().invoke(atron, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output
