import pytest

from frontwatch.analytics.years import last_complete_year


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({2020: 100, 2021: 100, 2022: 60}, 2022),
        ({2020: 100, 2021: 100, 2022: 59}, 2021),
        ({2020: 100, 2021: 100, 2022: 50, 2023: 20}, 2021),
        ({2023: 100, 2024: 100, 2025: 500}, 2024),
        ({2022: 5}, 2022),
        ({2025: 100}, None),
        ({}, None),
    ],
)
def test_last_complete_year(counts, expected):
    assert last_complete_year(counts, this_year=2025) == expected
