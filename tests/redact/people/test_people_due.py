import pytest

from docglean.redact.people.accounts import account_people, mailbox_people
from docglean.redact.people.columns import people_due, people_without_capitals
from docglean.redact.people.labels import MAYBE, SURELY, label_grade


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tavik, Orsun", {"Tavik", "Orsun"}),
        ("tavik", {"tavik"}),
        ("TAVIK (night shift)", {"TAVIK"}),
        ("Dr Ann Lee (chair), Moon Garden Institute", {"Ann Lee"}),
        ("王小雨、李星", {"王小雨", "李星"}),
        ("tavik orsunbay", {"tavik orsunbay"}),
        ("Fabrikam, Inc.", set()),
        ("All members of the board", set()),
        ("None; Marketing; TBD; Full-Time; 无", set()),
    ],
)
def test_people_where_a_label_announces_them(text, expected):
    assert set(map(str, people_due(text))) == expected


def test_people_in_a_script_without_capitals():
    values = [("الاسم", "سمير حداد"), ("Author", "ธนา มีสุข"), ("Bed", "هذا نص قصير")]
    assert [sorted(name.words) for name in people_without_capitals(values)] == [["حداد", "سمير"], ["ธนามีสุข"]]


def test_labels_and_accounts():
    labels = ["Prepared by", "2. Author(s)", "主持人", "Responsável", "Họ và tên", "Name", "Executive summary", "Title"]
    assert list(map(label_grade, labels)) == [SURELY] * 5 + [MAYBE, 0, 0]
    accounts = ["Microsoft Office User", "admin", "CORP\\ann.quarnby", "Lindo, Tavik (Sales)"]
    assert set(map(str, account_people(accounts))) == {"Ann Quarnby", "Tavik Lindo"}


def test_a_name_beside_its_own_address():
    text = "Zorvath Long <zlong@example.org>\nSales Team\tsales.team@example.org"
    assert set(map(str, mailbox_people(text))) == {"Zorvath Long"}
