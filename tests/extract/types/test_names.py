import pytest

from docglean.extract.types import looks_like_name, looks_like_organisation, split_names


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Ann B. Lee, Tom Roy, Jr., and J.K. van der Berg", ["Lee, Ann B.", "Roy, Tom, Jr.", "van der Berg, J.K."]),
        ("Dr.-Ing. Ann Lee, Hu Meng", ["Lee, Ann", "Meng, Hu"]),
        ("Lee, Ann B.; Roy, Tom Edward", ["Lee, Ann B.", "Roy, Tom Edward"]),
        ("Lee, A.B., Roy, M.S., and Ode, T.", ["Lee, A.B.", "Roy, M.S.", "Ode, T."]),
        ("Lee, Ann, Roy, Tom", ["Lee, Ann", "Roy, Tom"]),
        ("Roy, Tom, III", ["Roy, Tom, III"]),
        ("by Dr. Ann Lee, Ph.D., P.E. & Lt. Col. Tom Roy, USAF", ["Lee, Ann", "Roy, Tom"]),
        ("Ann Lee (Example Corp.), Tom Roy (Sample, Inc.)", ["Lee, Ann", "Roy, Tom"]),
        ("Ann Lee1,2, Tom Roy* and Li Ma†", ["Lee, Ann", "Roy, Tom", "Ma, Li"]),
        ("Ann Lee\nExample Research Center, Pickett Field, Ohio\nTom Roy", ["Lee, Ann", "Roy, Tom"]),
        ("ANN O'NEIL AND TOM MCRAE", ["O'Neil, Ann", "McRae, Tom"]),
        ("A.B.Lee et al.", ["Lee, A.B."]),
        ("A. Lee, Ph.D. W. Rook T. Roy", ["Lee, A.", "Rook, W.", "Roy, T."]),
        ("Lee A.B. Ode W.C. and Roy T.", ["Lee, A.B.", "Ode, W.C.", "Roy, T."]),
        ("Mary Field\nPickett Field\nRonald G, Roy\nFort Sample", ["Field, Mary", "Roy, Ronald G."]),
        ("Lee AB, Roy T", ["Lee, AB", "Roy, T"]),
        ("WANG Xiaoming, Yves DUPRÉ", ["Wang, Xiaoming", "Dupré, Yves"]),
        ("Ortega Ruiz, Gabriel", ["Ortega Ruiz, Gabriel"]),
        ("Иван Петров", ["Петров, Иван"]),
        ("张三、李四", ["张三", "李四"]),
        ("Ann Lee, Project Manager, ann@example.org", ["Lee, Ann"]),
        ("Example Research Laboratory", []),
        ("N/A", []),
    ],
)
def test_a_byline_is_split_and_inverted(byline, names):
    assert split_names(byline) == names


@pytest.mark.parametrize(
    "text", ["Final Report", "Wind Tunnel Calibration", "Appendix A", "U.S. Army", "Ann", "May 2021"]
)
def test_other_text_is_no_name(text):
    assert not looks_like_name(text)


def test_people_and_organisations():
    assert looks_like_name("Ann Lee and T. Roy, Example University")
    assert looks_like_organisation("Université d'Exemple")
    assert not looks_like_organisation("Ann Lee")
