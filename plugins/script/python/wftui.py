"""All that a wftui plugin in Python needs. `wftui plugin update-sdk` replaces this file.

    @wftui.step("acme-stamp")
    def stamp(job, property="requestedBy"):
        "Record who asked for the review"
        job.set_prop(property, job.initiator)

    wftui.serve()

A function's further parameters are the part's arguments, and the first line of its docstring is its label.
"""

import base64
import copy
import datetime
import inspect
import json
import math
import os
import re
import threading
import traceback

_parts = {}
_PAYLOAD = object()  # a default that no path from content can be mistaken for
_TYPES = {"str": "text", "int": "whole number", "float": "number", "bool": "boolean", "list": "list of any", "dict": "map"}


class Permanent(Exception):
    """An error that another attempt would not cure. All other errors are retried."""


def step(name, **options):
    """Declares work for `process` or `external`. Options: label, timeout ("5m"), concurrency, outside."""
    return _declare("step", name, options)


def chooser(name, **options):
    """Declares a function that returns the user or group who gets a task. It may only read."""
    return _declare("chooser", name, options)


def rule(name, **options):
    """Declares a function that returns whether a branch is taken. It may only read."""

    def conclude(job, answer):
        if _is_verdict(answer):  # which would count as true, whatever it says
            return _give_verdict(job, answer)
        return answer if answer is None else bool(answer)

    return _declare("rule", name, options, conclude)


def check(name, **options):
    """Declares a rule that returns its answer and a message for people: `return False, "No title"`."""

    def conclude(job, answer):
        if _is_verdict(answer):
            return _give_verdict(job, answer)
        if not isinstance(answer, bool):  # a message alone would count as true
            raise Permanent(f'a check returns True, False, or a pair such as (False, "No title"), not {answer!r:.80}')
        return answer

    return _declare("rule", name, options, conclude)


def _is_verdict(answer):
    if isinstance(answer, dict):
        return "ok" in answer
    if isinstance(answer, list):
        return len(answer) == 2 and any(isinstance(item, bool) for item in answer)
    return isinstance(answer, tuple) and len(answer) == 2


def _give_verdict(job, verdict):
    ok, message = (verdict["ok"], verdict.get("message")) if isinstance(verdict, dict) else verdict
    if isinstance(message, bool) and not isinstance(ok, bool):  # the message would count as true
        raise Permanent(f'the answer comes before its message, as in (False, "No title"), not {verdict!r:.80}')
    job.comment(message or "")
    return bool(ok)


def _declare(kind, name, options, conclude=lambda job, returned: returned):
    if not isinstance(name, str):
        raise TypeError(f'a {kind} needs a name, as in @wftui.{kind}("acme-something")')
    for option in options.keys() - {"label", "timeout", "concurrency", "outside"}:
        raise TypeError(f"{option} is no option; there are label, timeout, concurrency and outside")

    def register(function):
        if (kind, name) in _parts:
            raise ValueError(f"the {kind} {name} is declared twice")

        parameters = list(inspect.signature(function).parameters.values())[1:]
        # Each call gets a copy of these, or what one added to a list would show in the next.
        mutable_defaults = {each.name: each.default for each in parameters if isinstance(each.default, (list, dict))}

        def run(job, args):
            if mutable_defaults:
                args = {**copy.deepcopy(mutable_defaults), **args}
            returned = function(job, **args)
            if inspect.iscoroutine(returned):
                import asyncio  # slow to load, and seldom needed

                returned = asyncio.run(returned)
            return None if kind == "step" else conclude(job, returned)

        label = (inspect.getdoc(function) or "").partition("\n")[0]
        run.declaration = {"kind": kind, "name": name, "label": label, "args": [_argument(each) for each in parameters], **options}
        _parts[kind, name] = function.run = run
        return function

    return register


def _argument(parameter):
    if parameter.kind is parameter.VAR_KEYWORD:
        return {"name": "(args)", "type": "map"}
    required = parameter.default is parameter.empty
    type_name = _annotated_type(parameter.annotation) or _TYPES.get(type(parameter.default).__name__, "any")
    return {"name": parameter.name, "type": type_name, "required": required, "default": None if required else parameter.default}


