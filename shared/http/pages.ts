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
  return (request, response, next) => {
    const isPage = ['GET', 'HEAD'].includes(request.method) && !/^\/(api|assets)(\/|$)/.test(request.path);
    if (isPage) response.sendFile('index.html', { root, headers: { 'Cache-Control': 'no-cache' } });
    else next();
  };
}
