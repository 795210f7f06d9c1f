import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import express, { type RequestHandler } from 'express';

/** The build names these files by their content, and puts a Brotli copy beside each. */
const PRECOMPRESSED = /^\/[\w.-]+\.(js|css)$/;
const FOR_EVER = { immutable: true, maxAge: '1y' };

/** Serves the built dashboard from `folder`: its files, and the app for every other path outside the API. */
export function servePages(folder: string): RequestHandler {
  const assets = join(folder, 'assets');
  return express.Router().use('/assets', serveBrotli(assets), express.static(assets, FOR_EVER)).use(serveApp(folder));
}

function serveBrotli(root: string): RequestHandler {
  return (request, response, next) => {
    if (!PRECOMPRESSED.test(request.path) || !request.acceptsEncodings('br')) return next();
    const headers = { 'Content-Encoding': 'br', Vary: 'Accept-Encoding' };
    response.type(extname(request.path)).sendFile(`${request.path}.br`, { root, headers, ...FOR_EVER }, (error) => {
      if (error && !response.headersSent) next();
    });
  };
}

/** The path is never decoded here: a module's name may hold anything, and the app says when there is no such page. */
function serveApp(root: string): RequestHandler {
  return async (request, response, next) => {
    const isPage = ['GET', 'HEAD'].includes(request.method) && !/^\/(api|assets)(\/|$)/.test(request.path);
    if (!isPage) return next();
    // Where the router is mounted below a project's base, the app's files lie there too.
    const page = await readFile(join(root, 'index.html'), 'utf8');
    const assets = `"${encodeURI(request.baseUrl)}/assets/`;
    response.set('Cache-Control', 'no-cache').type('html').send(page.split('"/assets/').join(assets));
  };
}
