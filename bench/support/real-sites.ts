import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { requireFolder, requireProgram } from "./setup-error.ts";
import { npmPackages, pythonPackages, run, startProgram } from "./tools.ts";

const PYTHON_DOCS = "/usr/share/doc/python3.11/html";
const PACKAGES = [
  ...["admin-lte@3.2.0", "swagger-ui-dist", "@readme/oas-examples", "todomvc@0.1.1"],
  ...["react", "react-dom", "@mui/material", "@emotion/react", "@emotion/styled", "radix-ui@1.4.3"],
];
const SWAGGER = `<link rel="stylesheet" href="/swagger-ui-dist/swagger-ui.css"><div id="ui"></div>
<script src="/swagger-ui-dist/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({ dom_id: "#ui", url: "/@readme/oas-examples/3.0/json/petstore.json", validatorUrl: null })</script>`;
const WIDGETS = '<div id="root"></div><script type="module" src="/widgets.js"></script>';

/** AdminLTE's package leaves its plugins out; its build script says where each comes from. */
async function pluginFile(modules: string, path: string): Promise<string | undefined> {
  const plugins: { from: string; to: string }[] = (await import(join(modules, "admin-lte/build/npm/Plugins.js")))
    .default;
  const wanted = path.replace("/admin-lte/", "");
  const fitting = plugins.filter(({ to }) => wanted.startsWith(to.replace(/\/?$/, "/")));
  return fitting.map(({ from, to }) => join(modules, "..", from, wanted.slice(to.length))).find(existsSync);
}

async function serveStatic(): Promise<Disposable & { url: string }> {
  const modules = await npmPackages("pages", PACKAGES);
  const entry = join(modules, "../widgets.jsx");
  cpSync(join(import.meta.dir, "widgets.jsx"), entry);
  const [widgets] = (
    await Bun.build({ entrypoints: [entry], minify: true, define: { "process.env.NODE_ENV": '"production"' } })
  ).outputs;
  const html = (body: string): Response =>
    new Response(`<!doctype html>${body}`, { headers: { "content-type": "text/html; charset=utf-8" } });
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/swagger": () => html(SWAGGER),
      "/widgets": () => html(WIDGETS),
      "/widgets.js": () => new Response(widgets),
    },
    async fetch(request) {
      const { pathname } = new URL(request.url);
      const local = pathname.startsWith("/python/") ? join(PYTHON_DOCS, pathname.slice(8)) : join(modules, pathname);
      const file = Bun.file((pathname.includes("/plugins/") && (await pluginFile(modules, pathname))) || local);
      if (!(await file.exists())) return new Response("Not found", { status: 404 });
      // Web fonts are the only thing that these pages would fetch from elsewhere.
      const offline = async (): Promise<string> => (await file.text()).replace(/<link[^>]*href="https:[^>]*>/g, "");
      return pathname.endsWith(".html")
        ? new Response(await offline(), { headers: { "content-type": file.type } })
        : new Response(file);
    },
  });
  return { url: `http://127.0.0.1:${server.port}`, [Symbol.dispose]: () => void server.stop(true) };
}

/** A private copy of Debian's DokuWiki that anyone may edit. */
async function startWiki(folder: string): Promise<Disposable & { url: string }> {
  run(["cp", "-rL", "/usr/share/dokuwiki", folder]);
  run(["cp", "-rL", "/etc/dokuwiki", join(folder, "private-conf")]);
  run(["cp", "-rL", "/var/lib/dokuwiki/data", join(folder, "private-data")]);
  await Bun.write(join(folder, "inc/preload.php"), `<?php define('DOKU_CONF', '${folder}/private-conf/');`);
  await Bun.write(
    join(folder, "private-conf/local.php"),
    `<?php $conf['savedir'] = '${folder}/private-data'; $conf['updatecheck'] = 0;`,
  );
  return startProgram((port) => ["php", "-S", `127.0.0.1:${port}`], folder);
}

async function startDjango(folder: string): Promise<Disposable & { url: string }> {
  const bin = await pythonPackages("django", ["django"]);
  run(["mkdir", folder]);
  run([join(bin, "django-admin"), "startproject", "site_", folder]);
  const manage = [join(bin, "python"), "manage.py"];
  run([...manage, "migrate"], folder);
  run([...manage, "createsuperuser", "--noinput", "--username=admin", "--email="], folder, {
    DJANGO_SUPERUSER_PASSWORD: "admin",
  });
  return startProgram((port) => [...manage, "runserver", "--noreload", `127.0.0.1:${port}`], folder);
}

/** Pages that others wrote, on loopback. Needs Debian's python3.11-doc, dokuwiki and php-cli. */
export async function startRealSites() {
  requireFolder(PYTHON_DOCS, "python3.11-doc");
  requireFolder("/usr/share/dokuwiki", "dokuwiki");
  requireProgram("php", "apt-get install php-cli php-xml");
  const stack = new DisposableStack();
  const scratch = stack.adopt(mkdtempSync(join(tmpdir(), "legwork-sites-")), (path) =>
    rmSync(path, { recursive: true }),
  );
  const { url } = stack.use(await serveStatic());
  const wiki = stack.use(await startWiki(join(scratch, "wiki")));
  const django = stack.use(await startDjango(join(scratch, "django")));
  return {
    pages: {
      "functions.html": `${url}/python/library/functions.html`,
      "stdtypes.html": `${url}/python/library/stdtypes.html`,
      "Swagger UI": `${url}/swagger`,
      "AdminLTE form": `${url}/admin-lte/pages/forms/advanced.html`,
      "AdminLTE table": `${url}/admin-lte/pages/tables/data.html`,
      "DokuWiki editor": `${wiki.url}/doku.php?id=wiki:welcome&do=edit`,
      TodoMVC: `${url}/todomvc/examples/vanillajs/index.html`,
      "Django admin": `${django.url}/admin/auth/user/1/change/`,
      "MUI and Radix": `${url}/widgets`,
    },
    wikiPages: join(scratch, "wiki/private-data/pages"),
    [Symbol.dispose]: () => stack.dispose(),
  };
}
