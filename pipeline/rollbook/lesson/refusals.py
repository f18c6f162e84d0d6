"""Why a request is turned down, in kinds that a device can act on."""

from rollbook.errors import RollbookError


class NotSignedInError(RollbookError):
    """The token or key is missing, wrong or cancelled."""


class NotFoundError(RollbookError):
    """No class or student answers to that."""


class NotNowError(RollbookError):
    """The same request may work once the teacher has done something."""


class ClosedError(NotNowError):
    """Recording is closed."""


class TooManyError(RollbookError):
    """The same request may work after a short wait."""


class BadEntryError(RollbookError):
    """One entry can never be stored. The rest of its batch can be sent again without it."""

    def __init__(self, message: str, key: str) -> None:
        super().__init__(message, key)
        self.key = key

    def __str__(self) -> str:
        return str(self.args[0])
