// The web worker that runs Python on the static site. `hosts/site/browser.py` is what it runs.

/**
 * @param {string | URL} url
 * @returns {Uint8Array | null} null if it is not there
 */
function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return null;
  }
  return request.status === 200 ? new Uint8Array(request.response) : null;
}

/** Pyodide needs the right MIME type for its .wasm, and waits for ever if a file is missing. */
function loadFromAnyServer() {
  const { fetch } = self;
  self.fetch = (url, options) =>
    fetch(url, options)
      .then((response) => {
        const found = response.ok && !response.headers.get("Content-Type")?.includes("html");
        if (found) return response;
        throw new Error();
      })
      .catch(() => fail(`${String(url).split("/").at(-1)} could not be fetched`));
  WebAssembly.instantiateStreaming = async (response, imports) =>
    (await response)
      .arrayBuffer()
      .then((bytes) => WebAssembly.instantiate(bytes, imports))
      .catch(fail);
}

/**
 * Tell the page that Python cannot start. It then ends this worker.
 * @param {unknown} error
 * @returns {Promise<never>}
 */
function fail(error) {
  postMessage({ failed: lastLine(error) });
  return new Promise(() => {});
}

/** @param {unknown} error */
function lastLine(error) {
  return String(error).trim().split("\n").at(-1);
}

/** @param {{ runtime: string, lazy: string[], learners: string[], computed: string[] }} site */
async function start({ runtime, lazy, learners, computed }) {
  /** @param {string} name */
  const beside = (name) => new URL(name, import.meta.url).href;
  loadFromAnyServer();
  const archives = [`${runtime}numpy.zip`, "python.zip"].map(async (name) =>
    (await fetch(beside(name))).arrayBuffer(),
  );
  const { loadPyodide } = await import(beside(`${runtime}pyodide.js`));
  const python = await loadPyodide({ indexURL: beside(runtime), env: { OLVIZ_MEMORY_MB: "1000" } });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(await archive, "zip", { extractDir });
  for (const path of lazy) {
    const cut = path.lastIndexOf("/");
    const [folder, name] = [`${extractDir}/${path.slice(0, cut)}`, path.slice(cut + 1)];
    python.FS.mkdirTree(folder);
    python.FS.createLazyFile(folder, name, beside(`data/${name}.bin`), true, false);
  }
  const { Browser } = python.pyimport("olviz.hosts.site.browser");
  /** @param {string} name */
  const bytes = (name) => {
    const content = fetchNow(beside(name));
    if (!content) postMessage({ missing: beside(name) });
    return python.toPy(content ?? undefined);
  };
  return Browser(python.toPy(learners), python.toPy(computed), bytes);
}

/** @type {any} */
let browser;
self.onmessage = async ({ data: { site, files, message, wanted } }) => {
  if (site) {
    browser = await start(site).catch(fail);
    for (const { name, content } of files) browser.add_file(name, content);
    return postMessage({ ready: true });
  }
  // A busy worker hears no messages. But it can see that the page has revoked a blob's URL.
  const stillWanted = () => fetchNow(wanted) !== null;
  /** @param {string} answer */
  const tell = (answer) => answer && postMessage({ answer });
  try {
    if ("code" in message) {
      browser.run(message.code, message.assignment);
      tell(JSON.stringify({ id: message.id }));
    } else if ("content" in message) {
      const file = browser.add_file(message.name, message.content);
      tell(JSON.stringify({ id: message.id, file }));
    } else if (stillWanted()) tell(browser.answer(JSON.stringify(message), tell, stillWanted));
  } catch (error) {
    postMessage({ crashed: lastLine(error), id: message.id });
  }
};
