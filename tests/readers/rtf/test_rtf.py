import pytest

from docglean.readers import read
from tests.builders.flowing import body, rtf, shown

BOX = r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1{\*\ffname Urgent}}}}{\fldrslt }}"
LISTS = (
    r"{\*\listtable{\list{\listlevel\levelnfc1\levelstartat3{\leveltext\'02\'00.;}{\levelnumbers\'01;}}"
    r"{\listlevel\levelnfc4\levelstartat1{\leveltext\'03(\'01);}}\listid7}}"
    r"{\*\listoverridetable{\listoverride\listid7\listoverridecount0\ls1}}"
)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"caf\'e9 {\f1\'cb\'f3\'ed\'e0} {\f2\'8c\'8e} {\f3\'fe}", ["café Луна 月 ☒"]),
        (r"\u26376?{\uc2\u26376\'8c\'8e}\u-10180?\u-8423?", ["月月🌙"]),
        (r"a\{b\}\\c\~d\tab e\line f\par g", ["a{b}\\c\xa0d\te\nf", "g"]),
        (r"a{\v hidden}{\deleted gone}\v x\v0 b", ["ab"]),
        (r"a{\*\unknown b}{\*\annotation why}{\pict\bin2 }}}c", ["ac", ""]),
        (r"{\upr{old}{\*\ud{new}}}", ["new"]),
        (BOX, ["☒"]),
        (r"\trowd\clmgf\cellx1000\clmrg\cellx2000\cellx3000\intbl a\cell\cell b\cell\row\pard c", [[["a", "b"]], "c"]),
        (r"\intbl{\listtext 1.\tab}\cell a\cell\row", [[["1.", "a"]]]),
        (LISTS + r"\pard\ls1 a\par\ilvl1 b\par\ilvl0 c\par\pard d", ["III. a", "(a) b", "IV. c", "d"]),
        (r"\pard{\*\pn\pnlvlbody\pnlcltr\pnstart2{\pntxta )}}a\par b\par\pard c", ["b) a", "c) b", "c"]),
        (r"\pard{\pntext\'b7\tab}{\*\pn\pnlvlblt{\pntxtb\'b7}}a\par b\par", ["• a", "• b"]),
    ],
)
def test_rtf_reads_as_word_shows_it(source, expected):
    assert shown(body(rtf(source))) == expected


def test_properties_stay_out_of_the_text():
    document = read(rtf(r"{\info{\title Beds}{\author Zo\'eb}{\creatim\yr2020}}Text"))
    assert (document.text(), document.content.properties) == ("Text", {"title": "Beds", "author": "Zoë"})
