from datetime import date

import pytest

from brutus.text.dates import article_date


@pytest.mark.parametrize(
    "written",
    [
        "2021-03-14",
        "2021-03-14T23:30:00-05:00",
        "2021/3/14 09:00",
        "20210314",
        "20210314T000000",
        "20210314093000",
        "March 14, 2021 Sunday",
        "Sunday, Mar. 14th, 2021",
        "Sun, 14 Mar 2021 09:30:00 GMT",
        "14-MAR-2021 15:01:01.79",
        "Sun Mar 14 09:30:00 +0000 2021",
        "14/03/2021",
        "3/14/2021 9:30 AM",
        "14.03.2021",
        "1615714200",
        "1615714200000",
    ],
)
def test_a_day_is_read_however_it_is_written(written):
    assert article_date(written) == date(2021, 3, 14)


@pytest.mark.parametrize(
    "written", [None, "", "01/02/2024", "03/14/21", "March 2021", "2021", "2021-02-30", "unknown"]
)
def test_a_date_with_two_readings_or_no_day_gives_none(written):
    assert article_date(written) is None
