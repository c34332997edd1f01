"""The root of the errors that are the user's to read, as opposed to our bugs."""


class MorelikeError(Exception):
    """Its message is one line that names the cause and, where there is one, the way out."""


class ModelUnavailable(MorelikeError):
    """A network's weights could not be had."""
