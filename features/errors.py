"""Errors that are shown to the user, as opposed to our bugs."""


class MorelikeError(Exception):
    """Its message is one line that names the cause and, where there is one, the way out."""


class ModelUnavailable(MorelikeError):
    """A network's weights could not be downloaded, built or loaded."""
