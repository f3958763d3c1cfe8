"""The parts of the campaign of link faults that create something: submissions and runs."""

import itertools
from concurrent.futures import ThreadPoolExecutor

from bench import wait_for

WRITE_FAULTS = ["request lost", "reply lost", "client killed", "busy", "server error"]
LINES = 300
# Beside its Job, this makes a claim, a Secret and a Service. No node takes it, which keeps the campaign short.
SUBMISSION = (
    "-i gpuperch.local/busybox:1 --pvc :1Mi:/data -e API_TOKEN=x --service-type nodeport --port 80 --interactive "
    "--node-selector pool=none --command -- true"
)
OBJECTS = ["/apis/batch/v1/NS/jobs", "/api/v1/NS/secrets", "/api/v1/NS/services", "/api/v1/NS/persistentvolumeclaims"]
PROGRAM = f"""echo "$1" >> /data/starts
for line in $(seq {LINES}); do echo "line $line of $1"; [ $((line % 60)) != 0 ] || sleep 1; done
"""


def write_fault(request, generator, share=0.4):
    is_write = not request.startswith("GET") and "dryRun" not in request and "selfsubject" not in request
    return (generator.choice(WRITE_FAULTS), 0) if is_write and generator.random() < share else None


def in_parallel(stage, count, workers, choose, work):
    """Calls work(name, link, environment) until each worker's link is spent."""

    def until_spent(worker, link, environment):
        for number in itertools.takewhile(lambda _: not link.is_spent, itertools.count()):
            work(f"w{worker}-{number}-job", link, environment)

    links = [stage.link(len(range(worker, count, workers)), choose) for worker in range(workers)]
    with ThreadPoolExecutor(workers) as pool:
        for each in [pool.submit(until_spent, worker, *link) for worker, link in enumerate(links)]:
            each.result()


def objects_of(stage, name):
    return [[each for each in stage.items(path) if name in each["metadata"]["name"]] for path in OBJECTS]


def remove_claims(stage, name):
    for claim in objects_of(stage, name)[3]:
        if "deletionTimestamp" not in claim["metadata"]:
            stage.request("DELETE", f"{OBJECTS[3]}/{claim['metadata']['name']}")


def submissions(stage, count):
    """As its user would, it gives the same command again until that works, and deletes the job in the end."""

    def submit(name, link, environment):
        errors = set()

        def has_job():
            status, _, said = stage.run(environment, "submit", name, *SUBMISSION.split(), link=link)
            stage.outcomes["submitted" if status == 0 else "killed" if status < 0 else "failed"] += 1
            errors.add(said)
            stage.check(
                f"A claim pvc-{name}-0 already exists" not in said or objects_of(stage, name)[0],
                f"{name} has left a claim that the next attempt refuses",
            )
            return status == 0 or ("already exists" in said and is_one_of_each())

        def is_one_of_each():
            living = [
                [each for each in kind if "deletionTimestamp" not in each["metadata"]]
                for kind in objects_of(stage, name)
            ]
            return [len(kind) for kind in living] == [1, 1, 1, 1] and not living[0][0]["spec"].get("suspend")

        assert any(has_job() for _ in range(200)), errors
        stage.check(comes_true(is_one_of_each), f"{name} is not one whole job: {objects_of(stage, name)}")
        labels = [claim["metadata"].get("labels", {}) for claim in objects_of(stage, name)[3]]
        stage.check(not any("gpuperch/incomplete" in each for each in labels), f"{name}'s claim still counts as unused")
        stage.request("DELETE", f"/apis/batch/v1/NS/jobs/{name}?propagationPolicy=Background")
        stage.check(comes_true(lambda: not any(objects_of(stage, name)[:3])), f"{name} has left something behind")
        remove_claims(stage, name)

    # Many, since a write whose fate is unknown is looked for during half a minute.
    in_parallel(stage, count, 40, write_fault, submit)


def comes_true(condition):
    try:
        wait_for(condition, 60)
    except TimeoutError:
        return False
    return True


def run_fault(request, generator):
    if "watch=1" in request or "follow=" in request:
        return generator.choice(
            [("cut after seconds", generator.uniform(0.2, 2)), ("cut after bytes", generator.randrange(4000)), None]
        )
    return write_fault(request, generator, 0.15)


def runs(stage, count):
    """The program must start once at most, and a run that ends with status 0 must have shown each line once."""
    code, volume = stage.folder / "code", stage.bench.remote / "runs"
    code.mkdir()
    volume.mkdir(mode=0o777)
    (code / "train.sh").write_text(PROGRAM)
    (volume / "starts").touch()
    flags = ["--code", code, "-i", "gpuperch.local/busybox:1", "-v", f"{stage.bench.node_path}/runs:/data"]

    def run(name, link, environment):
        status, out, said = stage.run(environment, "run", name, *flags, "--", "sh", "train.sh", name, link=link)
        stage.outcomes["ended" if status == 0 else "killed" if status < 0 else "failed"] += 1
        lines = [f"line {line} of {name}" for line in range(1, LINES + 1)]
        shown = out.splitlines()
        stage.check(shown == (lines if status == 0 else lines[: len(shown)]), f"{name} lost or doubled lines ({said})")
        starts = (volume / "starts").read_text().split().count(name)
        stage.check(starts == 1 or (starts == 0 and status != 0), f"{name} started {starts} times")
        if objects_of(stage, name)[0]:
            stage.request("DELETE", f"/apis/batch/v1/NS/jobs/{name}?propagationPolicy=Background")
        stage.check(comes_true(lambda: not any(objects_of(stage, name))), f"{name} has left something behind")

    in_parallel(stage, count, 8, run_fault, run)