def _annotated_type(annotation):
    """Reads int, list[str], Optional[int] and `int | None` as text, since annotations may be kept as that."""
    words = re.findall(r"\w+", str(annotation).lower())
    names = [word for word in words if word not in ("class", "typing", "optional", "union", "none", "nonetype")]
    if names and names[0] in _TYPES:
        return _TYPES[names[0]] if len(names) == 1 or names[0] in ("list", "dict") else "any"
    return None


class Job:
    """One attempt at a part. Its writes commit together with the step, or not at all; later reads see them."""

    def __init__(self, call, host):
        self._call, self._host, self._actions = call, host, []
        self._lock, self._ended = threading.RLock(), False  # threads of one call take turns on the pipes
        self._props = call.get("props")
        self.payload = call["payload"]  # a content path, or a URL
        self.initiator = call["initiator"]
        self.vars = call.get("vars") or {}

    instance = property(lambda self: self._call["instance"], doc="0 if the part runs without one")
    model = property(lambda self: self._call["model"])
    step = property(lambda self: self._call["step"])
    attempt = property(lambda self: self._call["attempt"], doc="Counts from 1")
    key = property(lambda self: self._call["key"], doc="The same for every attempt, for systems that must act only once")
    now = property(lambda self: datetime.datetime.fromtimestamp(self._call["now"] / 1000, datetime.timezone.utc))
    callback_token = property(lambda self: self._call.get("callback_token", ""))
    callback_url = property(lambda self: self._call.get("callback_url", ""))
    polling = property(lambda self: self._call.get("polling", False))

    @property
    def props(self):
        """The properties of the payload's jcr:content, or of the payload itself if it has none."""
        if self._props is None:
            self._props = self._ask("props")
        return self._props

    def node(self, path=_PAYLOAD):
        """{name, type, props, children} with all under its jcr:content, or None. By default the payload."""
        if not path:  # as from a property that is not set
            return None
        return self._ask("node", path=self.payload if path is _PAYLOAD else path)

    def children(self, path):
        return self._ask("children", path=path)

    def query(self, statement):
        """The paths that a QueryBuilder, XPath, JCR-SQL2 or SQL statement selects."""
        return self._ask("query", text=statement)

    def read_file(self, path):
        """The bytes of a file, or of an asset's original."""
        return base64.b64decode(self._ask("read_file", path=path))

    def setting(self, name):
        """One of the plugin's settings or secrets from wftui.yaml, or ""."""
        return self._ask("setting", text=name)

    def set_prop(self, name, value):
        """Sets text, a number, a boolean, a datetime, or a list of those. None removes the property."""
        self.set_props({name: value})

    def set_props(self, values):
        self._edit("set", values=_properties(values))

    def set(self, path, name, value):
        if not path:  # which wftui would take to mean the payload
            raise Permanent(f"set needs the path of a node, not {path!r}")
        self._edit("set", path=path, values=_properties({name: value}))

    def add(self, path, node_type, props=None):
        self._edit("add", path=path, type=node_type, values=_properties(props or {}))

    def move(self, path, target):
        self._edit("move", path=path, target=target)

    def remove(self, path):
        self._edit("remove", path=path)

    def write_file(self, path, media_type, data):
        """Makes or replaces a file, or replaces an asset's original."""
        data = data.encode() if isinstance(data, str) else data
        self._edit("write_file", path=path, type=media_type, data=base64.b64encode(data).decode())

    def activate(self, path):
        self._do("activate", path=path)

    def deactivate(self, path):
        self._do("deactivate", path=path)

    def version(self, path, label):
        self._do("version", path=path, text=label)

    def set_var(self, name, value):
        self._do("set_vars", values={name: _plain(value)})
        self.vars[name] = value

    def route(self, route):
        """Picks a branch of the `or` that follows the step."""
        self._do("route", text=route)

    def start(self, model, payload, variables=None):
        self._do("start", model=model, path=payload, values=_plain(dict(variables or {})))

    def terminate(self, reason):
        self._do("terminate", text=reason)

    def send(self, to, subject, text, cc=()):
        """Queues a mail to users, groups or addresses."""
        self._do("send", to=_listed(to), cc=_listed(cc), subject=subject, text=text)

    def comment(self, remark):
        """Sets the remark that the instance's history shows for this step."""
        self._do("comment", text=str(remark))

    def done(self):
        """Reports that an external step's job has finished."""
        self._do("done")

    def log(self, message, level="info"):
        self._tell("log", text=str(message), level=level)

    def progress(self, completed, message=""):
        """Tells people how far the step is, from 0 to 1."""
        self._tell("progress", completed=completed, text=message)

    def _do(self, op, **parameters):
        with self._lock:
            self._require_call()
            self._actions.append({"op": op, **parameters})

    def _edit(self, op, **parameters):
        self._props = None
        self._do(op, **parameters)

    def _tell(self, op, **parameters):
        with self._lock:
            self._do(op, **parameters)
            self._host.tell(self._message())

    def _ask(self, op, **parameters):
        with self._lock:
            self._require_call()
            reply = self._host.ask(self._message(ask={"op": op, **parameters}))
        if "error" in reply:
            raise (Permanent if reply.get("permanent") else RuntimeError)(reply["error"])
        return reply["answer"]

    def _message(self, **rest):
        actions, self._actions = self._actions, []
        return {"do": actions, **rest}

    def _require_call(self):
        """What a job said later would be taken for part of the process's next call."""
        if self._ended:
            raise RuntimeError(f"the job on {self.payload} was used after its call had ended; wait for threads before you return")

    def _end(self):
        """Returns the actions that have not been sent."""
        with self._lock:
            self._ended = True
            return self._message()["do"]


