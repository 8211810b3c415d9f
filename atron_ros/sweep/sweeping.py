"""A sweep from start to finish."""

from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from atron_ros.errors import AtronError
from atron_ros.sweep.cluster import cluster_pool
from atron_ros.sweep.dispatch import dispatch, jobs, trials
from atron_ros.sweep.grid import Grid, cells_of, describe
from atron_ros.sweep.job import Job
from atron_ros.sweep.plan import Plan
from atron_ros.sweep.pools import Pool, local_pool
from atron_ros.sweep.progress import Progress
from atron_ros.sweep.provenance import settings_digest
from atron_ros.sweep.results import Results
from atron_ros.sweep.store import FILE, Store
from atron_ros.sweep.tables import write_tables
from atron_ros.world.scenario import DEFAULT_SCENARIO

DEFAULT_SEEDS = 30
DEFAULT_PARENT = Path("atron_sweeps")
_MANY_SETTINGS = 500  # take a second to check


def sweep(
    scenario: str | Path = DEFAULT_SCENARIO,
    vary: Grid | None = None,
    *,
    seeds: int | Iterable[int] = DEFAULT_SEEDS,
    overrides: Mapping[str, Any] | None = None,
    during: Iterable[str] = (),
    folder: str | Path | bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    retry_failed: bool = False,
    progress: bool = True,
) -> Results:
    """Play a scenario once for each seed and setting.

    `vary` maps dotted paths to their values, and every combination is played; or it lists the
    settings themselves, as mappings. `overrides` changes every run, and `during` names the events
    over which robots are measured. With a `folder` the sweep is kept there, and the same call goes
    on with it; True names the folder after the sweep.
    """
    if workers is not None and scheduler is not None:
        raise AtronError("give a number of workers or a scheduler, not both")
    settings, shown = cells_of({} if vary is None else vary), Progress(shown=progress)
    if len(settings) >= _MANY_SETTINGS:
        shown.say(f"Checking {len(settings):,} settings")
    plan = Plan.of(scenario, settings, seeds, overrides or {}, during)
    path = _folder(folder, plan)
    for warning in plan.warnings:
        shown.warn(warning)
    with ExitStack() as held:
        held.callback(shown.end_line)
        pool = None
        if not (path and (path / FILE).exists()):
            pool = held.enter_context(_pool(plan, workers, scheduler, shown))
            deque(dispatch(pool, trials(plan, pool.slots()), lambda *_: None), maxlen=0)
        if path:
            path.mkdir(parents=True, exist_ok=True)
        store = Store(path)
        try:
            held.enter_context(store.owned(plan.design))
        except AtronError:
            store.close()
            raise
        if path:
            shown.say(f"Sweep: {path}")
        if retry_failed:
            store.forget_failures()
        missing = store.missing(plan.design.runs)
        shown.begin(len(missing), int((~missing).sum()), store.count_failures())
        if missing.any():
            pool = pool or held.enter_context(_pool(plan, workers, scheduler, shown))
            _play(plan, jobs(plan, missing, pool.slots()), pool, store, shown)
        results = Results(store)
        if path:
            write_tables(results, path)
    return results


def _play(plan: Plan, planned: Iterable[Job], pool: Pool, store: Store, shown: Progress) -> None:
    def on_death(job: Job, cause: str) -> None:
        more = f" and {len(job.runs) - 1} more" if len(job.runs) > 1 else ""
        shown.warn(f"{describe(plan.design.run(job.runs[0].number))}{more}: {cause}; trying again")

    try:
        for outcomes in dispatch(pool, planned, on_death):
            store.add(outcomes)
            shown.add(len(outcomes), sum(bool(each.error) for each in outcomes))
    except (KeyboardInterrupt, SystemExit, AtronError):
        if store.folder:
            shown.say(f"Stopped at {shown.done:,} of {shown.runs:,} runs; repeat it to go on")
        raise


def _pool(
    plan: Plan, workers: int | None, scheduler: str | None, shown: Progress
) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return local_pool(workers, plan.design.code)
    return cluster_pool(scheduler, plan, shown.warn)


def _folder(folder: str | Path | bool, plan: Plan) -> Path | None:
    if folder is False:
        return None
    if folder is True:
        folder = DEFAULT_PARENT / f"{plan.design.name}_{settings_digest(plan.design)[:8]}"
    path = Path(folder).expanduser()
    if path.exists() and not (path / FILE).exists() and any(path.iterdir()):
        raise AtronError(f"{path}: not empty, and not a sweep's folder; name a new folder")
    return path
