// Defines what a script sees: the names that expressions have, and the read-only part of AEM's
// scripting API that OR splits and goto steps use.
(function ({ payload, initiator, readVars, readProps, readNode, isOfType, unsupported, isAEM }) {
  const has = (object, key) => Object.prototype.hasOwnProperty.call(object, key);
  const isSet = (value) => value !== null && value !== undefined;

  // unsupported(message) ends the script in a way that it cannot catch. AEM would have carried the call out,
  // so the answer of a catch block is not the one that AEM gave.
  function readOnly() {
    unsupported("a condition cannot change variables or content; use a step for that");
  }

  // A script may declare a variable of the same name as any of these.
  function lazy(name, make) {
    let value;
    Object.defineProperty(globalThis, name, {
      configurable: true,
      get: () => (value ??= make()),
      set: (replacement) => { value = replacement; },
    });
  }

  // host makes members one of AEM's objects. As in Rhino, x.name is short for x.getName() or x.isName(), and
  // as in Sling, an entry of a node or a map comes before that. A Java method that isMissing fails, where
  // undefined would quietly decide a branch. An object without entries has nothing but Java's methods.
  function host(what, members, entry = () => null, isMissing = () => true) {
    return new Proxy(members, {
      get(_, key) {
        if (typeof key === "symbol" || key === "toJSON" || key in members) return members[key];
        const value = entry(key);
        if (isSet(value)) return value;
        const name = key.charAt(0).toUpperCase() + key.slice(1);
        const getter = members["get" + name] ?? members["is" + name];
        if (getter?.length === 0) return getter();
        if (![key, "get" + name, "is" + name].some(isMissing)) return undefined;
        unsupported(what + " has no " + key + " that a condition can read");
      },
      set: readOnly,
    });
  }

  const oneOf = (names) => (name) => names.split(/\s+/).includes(name);
  const isMapMethod = oneOf("getClass isEmpty size keySet entrySet values containsValue getOrDefault");
  const isNodeMethod = oneOf(`adaptTo getClass getSession getDepth getAncestor getIndex getIdentifier getUUID getDefinition
    getNodes getChildren getProperties getPrimaryItem getMixinNodeTypes getReferences getWeakReferences getSharedSet
    getBaseVersion getVersionHistory getLock hasNodes hasProperties holdsLock isLocked isCheckedOut isNew isModified isNode isSame`);

  let variables;
  const allVariables = () => (variables ??= JSON.parse(readVars()) ?? {});

  // A Java class is only good for naming a type, as in get(name, java.lang.String).
  function javaName(name) {
    const call = function () {
      unsupported("Java is not available: " + name);
    };
    return new Proxy(call, { get: (_, key) => (key === "name" ? name : javaName(name + "." + String(key))) });
  }

  function convert(value, type) {
    switch (type.toLowerCase()) {
      case "string":
        return String(value);
      case "boolean":
        return String(value).toLowerCase() === "true";
      case "number": case "integer": case "long": case "double":
        return Number(value);
      case "date": case "calendar":
        return new Date(value);
      default:
        return value;
    }
  }

  function metaDataMap() {
    const values = allVariables();
    const containsKey = (name) => has(values, name) && isSet(values[name]);
    return host("the metadata map", {
      containsKey,
      get(name, defaultOrType = null) {
        const isType = typeof defaultOrType === "function";
        if (!containsKey(name)) return isType ? null : defaultOrType;
        const type = isType ? defaultOrType.name.split(".").filter((part) => part !== "class").pop() : typeof defaultOrType;
        return convert(values[name], type);
      },
      put: readOnly,
      remove: readOnly,
    }, (name) => (containsKey(name) ? values[name] : null), isMapMethod);
  }

  function resolve(base, relative) {
    const names = [];
    for (const name of (base + "/" + relative).split("/")) {
      if (name === "..") names.pop();
      else if (name !== "" && name !== ".") names.push(name);
    }
    return "/" + names.join("/");
  }

  const lastName = (path) => path.slice(path.lastIndexOf("/") + 1);
  const propertiesAt = (path) => JSON.parse(readNode(resolve(path, ".")));
  const nodeExists = (path) => propertiesAt(path) !== null;

  function valueAt(path) {
    const properties = propertiesAt(resolve(path, "..")) ?? {};
    return has(properties, lastName(path)) ? properties[lastName(path)] : null;
  }

  const propertyExists = (path) => isSet(valueAt(path));

  function valueMembers(value) {
    return {
      getString: () => convert(value, "string"),
      toString: () => convert(value, "string"),
      getBoolean: () => convert(value, "boolean"),
      getLong: () => Math.trunc(convert(value, "long")),
      getDouble: () => convert(value, "double"),
      getDate: () => convert(value, "date"),
    };
  }

  const jcrValue = (value) => host("a value", valueMembers(value));

  function getProperty(path) {
    const value = valueAt(path);
    if (!isSet(value)) throw new Error("there is no property at " + path);
    return host("the property " + path, {
      ...valueMembers(value),
      getValue: () => jcrValue(value),
      getValues: () => [value].flat().map(jcrValue),
      isMultiple: () => Array.isArray(value),
      setValue: readOnly,
      remove: readOnly,
    });
  }

  function getNode(path) {
    if (!nodeExists(path)) throw new Error("there is no node at " + path);
    const below = (read) => (relative) => read(resolve(path, relative));
    return host("the node " + path, {
      toString: () => String(path),
      getPath: () => String(path),
      getName: () => lastName(path),
      getParent: () => getNode(resolve(path, "..")),
      getPrimaryNodeType: () => host("a node type", { getName: () => propertiesAt(path)["jcr:primaryType"] }),
      isNodeType: (type) => isOfType(resolve(path, "."), String(type)),
      getNode: below(getNode),
      hasNode: below(nodeExists),
      getProperty: below(getProperty),
      hasProperty: below(propertyExists),
      setProperty: readOnly,
      addNode: readOnly,
      remove: readOnly,
    }, below((at) => (nodeExists(at) ? getNode(at) : valueAt(at))), isNodeMethod);
  }

  const session = host("the session", {
    getNode,
    nodeExists,
    getProperty,
    propertyExists,
    getRootNode: () => getNode("/"),
    getItem: (path) => (nodeExists(path) ? getNode(path) : getProperty(path)),
    itemExists: (path) => nodeExists(path) || propertyExists(path),
    save: readOnly,
  });
  const workflowData = host("workflowData", {
    getPayload: () => payload,
    getPayloadType: () => (payload.startsWith("/") ? "JCR_PATH" : "URL"),
    getMetaDataMap: metaDataMap,
  });
  const workflow = host("the workflow", { getInitiator: () => initiator, getWorkflowData: () => workflowData, getMetaDataMap: metaDataMap });
  const workflowSession = host("workflowSession", { getSession: () => session, adaptTo: () => session });
  const workItem = host("workItem", { getWorkflow: () => workflow, getWorkflowData: () => workflowData });
  const logger = {};
  for (const level of ["Trace", "Debug", "Info", "Warn", "Error"]) {
    logger[level.toLowerCase()] = () => {};
    logger["is" + level + "Enabled"] = () => false;
  }

  Object.assign(globalThis, {
    payload, initiator, workflowData, workflowSession, workItem,
    jcrSession: session,
    graniteWorkflowData: workflowData,
    graniteWorkflowSession: workflowSession,
    graniteWorkItem: workItem,
    log: host("log", logger),
  });
  lazy("vars", allVariables);
  lazy("props", () => JSON.parse(readProps()) ?? {});
  for (const root of ["Packages", "java", "javax", "com", "org"]) lazy(root, () => javaName(root));
  for (const name of ["sling", "args", "metaData"]) lazy(name, () => unsupported(name + " is not available to a condition"));

  // Whatever a try block throws passes through here first; see guardTry. A name or a method that does not
  // exist here may well exist in AEM. Reading from null fails there too, so a script may catch that.
  Object.defineProperty(globalThis, "$screen", {
    value(thrown) {
      const isAboutNull = thrown instanceof TypeError && thrown.message.startsWith("Cannot read property");
      if (isAEM && !isAboutNull && [TypeError, ReferenceError, SyntaxError].some((kind) => thrown instanceof kind)) unsupported(String(thrown));
      throw thrown;
    },
  });

  function equals(other) {
    return this.valueOf() === other?.valueOf();
  }

  Object.assign(String.prototype, {
    equals,
    equalsIgnoreCase(other) { return isSet(other) && this.toLowerCase() === String(other).toLowerCase(); },
    contains(part) { return this.includes(part); },
    isEmpty() { return this.length === 0; },
    matches(pattern) { return new RegExp("^(?:" + pattern + ")$").test(this); },
    replaceAll(pattern, replacement) { return this.replace(new RegExp(pattern, "g"), replacement); },
  });
  Object.defineProperty(String.prototype, "empty", { get: String.prototype.isEmpty });

  // In AEM, a string from a getter is Java's and any other is JavaScript's. Here they are one, so a
  // call on which the two would disagree cannot be answered.
  if (isAEM) {
    const { replace, split } = String.prototype;
    Object.assign(String.prototype, {
      replace(part, replacement) {
        if (typeof part === "string" && typeof replacement !== "function" && split.call(this, part).length > 2) {
          unsupported("replace(" + JSON.stringify(part) + ", …) means every match in Java and the first in JavaScript; use replaceAll or a /pattern/");
        }
        return replace.call(this, part, replacement);
      },
      split(separator, limit) {
        const isJavaPattern = typeof separator === "string" && /^(\\.[+*]?|\[.+\][+*]?)$/.test(separator) && !this.includes(separator);
        return split.call(this, isJavaPattern ? new RegExp(separator) : separator, limit);
      },
    });
  }
  Number.prototype.equals = Boolean.prototype.equals = equals;
});