def _listed(names):
    return [names] if isinstance(names, str) else list(names)


def _plain(value):
    """Copies a value as JSON holds it, so that a mistake fails where it is made, and later changes have no effect."""
    if value is None or isinstance(value, (str, int)) or isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    raise Permanent(f"wftui cannot keep {value!r:.80}; use text, numbers, booleans, dates, lists and dicts")


def _property(value):
    items = value if isinstance(value, (list, tuple)) else [value]
    if items and all(isinstance(item, datetime.date) for item in items):
        return {"type": "Date", "value": _plain(value)}
    return _plain(value)


def _properties(values):
    return {name: value if type(value) is str else _property(value) for name, value in dict(values).items()}


_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=_plain).encode


class _Pipes:
    """The line protocol: wftui writes to descriptor 3, and reads descriptor 4."""

    def __init__(self):
        for descriptor in 3, 4:
            os.set_inheritable(descriptor, False)
        self.lines, self._out = open(3, encoding="utf-8", newline="\n"), open(4, "wb")

    def tell(self, message):
        self._out.write((_encode(message) + "\n").encode(errors="replace"))
        self._out.flush()

    def ask(self, message):
        self.tell(message)
        return json.loads(self.lines.readline())


def _describe(error, causes=3):
    """A heading, by which failures are grouped, then the script's own frames, and then the same of its cause."""
    heading = str(error) if isinstance(error, Permanent) else f"{type(error).__name__}: {error}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    trace = "".join(traceback.format_list(frames[-15:])).replace(os.getcwd() + "/", "").replace('File "./', 'File "')
    cause = error.__cause__ if error.__suppress_context__ else error.__context__
    if cause and causes:
        trace += "caused by " + _describe(cause, causes - 1)
    return f"{heading or type(error).__name__}\n{trace}".rstrip()


def serve():
    """Serves the declared parts until wftui stops the plugin. Anywhere else, as in a test, it returns at once."""
    if os.environ.pop("WFTUI_SCRIPT", None) is None:
        return
    pipes = _Pipes()
    pipes.tell({"parts": [run.declaration for run in _parts.values()]})
    for line in pipes.lines:
        call = json.loads(line)
        job = Job(call, pipes)
        try:
            returned = _parts[call["kind"], call["name"]](job, call["args"] or {})
            pipes.tell({"do": job._end(), "return": returned})
        except Exception as error:
            job._end()
            pipes.tell({"error": _describe(error), "permanent": isinstance(error, Permanent)})
