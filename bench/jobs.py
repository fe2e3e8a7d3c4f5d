"""Every command, family, kind of damage and repair, readout and reader, as jobs of any size."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import inputs


@dataclass(frozen=True)
class Job:
    """A timed command. In its texts, # stands for the size and @ for the input file."""

    grows: str
    usual: int
    study: str = ""
    command: str = "run study.yaml"
    # Whether the study is run first, untimed.
    after_run: bool = False
    file: str = ""
    write: Callable[[Path, int, int], None] | None = None


HOPFIELD = "model: {kind: hopfield, threshold: 0.1}, task: {patterns: {random: 15, size: 300}}"
PARITY = "model: {kind: feedforward, hidden: [12], epochs: 2000}, task: {kind: parity, bits: 5}"
CUBE = "model: {kind: reservoir, cube: {kind: grid, size: [10, 10, 10]}, genes: alzheimers}"
CUBE += ", task: {kind: activity, samples: 4, steps: 500}"
ASSEMBLIES = "task: {kind: complete, assemblies: [[0, 1, 2, 3], [5, 6, 7, 8]]}"
PRUNE = "{kind: prune, levels: [0.2, 0.4, 0.6]}"
TABLE = "task: {kind: classify, data: {table: @, label: label}}"
COHORT = "task: {kind: classify, data: {cohort: @, label: group}}"
PRUNED = f"{HOPFIELD}, damage: [{PRUNE}]"


def replicated(usual: int, study: str, command: str = "") -> Job:
    study = f"replicates: #, {study}"
    return Job("replicates", usual, study, command or Job.command, after_run=bool(command))


def damaged(usual: int, entry: str, network: str = HOPFIELD, repair: str = "") -> Job:
    return replicated(usual, f"{network}, damage: [{entry}], repair: [{repair}]")


def on_table(model: str, command: str = "") -> Job:
    study = f"replicates: 2, model: {model}, {TABLE}"
    return Job(
        "rows", 1000, study, command or Job.command, bool(command), "t.csv", inputs.write_table
    )


def on_cohort(model: str, command: str = "", after_run: bool = False, more: str = "") -> Job:
    study = f"replicates: 1, model: {model}, {COHORT}, {more}"
    return Job("people", 40, study, command or Job.command, after_run, "c.csv", inputs.write_cohort)


def inspected(file: str, usual: int = 360) -> Job:
    grows = "volumes" if ".nii" in file else "seconds"
    return Job(grows, usual, command="inspect @", file=file, write=inputs.write_recording)


def checked(grows: str, usual: int, study: str, file: str, write: Callable[..., None]) -> Job:
    return Job(grows, usual, f"replicates: 1, {study}", "check study.yaml", False, file, write)


def cube_with(readout: str) -> Job:
    return on_cohort(f"{{kind: reservoir, readout: {readout}}}")


def encoded(kind: str) -> Job:
    command = f"encode @ --set=encoder={kind}"
    return Job("seconds", 120, command=command, file="r.edf", write=inputs.write_recording)


def attributed(usual: int, method: str) -> Job:
    attribution = f"attribution: {{methods: {method}, elements: neurons, replicates: #}}"
    return replicated(usual, f"{PARITY}, {attribution}")


