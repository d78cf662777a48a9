"""Runs a plugin's parts in tests, on content in memory. `wftui plugin update-sdk` replaces this file.

    site = Site()
    site.add_page("/content/news", {"jcr:title": "News"})
    site.run(stamp, "/content/news", initiator="author")
    site.props("/content/news")["requestedBy"]
"""

import copy
import json
import time
import types

import wftui

_EDITS = {"set", "add", "move", "remove", "write_file"}
_READ_ONLY = {"comment", "log", "progress"}


class Site:
    """Content for one test. Give `settings` by name, and `queries` as the paths that each statement selects."""

    def __init__(self, settings=None, queries=None):
        self.settings, self.queries = dict(settings or {}), dict(queries or {})
        self._nodes = {"/": {"type": "sling:Folder", "props": {}}}

    def add_node(self, path, node_type, props=None):
        _Attempt(self, self._nodes).add(path, node_type, props or {})

    def add_page(self, path, props=None):
        self.add_node(path, "cq:Page")
        self.add_node(path + "/jcr:content", "cq:PageContent", props)

    def node(self, path):
        return _Attempt(self, self._nodes).node(path)

    def props(self, path):
        """The properties of a node's jcr:content, or of the node itself if it has none."""
        return _Attempt(self, self._nodes).body(path)["props"]

    def run(self, part, payload, args=None, **call):
        """Makes one attempt, and keeps its edits unless it raises. `call` may give initiator, vars, attempt and so on.

        The result has `returned`, `vars`, `comment`, and in `actions` all that the part did, such as mails and starts.
        """
        call = {"payload": payload, "initiator": "admin", "instance": 1, "model": "test", "step": "test",
                "attempt": 1, "key": "test-key", "now": time.time() * 1000, **copy.deepcopy(call)}
        attempt = _Attempt(self, copy.deepcopy(self._nodes), payload)
        job = wftui.Job(call, attempt)
        returned = part.run(job, args or {})
        attempt.tell({"do": job._end()})
        kind = part.run.declaration["kind"]
        if kind != "step" and any(action["op"] not in _READ_ONLY for action in attempt.actions):
            raise wftui.Permanent(f"a {kind} may only read; make the change in a step")
        self._nodes = attempt.nodes
        comments = [""] + [action["text"] for action in attempt.actions if action["op"] == "comment"]
        return types.SimpleNamespace(returned=returned, vars=job.vars, comment=comments[-1], actions=attempt.actions)


class _Attempt:
    """Stands in for wftui during one call."""

    def __init__(self, site, nodes, payload=None):
        self.site, self.nodes, self.payload, self.actions = site, nodes, payload, []

    def tell(self, message):
        for action in json.loads(wftui._encode(message))["do"]:
            self.actions.append(action)
            if action["op"] in _EDITS:
                getattr(self, action["op"])(**{name: value for name, value in action.items() if name != "op"})

    def ask(self, message):
        self.tell(message)
        path, text = message["ask"].get("path"), message["ask"].get("text")
        answers = {
            "props": lambda: self.body(self.payload)["props"],
            "node": lambda: self.node(path),
            "children": lambda: self.children(path),
            "query": lambda: self.site.queries[text],
            "read_file": lambda: self.existing(path)["data"],
            "setting": lambda: self.site.settings.get(text, ""),
        }
        return {"answer": copy.deepcopy(answers[message["ask"]["op"]]())}

    def existing(self, path):
        if path not in self.nodes:
            raise wftui.Permanent(f"there is no node at {path}")
        return self.nodes[path]

    def body(self, path):
        return self.nodes.get(path + "/jcr:content") or self.existing(path)

    def children(self, path):
        return [other.rpartition("/")[2] for other in self.nodes if other != "/" and other.rpartition("/")[0] == path.rstrip("/")]

    def subtree(self, path):
        self.existing(path)
        return [other for other in self.nodes if other == path or other.startswith(path + "/")]

    def node(self, path):
        if path not in self.nodes:
            return None
        names = [name for name in self.children(path) if "/jcr:content/" in f"{path}/{name}/"]
        return {"name": path.rpartition("/")[2], "type": self.nodes[path]["type"], "props": self.nodes[path]["props"],
                "children": [self.node(f"{path}/{name}") for name in names]}

    def set(self, values, path=None):
        props = (self.existing(path) if path else self.body(self.payload))["props"]
        for name, value in values.items():
            props[name] = value["value"] if isinstance(value, dict) else value
            if value is None:
                del props[name]

    def add(self, path, type, values):
        if path in self.nodes:
            raise wftui.Permanent(f"there is already a node at {path}")
        parent = path.rpartition("/")[0] or "/"
        if parent not in self.nodes:
            self.add(parent, "sling:Folder", {})
        self.nodes[path] = {"type": type, "props": {}}
        self.set(values, path)

    def move(self, path, target):
        moved = {target + other[len(path):]: self.nodes.pop(other) for other in self.subtree(path)}
        self.add(target, "", {})
        self.nodes.update(moved)

    def remove(self, path):
        for other in self.subtree(path):
            del self.nodes[other]

    def write_file(self, path, type, data):
        if path in self.nodes:
            node_type = self.nodes[path]["type"]
            if node_type == "dam:Asset":
                self.nodes[path]["data"] = data
                return
            if node_type != "nt:file":
                raise wftui.Permanent(f"{path} is a {node_type}, not a file")
            self.remove(path)
        self.add(path, "nt:file", {})
        self.add(path + "/jcr:content", "nt:resource", {"jcr:mimeType": type})
        self.nodes[path]["data"] = data
