"""One throw: its sample space, the student's counts beside theory, and the verdicts."""

from functools import partial

from rollbook.document import Table
from rollbook.marking.sheet import chi_square, hypothesis, results, theory, verdict
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.games.catalog import game_tables
from rollbook.marking.sheet.paper import Paper
from rollbook.marking.sheet.section import Section


def section(paper: Paper, experiment: Experiment) -> Section:
    tables = {"sample_space": theory.sample_space(paper, experiment), "figure_1": theory.figure_1(paper, experiment)}
    # A teacher's worksheet.txt is a whole sheet, with its own opening and questions in prose.
    template = "marking/throw.txt" if is_part(experiment) else "marking/worksheet.txt"
    return beside_theory(paper, experiment, template, tables, **theory.facts(experiment))


def is_part(experiment: Experiment) -> bool:
    return bool(experiment.lab and experiment.lab.parts)


def beside_theory(
    paper: Paper, experiment: Experiment, template: str, tables: dict[str, Table], **facts: object
) -> Section:
    """Goes on from `tables`, which give each row's probability, in the order in which each builds on the last."""
    tables["figure_3"] = results.figure_3(paper, experiment)
    if experiment.has_row_for_each_total and len(experiment.rows) > (2 if experiment.edition > 1 else 0):
        tables["commonest"] = results.commonest(paper, experiment)
    if experiment.groups:
        tables["groups"] = results.groups(paper, experiment)
    tested = experiment.tested
    if tested and (asked := hypothesis.about(experiment, tested.claim)):
        tables[hypothesis.TABLE] = hypothesis.table(paper, experiment, asked, tested)
        facts |= {"hypothesis": asked, "hypothesis_luck": verdict.chance_in_words(tested.p_value)}
    if not is_part(experiment):
        tables["verdicts"] = verdict.verdicts(paper, experiment)
    tables |= game_tables(paper, experiment)
    if experiment.level == "advanced" and len(experiment.compared) > (2 if is_part(experiment) else 1):
        tables |= chi_square.tables(paper, experiment)
    charts = {"figure_2": partial(results.figure_2, experiment)}
    return Section(template, experiment, tables, charts, facts | verdict.facts(experiment))
