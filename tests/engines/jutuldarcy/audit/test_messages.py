import json

import numpy as np
import pytest

from jutulgpt.engines.jutuldarcy.audit.messages import UnreadableError, decode, described

TABLE = '{"$":[7,"Table"],"rows":{"$":[8,9,1,6,[2,3]]},"long":{"$":[10,11,7,0,[500]]},"top":Infinity,"low":NaN}'


def test_arrays_are_in_julias_order_and_keep_their_identity():
    table = decode(TABLE, np.arange(7.0))
    assert table["rows"].tolist() == [[1, 3, 5], [2, 4, 6]]
    assert (table.id, table["rows"].id, table["long"].digest, table["long"].shape) == (7, 8, 11, (500,))


def test_a_missing_field_names_its_type():
    with pytest.raises(UnreadableError, match="Table has no `columns`"):
        decode(TABLE, np.arange(7.0))["columns"]


def test_a_description_is_strict_json_that_follows_every_value():
    values = np.arange(7.0)
    before = json.dumps(described(decode(TABLE, values)), allow_nan=False)
    values[4] += 1e-12
    assert json.dumps(described(decode(TABLE, values))) != before
