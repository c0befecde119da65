"""The exception that the library raises for invalid input."""


class InputError(ValueError):
    """The data or an option is invalid.

    The message names the parameter and the value that it got. This is a subclass of `ValueError`.

    Examples
    --------
    >>> import densitylab as dl
    >>> try:
    ...     dl.fit([1.0, 2.0, 4.0], weights=[1, -1, 1])
    ... except dl.InputError as error:
    ...     print(error)
    weights must be non-negative; got -1 at index 1
    """
