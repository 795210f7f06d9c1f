import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { endpoint, ProblemDocument, type Endpoint } from '../model/api/endpoint';
import { route, type Route } from './route';

const PATH_PARAMETER = /:(\w+)/g;
const JSON_TYPE = 'application/json';

const getOpenApi = endpoint({
  method: 'get',
  path: '/api/v1/openapi.json',
  summary: 'Describe this API in OpenAPI 3.1',
  role: 'anyone',
  response: z.looseObject({ openapi: z.string() }),
});

/** The routes, and one more that describes them all. The description is made when it is first asked for. */
export function withOpenApi(routes: Route[]): Route[] {
  let document: ReturnType<typeof describeApi> | undefined;
  const all = [
    ...routes,
    route(getOpenApi, async ({ request }) => ({
      ...(document ??= describeApi(endpoints)),
      servers: [{ url: request.baseUrl || '/' }],
    })),
  ];
  const endpoints: Endpoint[] = all.map((each) => each.endpoint);
  return all;
}

function describeApi(endpoints: Endpoint[]) {
  const { name, version, description, license } = manifest;
  const paths: Record<string, Record<string, unknown>> = {};
  for (const each of endpoints) {
    (paths[each.path.replace(PATH_PARAMETER, '{$1}')] ??= {})[each.method] = operationOf(each);
  }
  return {
    openapi: '3.1.0',
    info: { title: name, version, description, license: { name: license, identifier: license } },
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer', description: 'An API token or a Google ID token' } },
      responses: {
        Problem: {
          description: 'An RFC 9457 problem, whose `detail` names the cause',
          content: { 'application/problem+json': { schema: jsonSchemaOf(ProblemDocument, 'output') } },
        },
      },
    },
  };
}

function operationOf({ method, path, summary, role, query, body, response, status }: Endpoint) {
  const segments = path.split('/').filter((segment) => !['', 'api', 'v1'].includes(segment));
  const words = segments.flatMap((segment) => segment.replace(':', 'by-').split(/[^a-z0-9]+/i));
  const success = status ?? (response ? 200 : 204);
  return {
    operationId: method + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(''),
    summary,
    description: role === 'anyone' ? 'Needs no sign-in.' : `Needs at least the role ${role}.`,
    tags: [segments[0]],
    security: role === 'anyone' ? [] : [{ token: [role] }],
    parameters: [...pathParameters(path), ...(query ? queryParameters(query) : [])],
    requestBody: body && {
      required: true,
      content: contentOf(body === 'bytes' ? 'application/octet-stream' : body, 'input'),
    },
    responses: {
      [success]: { description: STATUS_CODES[success], content: response && contentOf(response, 'output') },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

function pathParameters(path: string) {
  const schema = { type: 'string' };
  return [...path.matchAll(PATH_PARAMETER)].map(([, name]) => ({ name, in: 'path', required: true, schema }));
}

function queryParameters(query: z.ZodObject) {
  const { properties = {}, required = [] } = jsonSchemaOf(query, 'input');
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as z.core.JSONSchema.JSONSchema;
    return { name, in: 'query', required: required.includes(name), description, schema };
  });
}

function contentOf(content: z.ZodType | string, io: 'input' | 'output') {
  return typeof content === 'string' ? { [content]: {} } : { [JSON_TYPE]: { schema: jsonSchemaOf(content, io) } };
}

function jsonSchemaOf(source: z.ZodType, io: 'input' | 'output') {
  const { $schema, ...schema } = z.toJSONSchema(source, {
    io,
    // A reference would be read from the root of the whole document, and so point nowhere.
    cycles: 'throw',
    override({ jsonSchema }) {
      // Answers may gain fields, which must not fail a client that was generated earlier.
      if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      // Zod spells out what every integer and every date has in common.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.format?.startsWith('date')) delete jsonSchema.pattern;
    },
  });
  return schema;
}
