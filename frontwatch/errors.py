"""The one error that users are meant to see."""


class FrontwatchError(Exception):
    """Something the user can mend. The message names the cause and the cure."""


class NotEnoughDataError(FrontwatchError):
    """The corpus cannot support this analysis, though it may support others."""