CHARACTERS = "model: {kind: feedforward}, task: {kind: characters, patterns: %s}"
SCRAMBLE = "{kind: scramble, levels: [0.1], until_error: 0.5}"
JOBS = {
    "family hopfield": replicated(500, PRUNED),
    "family hopfield storkey": replicated(100, PRUNED.replace("threshold: 0.1", "rule: storkey")),
    "family hopfield pseudo-inverse": replicated(
        100, PRUNED.replace("threshold: 0.1", "rule: pseudo-inverse")
    ),
    "family feedforward": damaged(500, PRUNE, PARITY),
    "family feedforward table": on_table("{kind: feedforward, epochs: 100}"),
    "family reservoir": damaged(20, PRUNE, CUBE),
    "family reservoir stdp": damaged(10, PRUNE, "model: {kind: reservoir}, task: recall"),
    "family reservoir span": damaged(20, PRUNE, "model: {kind: reservoir}, task: generate"),
    "family kset": replicated(
        4, f"model: {{kind: kset, cells: 16}}, {ASSEMBLIES}, damage: [{PRUNE}]"
    ),
    "family classical ridge": on_table("{kind: classical}"),
    "family classical logistic": on_table("{kind: classical, learner: logistic}"),
    "family classical stumps": on_table("{kind: classical, learner: stumps}"),
    "damage prune weakest": damaged(200, PRUNE.replace("prune", "prune, order: weakest")),
    "damage prune auto": damaged(100, "{kind: prune, levels: auto}"),
    "damage neuron-loss": damaged(200, PRUNE.replace("prune", "neuron-loss")),
    "damage randomise": damaged(200, "{kind: randomise, levels: [100, 1000, 10000]}"),
    "damage sensitivity": damaged(500, "{kind: sensitivity, levels: [0.5, 0.2, 0.1]}", PARITY),
    "damage scramble": damaged(50, "{kind: scramble, levels: [0.2, 0.5], steps: 10}"),
    "damage decay": damaged(200, "{kind: decay, levels: [0.8, 0.5, 0.2]}"),
    "damage ageing": damaged(
        200,
        "{kind: ageing, sigma: 0.02, growth: 0.0002, levels: [0.002], until_error: 0.5}",
        PARITY,
    ),
    "damage knock-out": damaged(20, "{kind: knock-out, gene: NGF, levels: [0.5, 1]}", CUBE),
    "damage over-express": damaged(20, "{kind: over-express, gene: APP, levels: [1.5, 2]}", CUBE),
    "repair retrain": damaged(20, PRUNE, repair="retrain"),
    "repair rehearse": damaged(20, PRUNE, repair="rehearse"),
    "repair limit-load": damaged(200, PRUNE, repair="{kind: limit-load, keep: 5}"),
    "repair compensate": damaged(200, PRUNE, repair="compensate"),
    "repair protect": damaged(100, PRUNE, repair="{kind: protect, share: 0.1}"),
    "repair slow": damaged(100, SCRAMBLE, PARITY, "{kind: slow, from: 10, pace: 0.5}"),
    "attribution single-lesion": attributed(100, "single-lesion"),
    "attribution shapley": attributed(20, "shapley"),
    **{f"readout {kind}": cube_with(kind) for kind in ["ridge", "esnn", "desnn", "desnn-m"]},
    "readout span": replace(cube_with("span"), usual=20),
    **{f"encode {kind}": encoded(kind) for kind in ["step-forward", "threshold", "bsa"]},
    **{f"reader {suffix}": inspected(f"r.{suffix}") for suffix in ["edf", "bdf", "vhdr", "set"]},
    "reader text": inspected("r.csv", 30),
    "reader nii": inspected("r.nii", 30),
    "reader nii.gz": inspected("r.nii.gz", 30),
    "reader table": checked(
        "rows", 2000, CHARACTERS % "{file: @, label: label}", "p.csv", inputs.write_patterns
    ),
    "reader pictures": checked(
        "pictures",
        100,
        "model: {kind: hopfield}, task: {patterns: {folder: @}}",
        "png",
        inputs.write_pictures,
    ),
    "reader weights": checked(
        "neurons",
        400,
        "model: {kind: feedforward, weights: @, activation: relu}, task: characters",
        "w.npz",
        inputs.write_weights,
    ),
    "command init": Job("nothing", 10, command="init"),
    "command check": on_cohort("{kind: reservoir}", "check study.yaml"),
    "command run, stored": replicated(500, PRUNED, "run study.yaml"),
    "command run, search": on_cohort(
        "{kind: classical}",
        more="search: {method: grid, parameters: {model.penalty: [0.1, 1, 10]}}",
    ),
    "command verify": replicated(500, PRUNED, "verify results/study"),
    "command export": replicated(500, PRUNED, "export results/study"),
    "command predict": on_cohort(
        "{kind: reservoir}", "predict results/study --data @ --out p", True
    ),
    "command calibrate": Job(
        "subjects",
        20,
        f"replicates: 200, {PARITY}, damage: [{SCRAMBLE}]",
        "calibrate results/study @",
        True,
        "v.csv",
        inputs.write_visits,
    ),
    **{
        f"command {command.split()[0]}": replicated(500, PRUNED, command)
        for command in ["list", "status study", "fetch study", "gc --forget study"]
    },
}
