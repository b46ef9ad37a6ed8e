"""The two widgets behind a board. `widget.js` is their other half."""

from pathlib import Path
from typing import Any, ClassVar

import anywidget
import traitlets

HERE = Path(__file__).parent


class Script(anywidget.AnyWidget):
    """Carries qboard.js to the page once, however many boards there are. It is never shown."""

    _esm = "export default {};"
    source = traitlets.Bytes().tag(sync=True)
    _shared: ClassVar["Script | None"] = None

    @classmethod
    def shared(cls) -> "Script":
        if cls._shared is None or cls._shared.comm is None:
            try:
                cls._shared = cls(source=(HERE / "qboard.js").read_bytes())
            except FileNotFoundError:
                raise RuntimeError(
                    "qboard.js is missing from this package. Install the wheel that `cargo xtask dist` writes."
                ) from None
        return cls._shared


class BoardWidget(anywidget.AnyWidget):
    _esm = (HERE / "widget.js").read_text(encoding="utf-8")
    script = traitlets.Unicode().tag(sync=True)
    # The world and the student's table are apart from the rest, so that a change of gamma does not send them again.
    world: Any = traitlets.Dict().tag(sync=True)
    own: Any = traitlets.Dict().tag(sync=True)
    request: Any = traitlets.Dict().tag(sync=True)
    # A page that is reloaded does not compute what Python already has.
    answered = traitlets.Int(0).tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)

    def __repr__(self) -> str:
        return "A Qboard board. Run this cell in a notebook to see it."
