"""The recipe of the `news` model."""

from brutus.core.settings.parsing import NewsSettings
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import examples_stage, teacher_stage


def news_stages(corpora: OpenCorpora, settings: NewsSettings) -> dict[str, Stage]:
    examples = examples_stage(corpora, settings.passes)
    teacher = teacher_stage(examples, settings.passes, settings.teacher)
    return {stage.name: stage for stage in (examples, teacher)}
