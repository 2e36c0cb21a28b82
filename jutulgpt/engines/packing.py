"""Models that hold arrays, as bytes. Nothing is pickled, so bytes from a confined worker or a stranger are safe."""

import io
import json
import tokenize
import zipfile
import zlib
from dataclasses import is_dataclass
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, PlainValidator

Floats = Annotated[NDArray[np.float64], PlainValidator(lambda values: np.asarray(values, dtype=np.float64))]
Singles = Annotated[NDArray[np.float32], PlainValidator(lambda values: np.asarray(values, dtype=np.float32))]
"""Large arrays for which seven digits are enough take half the room this way."""
Indices = Annotated[NDArray[np.int32], PlainValidator(lambda values: np.asarray(values, dtype=np.int32))]
_DAMAGE = (zipfile.BadZipFile, zlib.error, tokenize.TokenError, EOFError, OSError, KeyError, TypeError, RuntimeError)
"""zipfile and NumPy raise these, besides ValueError, for bytes that were cut off or changed."""


def pack(data: Any) -> bytes:
    """Return an .npz archive of JSON data that may have arrays and models anywhere inside."""
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, BaseModel):
            return dict(value)
        if is_dataclass(value):
            return vars(value)
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"__array__": name}
        return value.item() if isinstance(value, np.generic) else str(value)

    arrays["json"] = np.frombuffer(json.dumps(data, default=set_aside).encode(), dtype=np.uint8)
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def unpack(packed: bytes) -> Any:
    """Return the data in an archive from `pack`, or raise ValueError for any other bytes."""
    try:
        with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            return json.loads(
                arrays["json"].tobytes(),
                object_hook=lambda item: arrays[item["__array__"]] if "__array__" in item else item,
            )
    except _DAMAGE as problem:
        raise ValueError(f"The archive is damaged: {problem}") from problem


class Packed(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        return cls.model_validate(unpack(packed))
