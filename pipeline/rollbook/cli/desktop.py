"""The command that starts the app."""

import click


@click.command()
@click.option("--no-browser", is_flag=True, help="Print the link, and open no browser.")
@click.option("--shortcut", is_flag=True, help="Add Rollbook to your applications (macOS and Linux), and stop.")
def app(no_browser: bool, shortcut: bool) -> None:
    """Open Rollbook in your browser, with its data in your own folder.

    \b
    Example:
      rollbook app
    """
    from rollbook.desktop import launcher, run

    if shortcut:
        click.echo(f"Made {launcher.make_launcher()}. Rollbook is now among your applications.")
    else:
        run(browser=not no_browser, announce=click.echo)
