"""Which of the values that nobody gave decide the answer."""

from dataclasses import dataclass

from jutulgpt.studies.options import StudyOptions, option


@dataclass(frozen=True)
class Options(StudyOptions):
    keys: tuple[str, ...] = option((), "Vary only the keys that start like this.", "PREFIX", flag="--key")
