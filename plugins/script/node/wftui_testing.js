// Runs a plugin's parts in tests, on content in memory. `wftui plugin update-sdk` replaces this file.
//
//   const site = new Site();
//   site.addPage("/content/news", { "jcr:title": "News" });
//   await site.run(stamp, "/content/news", { initiator: "author" });
//   site.props("/content/news").requestedBy;
"use strict";

const { posix } = require("node:path");
const { Job, Permanent } = require("./wftui.js");

const EDITS = ["set", "add", "move", "remove", "write_file"];
const READ_ONLY = ["comment", "log", "progress"];

/** Content for one test. Give `settings` by name, and `queries` as the paths that each statement selects. */
class Site {
  #nodes = new Map([["/", { type: "sling:Folder", props: {} }]]);

  constructor({ settings = {}, queries = {} } = {}) { Object.assign(this, { settings, queries }); }

  addNode(path, type, props = {}) { new Attempt(this, this.#nodes).add({ path, type, values: props }); }

  addPage(path, props = {}) {
    this.addNode(path, "cq:Page");
    this.addNode(`${path}/jcr:content`, "cq:PageContent", props);
  }

  node(path) { return new Attempt(this, this.#nodes).node(path); }

  /** The properties of a node's jcr:content, or of the node itself if it has none. */
  props(path) { return new Attempt(this, this.#nodes).body(path).props; }

  /**
   * Makes one attempt, and keeps its edits unless it throws. `call` may give args, initiator, vars, attempt and so on.
   * The result has `returned`, `vars`, `comment`, and in `actions` all that the part did, such as mails and starts.
   */
  async run(part, payload, call = {}) {
    const usual = { payload, initiator: "admin", instance: 1, model: "test", step: "test", attempt: 1, key: "test-key", now: Date.now() };
    const attempt = new Attempt(this, structuredClone(this.#nodes), payload);
    const job = new Job({ ...usual, ...structuredClone(call) }, attempt);
    const returned = await part.run(job, call.args);
    attempt.tell({ do: job.end() });
    const { kind } = part.declaration;
    const { actions } = attempt;
    if (kind !== "step" && actions.some(({ op }) => !READ_ONLY.includes(op))) throw new Permanent(`a ${kind} may only read; make the change in a step`);
    this.#nodes = attempt.nodes;
    return { returned, vars: job.vars, comment: actions.findLast(({ op }) => op === "comment")?.text ?? "", actions };
  }
}

/** Stands in for wftui during one call. */
class Attempt {
  actions = [];

  constructor(site, nodes, payload) { Object.assign(this, { site, nodes, payload }); }

  tell(message) {
    for (const action of JSON.parse(JSON.stringify(message.do))) {
      this.actions.push(action);
      if (EDITS.includes(action.op)) this[action.op](action);
    }
  }

  ask(message) {
    this.tell(message);
    const { op, path, text } = message.ask;
    if (op === "query" && !(text in this.site.queries)) throw new Error(`site.queries has no answer for ${text}`);
    const answers = {
      props: () => this.body(this.payload).props,
      node: () => this.node(path),
      children: () => this.children(path),
      query: () => this.site.queries[text],
      read_file: () => this.existing(path).data,
      setting: () => this.site.settings[text] ?? "",
    };
    return { answer: structuredClone(answers[op]()) };
  }

  existing(path) {
    if (!this.nodes.has(path)) throw new Permanent(`there is no node at ${path}`);
    return this.nodes.get(path);
  }

  body(path) { return this.nodes.get(`${path}/jcr:content`) ?? this.existing(path); }

  children(path) {
    return [...this.nodes.keys()].filter((other) => other !== "/" && posix.dirname(other) === path).map((other) => posix.basename(other));
  }

  subtree(path) {
    this.existing(path);
    return [...this.nodes].filter(([other]) => other === path || other.startsWith(`${path}/`));
  }

  node(path) {
    if (!this.nodes.has(path)) return null;
    const { type, props } = this.nodes.get(path);
    const below = this.children(path).map((name) => `${path}/${name}`).filter((child) => `${child}/`.includes("/jcr:content/"));
    return { name: posix.basename(path), type, props, children: below.map((child) => this.node(child)) };
  }

  set({ path, values }) {
    const { props } = path ? this.existing(path) : this.body(this.payload);
    for (const [name, value] of Object.entries(values)) {
      if (value === null) delete props[name];
      else props[name] = value.value ?? value;
    }
  }

  add({ path, type, values = {} }) {
    if (this.nodes.has(path)) throw new Permanent(`there is already a node at ${path}`);
    if (!this.nodes.has(posix.dirname(path))) this.add({ path: posix.dirname(path), type: "sling:Folder" });
    this.nodes.set(path, { type, props: {} });
    this.set({ path, values });
  }

  move({ path, target }) {
    const moved = this.subtree(path);
    this.remove({ path });
    this.add({ path: target });
    for (const [other, node] of moved) this.nodes.set(target + other.slice(path.length), node);
  }

  remove({ path }) {
    for (const [other] of this.subtree(path)) this.nodes.delete(other);
  }

  write_file({ path, type, data }) {
    const existing = this.nodes.get(path);
    if (existing?.type === "dam:Asset") {
      existing.data = data;
      return;
    }
    if (existing && existing.type !== "nt:file") throw new Permanent(`${path} is a ${existing.type}, not a file`);
    if (existing) this.remove({ path });
    this.add({ path, type: "nt:file" });
    this.add({ path: `${path}/jcr:content`, type: "nt:resource", values: { "jcr:mimeType": type } });
    this.nodes.get(path).data = data;
  }
}

module.exports = { Site };
