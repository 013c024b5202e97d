"""NumPy arrays as the packed bits or the bytes that the library takes, and back.

NumPy is imported on first use, so that the `lifeboard` command starts without it and its threads.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ._results import Rect

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

# Rows are converted in stripes of about this many cells, whose copies stay in the processor's cache.
_STRIPE_CELLS = 1 << 18
_CACHE_LINE_BYTES = 64


class Packed(NamedTuple):
    width: int
    height: int
    rows: bytes


def pack(cells: ArrayLike) -> Packed:
    array = _as_rectangle("cells", cells)
    height, width = array.shape
    runs_down_columns = abs(array.strides[0]) < abs(array.strides[1])
    # A few columns all stay in the cache, and `_pack_by_columns` would need more room than they take.
    is_wide = width > _CACHE_LINE_BYTES
    packed = _pack_by_columns(array) if runs_down_columns and is_wide else _pack_by_rows(array)
    return Packed(width, height, packed.tobytes())


def unpack(area: Rect, read: Callable[[Rect], bytes]) -> NDArray[np.bool_]:
    import numpy as np

    if area.width == 0 or area.height == 0:
        return np.zeros((area.height, area.width), dtype=np.bool_)
    packed = np.frombuffer(read(area), dtype=np.uint8).reshape(area.height, -1)
    return np.unpackbits(packed, axis=1, count=area.width, bitorder="little").view(np.bool_)


def pack_states(states: ArrayLike) -> Packed:
    """A byte for each cell."""
    import numpy as np

    array = _as_rectangle("states", states)
    with np.errstate(invalid="ignore"):
        as_bytes = array.astype(np.uint8)
    if array.dtype != np.uint8 and (strays := array[as_bytes != array]).size:
        raise ValueError(f"states must be whole numbers from 0 to 255, but one is {strays[0]}")
    height, width = array.shape
    return Packed(width, height, as_bytes.tobytes())


def unpack_states(area: Rect, read: Callable[[Rect], bytes]) -> NDArray[np.uint8]:
    import numpy as np

    return np.frombuffer(read(area), dtype=np.uint8).reshape(area.height, area.width).copy()


def _as_rectangle(name: str, cells: ArrayLike) -> NDArray[Any]:
    import numpy as np

    array = np.asarray(cells)
    if array.ndim != 2:
        raise ValueError(f"{name} must have two dimensions, [row, column], but its shape is {array.shape}")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be bools or numbers, not {array.dtype}")
    if array.size == 0:
        raise ValueError(f"{name} needs at least one row and one column, but its shape is {array.shape}")
    return array


def _pack_by_rows(array: NDArray[Any]) -> NDArray[np.uint8]:
    import numpy as np

    height, width = array.shape
    step = max(_STRIPE_CELLS // width, 1)
    stripes = (_as_bools(array[top : top + step]) for top in range(0, height, step))
    return np.concatenate([np.packbits(stripe, axis=1, bitorder="little") for stripe in stripes])


def _pack_by_columns(array: NDArray[Any]) -> NDArray[np.uint8]:
    """`packbits` would miss the cache at every cell of a transposed array. Here whole columns are added up."""
    import numpy as np

    height, width = array.shape
    packed = np.empty((height, (width + 7) // 8), dtype=np.uint8)
    # Columns that lie a power of two apart would all compete for one set of the cache, when rows are read.
    band = np.empty((height | _CACHE_LINE_BYTES, _CACHE_LINE_BYTES), dtype=np.uint8, order="F")[:height]
    for first_byte in range(0, packed.shape[1], _CACHE_LINE_BYTES):
        destination = packed[:, first_byte : first_byte + _CACHE_LINE_BYTES]
        stripe = _as_bools(array[:, 8 * first_byte : 8 * (first_byte + _CACHE_LINE_BYTES)])
        band.fill(0)
        for bit in range(8):
            columns = stripe[:, bit::8]
            band[:, : columns.shape[1]] |= columns * np.uint8(1 << bit)
        destination[:] = band[:, : destination.shape[1]]
    return packed


def _as_bools(stripe: NDArray[Any]) -> NDArray[np.bool_]:
    """Other values could be more states, or the -1 or the 255 of a dead cell, so none is guessed at."""
    if stripe.dtype.kind == "b":
        return stripe
    alive: NDArray[np.bool_] = stripe == 1
    is_known = alive | (stripe == 0)
    if not is_known.all():
        stray = stripe[~is_known][0]
        raise ValueError(
            f"cells must be 0 or 1, but one is {stray}; say which are alive, as with `cells > 0`, "
            "or give them to from_states or set_states"
        )
    return alive
