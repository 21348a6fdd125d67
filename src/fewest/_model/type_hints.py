"""Types that tell a user's checker what the public calls give."""

from typing import TYPE_CHECKING, Any

#: A puzzle's states. Its default lets a bare `Puzzle` pass a strict checker, and no run needs that.
if TYPE_CHECKING:
    from typing_extensions import TypeVar

    StateT = TypeVar("StateT", default=Any)
else:
    from typing import TypeVar

    StateT = TypeVar("StateT")

#: `int | MaybeNone` may be None, but a checker asks for no test of that, as in typeshed.
MaybeNone = Any
