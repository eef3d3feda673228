import check_cases
import pytest
from case_files import CASES, first_faults


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{path.stem}: {case.game}: {case.title}")
        for path in sorted(CASES.rglob("*.txt"))
        for case in check_cases.read_cases(path)
    ],
)
def test_case(case):
    faults = first_faults(case)
    assert not faults, "\n".join(faults)
