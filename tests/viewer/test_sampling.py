from brutus.viewer import sampling
from tests.records import argument, batch, record, verb


def suits(count):
    for number in range(count):
        roles = (
            argument("ARG0", 0, 1, names=[f"P{number % 7}"]),
            argument("ARG1", 2, 3, names=["Q"]),
        )
        date = f"2024-{number % 2 + 1:02}-{number % 28 + 1:02}"
        yield record("He sued them", verb(1, "sue.01", *roles), sentence=number, date=date)


def sampled(records, batch_size, limit):
    sampler = sampling.Sampler(limit)
    for first in range(0, len(records), batch_size):
        sampler.add(batch(*records[first : first + batch_size]))
    return sampler, [n for kept in sampler.take_sample() for n in kept["sentence"].to_pylist()]


def test_the_sample_keeps_its_order_and_comes_from_the_whole_corpus():
    sampler, numbers = sampled(list(suits(700)), 45, 100)
    assert numbers == sorted(set(numbers))
    assert len(numbers) == 100
    assert 30 < sum(number >= 350 for number in numbers) < 65
    for counts in sampler.counts.tables():
        assert sum(counts["count"].to_pylist()) == 700


def test_too_many_counts_go_by_month_and_lose_whole_pairs(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_ROWS_OF_COUNTS", 5)
    timeline, triples = sampled(list(suits(140)), 20, 10)[0].counts.tables()
    assert sorted(timeline["day"].to_pylist()) == ["2024-01", "2024-02"]
    assert triples["count"].to_pylist() == [10] * 4
