"""`construct graph`"""

import click

from construct_runtime.commands.intake import classify

command = click.Group(commands={"recommend": classify}, help="Recommend a plan, as `intake classify` does.")
