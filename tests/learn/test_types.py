import pytest

from docglean.learn.types import ColumnType, column_type


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["03/05/2021", "25/05/2021", ""], ColumnType("date", "dmy")),
        (["03/05/21", "05/25/21", "TBD"], ColumnType("date", "mdy")),
        (["98/05/03", "99/06/25", "01/07/14"], ColumnType("date", "ymd")),
        (["25/05/21", "03/06/21", "14/07/22"], ColumnType("date", "dmy")),
        (["3 May 2021", "2021-06-01", "Jul 2019"], ColumnType("date")),
        (["1.234", "12,5"], ColumnType("number", decimal=",")),
        (["1,234", "$12.50"], ColumnType("number", decimal=".")),
        (["900", "12,500"], ColumnType("number", decimal=".")),
        (["$5", "€7"], ColumnType("number")),
        (["3", "2021", "17"], ColumnType("number")),
        (["Yes", "no", "N/A"], ColumnType("boolean")),
        (["Ann Lee", "T. Roy and Xolo Ode", "Lee, Ann"], ColumnType("names")),
    ],
)
def test_the_column_settles_its_type(texts, expected):
    assert column_type(texts) == expected


@pytest.mark.parametrize(
    "texts",
    [
        ["03/05/2021", "04/06/2021"],
        ["0017", "1204", "1310", "1422"],
        ["90210", "10001", "60614"],
        ["1.1", "1.9", "1.10"],
        ["1.2.10", "1.3.11"],
        ["1,234", "2,345"],
        ["21/05/03", "21/06/25", "21/07/14"],
        ["no", "da", "no"],
        ["Blue Falcon", "Green Valley"],
        ["3 May 2021", "after the audit"],
        [""],
    ],
)
def test_what_is_not_certain_stays_text(texts):
    assert column_type(texts) == ColumnType()


def test_an_address_under_a_name_is_no_list_of_names():
    addresses = [f"{name}\nMoon Cheese Ltd\n{n} Quarry Lane" for n, name in enumerate(["Mary Smith", "John Baker"], 7)]
    assert column_type(addresses) == ColumnType()
