// Starts a page of the static site, and says what is wrong if its files cannot be loaded.
// `hosts/site/build.py` writes it into each page, so it must import nothing.

const folder = document.documentElement.dataset.assets ?? "";
const assets = new URL(`${folder}/`, location.href);
const banner = document.createElement("div");
const NEEDED_TYPES = { js: "text/javascript", css: "text/css" };

if (location.protocol === "file:") {
  show(
    "A browser does not run this site from a file. In the site's folder, run " +
      "“python3 -m http.server”, and open http://localhost:8000. Or put it on any web server.",
  );
} else {
  // The rest of the site sends this event, with the file that it failed to load if it knows which.
  addEventListener("ol-fault", (event) => explain(/** @type {CustomEvent} */ (event).detail));
  addEventListener("load", checkStyles);
  import(new URL("in-site.js", assets).href).catch((error) =>
    explain("", `olviz could not start in this browser (${error}). Try a current one.`),
  );
}

/** A browser passes over a style sheet that is missing, or has the wrong type, in silence. */
function checkStyles() {
  /** @type {(sheet: CSSStyleSheet | null) => boolean} */
  const whole = (sheet) =>
    Boolean(sheet?.cssRules.length) &&
    [...(sheet?.cssRules ?? [])].every((r) => !(r instanceof CSSImportRule) || whole(r.styleSheet));
  try {
    const links = document.querySelectorAll("link");
    if ([...links].every((link) => link.rel !== "stylesheet" || whole(link.sheet))) return;
  } catch {
    // the rules of a sheet that failed to load cannot be read
  }
  explain("");
}

/**
 * @param {string} file the URL that failed, or nothing if that is not known
 * @param {string} [otherwise] what to say if the server is not at fault
 */
async function explain(file, otherwise = "") {
  const offline = "This site's server cannot be reached. Check your network, and reload.";
  const text = (await findFault(file).catch(() => offline)) || otherwise;
  if (text) show(text);
}

/** @param {string} file */
async function findFault(file) {
  const front = await fetch(new URL("../index.html", assets), { cache: "no-store" });
  const built = /data-assets="(.*?)"/.exec(await front.text())?.[1];
  if (built && !folder.endsWith(built)) {
    return "This site has been updated. Reload to go on: your place and your code are kept.";
  }
  const index = new URL("site.json", assets);
  const found = (file && (await faultOf(new URL(file)))) || (await faultOf(index));
  if (found) return found;
  /** @type {{ files: string[] }} */
  const { files } = await (await fetch(index)).json();
  return (await Promise.all(files.map((name) => faultOf(new URL(name, assets))))).find(Boolean);
}

/** @param {URL} url */
async function faultOf(url) {
  const { ok, status, headers } = await fetch(url, { method: "HEAD", cache: "no-store" });
  const name = url.pathname.slice(new URL("../", assets).pathname.length);
  const type = headers.get("Content-Type")?.split(";")[0] ?? "no type";
  // Some servers answer with their front page for any file that they lack.
  if (!ok || type === "text/html") {
    const answer = ok ? "a web page" : status;
    return `This site lacks its file ${name} (the server answers with ${answer}). Whoever hosts it should copy the whole folder again.`;
  }
  for (const [ending, needed] of Object.entries(NEEDED_TYPES)) {
    if (name.endsWith(`.${ending}`) && !type.endsWith(needed.replace("text/", ""))) {
      return `This site's server sends ${name} as ${type}, which a browser refuses. Whoever hosts it should set the MIME type of .${ending} files to ${needed}.`;
    }
  }
  return "";
}

/** @param {string} text */
function show(text) {
  const reload = Object.assign(document.createElement("button"), { textContent: "Reload" });
  reload.onclick = () => location.reload();
  reload.style.cssText = "margin-left:1em;font:inherit";
  banner.replaceChildren(text, ...(location.protocol === "file:" ? [] : [reload]));
  Object.assign(banner, { id: "ol-fault", role: "alert" });
  banner.style.cssText =
    "position:fixed;z-index:2000;inset:0 0 auto;padding:12px 24px;background:#fff1c2;" +
    "color:#1b2430;font:17px/1.4 system-ui,sans-serif;overflow-wrap:anywhere;color-scheme:light";
  document.body.append(banner);
}
