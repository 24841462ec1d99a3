import pytest

from docglean.errors import CollectionError
from docglean.operations.corrections import correct, undo
from docglean.operations.rejection import reject, restore
from docglean.store import Store
from tests.builders import notes


def test_a_rejected_file_stays_out_through_harvests_and_moves_until_it_is_restored(tmp_path):
    collection = notes.notes(tmp_path, 3)
    with Store.open(collection) as store:
        correct(store, "1.rtf", "customer", "Oak Farm", teach=False)
        reject(store, store.find("1.rtf").id)
        with pytest.raises(CollectionError, match="it was rejected"):
            store.find("1.rtf")
    (tmp_path / "in/1.rtf").rename(tmp_path / "in/9.rtf")
    notes.gather(tmp_path, notes.TEMPLATE.replace("  goods: {label: Goods}\n", ""))
    assert notes.column(collection, "customer") == ["Amber Mills", "Cedar Books"]
    with Store.open(collection) as store:
        assert [group.size for group in store.groups()] == [2]
        with pytest.raises(CollectionError, match="no rejected file"):
            restore(store, "0.rtf")
        assert restore(store, "9.rtf") == "in/9.rtf"
    assert notes.column(collection, "customer") == ["Amber Mills", "Cedar Books", "Oak Farm"]


def test_a_rejection_can_be_undone(tmp_path):
    with Store.open(notes.notes(tmp_path, 3)) as store:
        reject(store, store.find("1.rtf").id)
        assert (store.count(), undo(store), store.count()) == (2, "the rejection of in/1.rtf", 3)
