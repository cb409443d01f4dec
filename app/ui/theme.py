"""The light and dark themes, and icons in their colours."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

ICONS = Path(str(files("resources") / "icons"))


@dataclass(frozen=True)
class Theme:
    panel: str
    canvas: str
    field: str
    hover: str
    raised: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    fault: str
    fault_soft: str
    changed: str
    star: str
    floor: str
    wall: str
    glass: str


LIGHT = Theme(
    panel="#ffffff", canvas="#eeede9", field="#f4f4f1", hover="#e9e9e5", raised="#ffffff", line="#e0dfda",
    text="#23272b", muted="#676d74", faint="#b0b4b8", accent="#1f7a70", accent_hover="#19665e",
    accent_soft="#dff0ed", on_accent="#ffffff", fault="#c5412f", fault_soft="#fcebe7", changed="#2f6fe0",
    star="#e9a21b", floor="#fdfcf9", wall="#3b4046", glass="#4c9fd0",
)  # fmt: skip
DARK = Theme(
    panel="#212427", canvas="#17191b", field="#2b2f33", hover="#363b40", raised="#454b51", line="#363a3f",
    text="#e7e9ea", muted="#9fa6ad", faint="#5f666d", accent="#4fc2b3", accent_hover="#6ad2c4",
    accent_soft="#24423f", on_accent="#0d2421", fault="#f2836f", fault_soft="#452a26", changed="#7fadff",
    star="#f0b441", floor="#26292d", wall="#c3c8cd", glass="#6db7e3",
)  # fmt: skip


def current() -> Theme:
    """The theme that the application's palette was made from."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(name: str, root: QWidget) -> None:
    """Restyle the application, and the icons under `root`."""
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if name == "dark" or (name != "light" and system_dark) else LIGHT
    palette, role = QPalette(QColor(theme.field), QColor(theme.panel)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (theme.text, texts),
        (theme.panel, (role.Base, role.ToolTipBase)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    QApplication.setPalette(palette)
    sheet = Template((files("resources") / "window.qss").read_text(encoding="utf-8"))
    root.setStyleSheet(sheet.substitute(asdict(theme), icons=ICONS.as_posix()))
    for child in root.findChildren(QObject):
        if isinstance(child, QAction | QAbstractButton) and child.property("icon_name"):
            set_icon(child, child.property("icon_name"), child.property("icon_role"))


@lru_cache(maxsize=512)
def icon_pixmap(name: str, colour: str, size: int = 72) -> QPixmap:
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    return pixmap


def _icon(name: str, role: str = "text") -> QIcon:
    """`role` is the field of `Theme` that colours it."""
    theme = current()
    made = QIcon(icon_pixmap(name, getattr(theme, role)))
    made.addPixmap(icon_pixmap(name, theme.accent), QIcon.Mode.Normal, QIcon.State.On)
    made.addPixmap(icon_pixmap(name, theme.faint), QIcon.Mode.Disabled)
    return made


def set_icon(target: QAction | QAbstractButton, name: str, role: str = "text") -> None:
    """Give `target` an icon that follows the theme."""
    target.setProperty("icon_name", name)
    target.setProperty("icon_role", role)
    target.setIcon(_icon(name, role))


def tint(colour: str | QColor, alpha: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(alpha)
    return tinted
