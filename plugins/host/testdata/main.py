import concurrent.futures
import contextlib
import datetime
import os
import time
from typing import Optional

import helper
import wftui

print("a stray print before the first line")


@wftui.step("all")
def everything(job, needed: int, prefix="x", tags=["a"]):
    """Do everything"""
    print("a stray print")
    job.set_prop("title", job.props["title"] + helper.MARK)
    job.set_props({"old": None, "when": datetime.datetime(2027, 3, 1, tzinfo=datetime.timezone.utc)})
    job.add("/content/new", "nt:unstructured", {"n": 1})
    job.set("/content/new", "m", 2.5)
    job.move("/content/new", "/content/moved")
    job.write_file("/content/file", "text/plain", "é" * 100_000)
    job.set_var("seen", [
        needed, prefix, tags, job.props["title"], job.node("/content/moved")["props"]["m"], job.node("/content/new"),
        job.children("/content"), job.query("property=n&property.value=1"), len(job.read_file("/content/file")),
        job.setting("region"), job.vars["given"], job.initiator, job.key,
    ])
    job.remove("/content/file")
    job.activate(job.payload)
    job.route("left")
    job.start("other", job.payload, {"n": 1})
    job.send("legal", "Subject", "Text")
    job.comment("with " + job.setting("token"))
    job.log("careful", "warn")
    job.progress(0.5)


@wftui.step("act", timeout="1h")
def act(job, gate=""):
    job.set_prop("visits", job.props.get("visits", "") + "x")
    job.progress(0, "arrived")
    with contextlib.suppress(FileNotFoundError):
        open(gate).read()
    deed = job.payload.rpartition("/")[2]
    if deed == "raise":
        helper.fail()
    elif deed == "refuse":
        raise wftui.Permanent("not this one")
    elif deed == "exit":
        print("cannot stomach it")
        os._exit(3)
    elif deed == "hang":
        time.sleep(600)
    elif deed == "object":
        job.set_prop("bad", {"a": 1})
    elif deed == "nan":
        job.set_prop("visits", float("nan"))
    elif deed == "function":
        job.set_prop("visits", job.initiator.upper)
    elif deed == "wrap":
        try:
            helper.fail()
        except ValueError as error:
            raise RuntimeError("outer") from error


earlier_jobs = []


@wftui.step("careless")
def careless(job, tags=["a"]):
    for earlier in earlier_jobs:
        with contextlib.suppress(RuntimeError):
            earlier.set_prop("late", True)
            earlier.log("late")
    earlier_jobs.append(job)
    tags.append("b")
    job.set_props({"tags": tags, "dates": [datetime.date(2027, 3, 1)]})
    tags.append("too late")
    paths = ["/content", job.payload] * 50
    with concurrent.futures.ThreadPoolExecutor(8) as threads:
        assert [node["name"] for node in threads.map(job.node, paths)] == [path.rpartition("/")[2] for path in paths]


@wftui.step("open")
def takes_others(job, needed: int, depth: Optional[int] = None, **others):
    job.set_var("seen", [needed, depth, others])


@wftui.step("set-there")
def set_there(job, path="", value=1):
    job.set(path, "hit", value)


@wftui.rule("link-exists")
def link_exists(job):
    return job.node(job.props.get("link")) is not None


@wftui.rule("rule-says")
def rule_says(job, answer):
    return answer


@wftui.check("check-says")
def check_says(job, answer):
    return answer


@wftui.chooser("owner")
def owner(job, fallback="nobody"):
    return job.props.get("owner", fallback)


@wftui.check("titled")
def titled(job):
    return False, "No title"


@wftui.rule("writes")
def writes(job):
    job.set_prop("a", 1)
    return True


wftui.serve()
