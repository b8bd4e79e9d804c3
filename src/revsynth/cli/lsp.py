"""`revsynth lsp`."""

import gc

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted because editors pass it.")
def command() -> None:
    """Run the language server, on standard input and output.

    An editor starts this. It shows the findings that `revsynth check` keeps in .revsynth/findings.sarif,
    and those of any reports listed in the editor's settings.

    \b
    Example, as the server's command in an editor's settings:
      revsynth lsp --stdio
    """
    from revsynth.lsp.server import serve

    gc.enable()  # Unlike the other commands, this one runs for days.
    serve()
