"""From a treebank and its PropBank to a converted-treebank folder."""

from functools import partial

from brutus.convert.conversion import ConversionError, convert
from brutus.core.errors import InputError
from brutus.core.jobs import Cluster
from brutus.core.sentences import Sentence
from brutus.core.settings.training_jobs import ConvertSettings
from brutus.formats.treebank.converted import write_part
from brutus.formats.treebank.job_folder import Kind
from brutus.formats.treebank.joining import Joined, Skipped, Sources
from brutus.training.jobs.shards import REJECTED, Report, Shard, publish, run_shards

_KIND: Kind = "converted treebank"
_CONVERTED, _NO_ROLES = "converted", "converted, with no roles"


def convert_treebank(settings: ConvertSettings, cluster: Cluster | None = None) -> Report:
    sources = Sources(settings.input, settings.propbank, settings.dependencies)
    report = run_shards(partial(_convert_shard, sources), sources.files, settings, _KIND, cluster)
    if settings.propbank and _NO_ROLES in report.outcomes and _CONVERTED not in report.outcomes:
        advice = "its documents must be named as the trees' files are"
        raise InputError(settings.propbank, None, f"this has roles for none of the trees; {advice}")
    named = filter(None, [settings.input, settings.propbank, settings.dependencies])
    publish(report, settings, _KIND, named)
    return report


def _convert_shard(sources: Sources, shard: Shard) -> Report:
    report = Report()
    sentences: list[Sentence] = []
    for file in sources.files[shard.files]:
        for item in shard.take(sources.read(file)):
            if isinstance(item, InputError):
                report.note(REJECTED, item)
            elif isinstance(item, Skipped):
                report.outcomes[f"skipped: {item.reason}"] += 1
            else:
                sentences.append(_converted(item, report))
    write_part(shard.stem, sentences)
    return report


def _converted(joined: Joined, report: Report) -> Sentence:
    try:
        sentence = convert(joined.sentence, joined.raw)
    except ConversionError as error:
        report.note("kept without a derivation", InputError(joined.source, joined.line, str(error)))
        return joined.sentence
    report.outcomes[_NO_ROLES if sentence.propositions is None else _CONVERTED] += 1
    return sentence
