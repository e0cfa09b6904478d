import { once } from "node:events";
import { createServer } from "node:http";

/** A web server on loopback. Browsers of the harness also reach it as any *.example host, which is not allowed by default. */
export class Site {
  /** Every request so far, as "GET /path". */
  requests = [];
  #routes = new Map();
  server = createServer((request, response) => {
    const path = request.url.split("?")[0];
    this.requests.push(`${request.method} ${request.url}`);
    const route = this.#routes.get(path);
    if (route) route(request, response);
    else response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
  });

  static async start() {
    const site = new Site();
    await once(site.server.listen(0, "127.0.0.1"), "listening");
    site.port = site.server.address().port;
    return site;
  }

  url(path, host = "localhost") {
    return `http://${host}:${this.port}${path}`;
  }

  /** Serves a path with a handler of node:http, and returns its URL. */
  route(path, handler, host) {
    this.#routes.set(path, handler);
    return this.url(path, host);
  }

  /** Serves a path that answers only when told to. Gives the response once it has been asked for. */
  hold(path) {
    return new Promise((resolve) => this.route(path, (_, response) => resolve(response)));
  }

  file(path, type, body, { headers = {}, status = 200, host } = {}) {
    return this.route(
      path,
      (_, response) => response.writeHead(status, { "content-type": type, ...headers }).end(body),
      host,
    );
  }

  /** Serves HTML at a new path, and returns its URL. The HTML starts on line 1. */
  page(html, options) {
    return this.file(`/p${this.#routes.size}`, "text/html; charset=utf-8", `<!doctype html>${html}`, options);
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }
}

/** The URL of a server that has stopped. */
export async function refusedUrl() {
  const site = await Site.start();
  site.stop();
  return site.url("/gone", "127.0.0.1");
}
