"""What PDFium, the reader in Chrome, finds in a PDF."""

import numpy as np
from pypdfium2 import PdfDocument

PIXELS = 8  # to a millimetre


def pdf_texts(data):
    """Of each page, as one line."""
    return [" ".join(page.get_textpage().get_text_bounded().split()) for page in PdfDocument(data)]


def printed_width(page):
    """Millimetres of the longest level run of black: in a rectangular room, across the outer walls."""
    dark = np.asarray(page.render(PIXELS * 25.4 / 72).to_pil().convert("L")) < 90
    dark = dark[:-PIXELS:PIXELS] & dark[PIXELS::PIXELS]  # thicker than a rule
    edges = np.flatnonzero(np.diff(dark.ravel()))
    return (edges[1::2] - edges[::2]).max() / PIXELS
