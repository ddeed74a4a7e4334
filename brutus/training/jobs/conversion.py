"""From a treebank and its PropBank to a converted-treebank folder."""

from functools import partial

from brutus import storage
from brutus.convert.conversion import ConversionError, convert
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.core.settings.training_jobs import ConvertSettings
from brutus.formats.treebank.converted import write_part
from brutus.formats.treebank.job_folder import begin_folder, part_name
from brutus.formats.treebank.joining import Joined, Skipped, Sources
from brutus.training.jobs.shards import (
    REJECTED,
    Executor,
    Report,
    Share,
    finish_folder,
    plan_shares,
)

_CONVERTED, _NO_ROLES = "converted", "converted, with no roles"


def convert_treebank(settings: ConvertSettings, executor: Executor | None = None) -> Report:
    executor = executor or Executor()
    sources = Sources(settings.input, settings.propbank, settings.dependencies)
    inputs = [file.uri for file in sources.files]
    begin_folder(settings.output, "converted treebank", inputs, settings.overwrite)
    work = partial(_convert_share, sources, storage.normalize(settings.output))
    reports = list(executor.map(work, plan_shares(sources.files, executor.cores)))
    outcomes = {outcome for report in reports for outcome in report.outcomes}
    if settings.propbank and _NO_ROLES in outcomes and _CONVERTED not in outcomes:
        advice = "its documents must be named as the trees' files are"
        raise InputError(settings.propbank, None, f"this has roles for none of the trees; {advice}")
    named = filter(None, [settings.input, settings.propbank, settings.dependencies])
    return finish_folder(settings, "converted treebank", named, reports)


def _convert_share(sources: Sources, output: str, share: Share) -> Report:
    report = Report()
    sentences: list[Sentence] = []
    for file in sources.files[share.files]:
        for item in share.take(sources.read(file)):
            if isinstance(item, InputError):
                report.note(REJECTED, item)
            elif isinstance(item, Skipped):
                report.outcomes[f"skipped: {item.reason}"] += 1
            else:
                sentences.append(_converted(item, report))
    name = part_name(share.number)
    report.parts = [name + suffix for suffix in write_part(storage.join(output, name), sentences)]
    return report


def _converted(joined: Joined, report: Report) -> Sentence:
    try:
        sentence = convert(joined.sentence, joined.raw)
    except ConversionError as error:
        report.note("kept without a derivation", InputError(joined.source, joined.line, str(error)))
        return joined.sentence
    report.outcomes[_NO_ROLES if sentence.propositions is None else _CONVERTED] += 1
    return sentence
