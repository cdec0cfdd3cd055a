class UserError(Exception):
    """A failure that the user can mend. The command line prints it without a traceback."""
